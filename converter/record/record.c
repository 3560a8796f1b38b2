/* Record a program with the best evidence that the machine offers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/record.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/params.h"
#include "converter/util/command.h"
#include "converter/util/programs.h"

/* The most that one sample gives: its address, and the ranges between as many
   branches as any processor records.  */
#define MAX_OBSERVATIONS_PER_STACK 64

bool
record_parse_mode (const char *name, enum record_mode *mode)
{
  static const char *const names[] = { [RECORD_AUTO] = "auto",
                                       [RECORD_BRANCH] = "branch",
                                       [RECORD_LOOKAHEAD] = "lookahead",
                                       [RECORD_TIMER] = "timer",
                                       [RECORD_EMULATE] = "emulate" };
  for (size_t i = 0; i < ARRAY_SIZE (names); i++)
    if (strcmp (name, names[i]) == 0)
      {
        *mode = (enum record_mode)i;
        return true;
      }
  return false;
}

static struct error *
check_command (const char *name)
{
  AUTO_FREE char *path = program_find (name);
  if (path)
    return NULL;
  AUTO_FREE char *here = concat ("./", name, NULL);
  AUTO_FREE char *meant = program_find (here);
  if (meant)
    return error_new ("%s: not found on PATH; for the one here, write %s",
                      name, here);
  return error_new ("%s: no such program, or not executable; check its name "
                    "and permissions",
                    name);
}

static void
report_samples (const struct record_request *request,
                const struct record_result *result)
{
  command_note ("wrote %" PRIu64 " samples to %s", result->samples,
                request->output);
  /* Warn only where a conversion is sure to agree.  */
  unsigned each = result->branches ? MAX_OBSERVATIONS_PER_STACK : 1;
  if (result->samples * each < (uint64_t)params.min_observations)
    command_note (
        "warning: too few samples for a good profile; record a longer run%s",
        result->branches ? ", or lower --period" : "");
}

static bool
has_branch_hardware (struct record_request request)
{
  request.mode = RECORD_BRANCH;
  struct error *err = record_check_perf (&request);
  bool works = !err;
  error_free (err);
  return works;
}

/* Whether "auto" should look ahead for REQUEST.  If only a refusal prevents
   that, say so.  */
static bool
prefers_lookahead (const struct record_request *request)
{
  if (request->mode != RECORD_AUTO || request->kernel
      || record_is_machine_wide (request) || has_branch_hardware (*request))
    return false;
  struct error *err = record_check_lookahead (request);
  if (!err)
    return true;
  command_note ("cannot look ahead: %s", err->message);
  error_free (err);
  return false;
}

struct error *
record_check (const struct record_request *request)
{
  if (request->mode == RECORD_LOOKAHEAD)
    return record_check_lookahead (request);
  return (request->mode == RECORD_EMULATE || prefers_lookahead (request)
              ? NULL
              : record_check_perf (request));
}

struct error *
record (const struct record_request *request, struct record_result *result)
{
  struct error *err
      = request->command ? check_command (request->command[0]) : NULL;
  if (!err && request->mode == RECORD_LOOKAHEAD)
    err = record_check_lookahead (request);
  if (!err)
    err = (request->mode == RECORD_EMULATE ? record_with_qemu (request, result)
           : request->mode == RECORD_LOOKAHEAD || prefers_lookahead (request)
               ? record_with_lookahead (request, result)
               : record_with_perf (request, result));
  if (!err && result->counted)
    report_samples (request, result);
  return err;
}
