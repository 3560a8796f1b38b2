/* The kinds of sampling that perf can do, and which of them works here.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/perf/method.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/command.h"
#include "converter/util/programs.h"

#include <stdarg.h>
#include <sys/param.h>

/* Samples a second on each busy processor.  Rates and periods are prime, so
   as not to fall into step with the program.  */
#define TRAINING_FREQUENCY 14983
#define PRODUCTION_FREQUENCY 97

/* How much longer a period is in production.  */
#define PRODUCTION_PERIOD_FACTOR 53

/* The longest of the least periods that BRS and SPE accept.  */
#define MIN_HARDWARE_PERIOD 4096

/* Best first.  Sampling on taken branches gives every recorded branch the same
   chance, whereas sampling on cycles favours slow code.  */
static const struct method methods[] = {
  { "Intel LBR", METHOD_BRANCH_STACK, "br_inst_retired.near_taken:up",
    .period = 200003 },
  /* A virtual machine may have LBR but no precise events.  */
  { "Intel LBR", METHOD_BRANCH_STACK, "br_inst_retired.near_taken:u",
    .period = 200003 },
  { "AMD BRS", METHOD_BRANCH_STACK, "cpu/branch-brs/u", .period = 200003,
    .events_per_second = 600000000 },
  { "AMD LbrExtV2", METHOD_BRANCH_STACK, "ex_ret_brn_tkn:u",
    .period = 200003 },
  { "Arm BRBE", METHOD_BRANCH_STACK, "br_retired:u", .period = 200003 },
  { "generic branch records", METHOD_BRANCH_STACK, "branches:u",
    .period = 200003 },
  /* Its period counts all operations, of which the filter keeps a fifth.  */
  { "Arm SPE", METHOD_BRANCH_TRACE, "arm_spe/branch_filter=1,jitter=1/u",
    .period = 16381, .events_per_second = 1200000000 },
  { "precise cycles", METHOD_CYCLES, "cycles:upp", .period = 0 },
  { "timer samples", METHOD_TIMER, "cpu-clock:u", .period = 0 },
};

void
perf_command_add (struct perf_command *command, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  arrlast (command->words) = xvasprintf (format, arguments);
  va_end (arguments);
  arrput (command->words, NULL);
}

static void
add_rate (struct perf_command *command, const struct method *method,
          const struct record_request *request)
{
  bool production = record_is_machine_wide (request);
  uint64_t period = request->period, frequency = request->frequency;
  if (!period && !frequency)
    {
      period = method->period * (production ? PRODUCTION_PERIOD_FACTOR : 1);
      frequency = production ? PRODUCTION_FREQUENCY : TRAINING_FREQUENCY;
    }
  else if (!period && method->events_per_second)
    period
        = MAX (method->events_per_second / frequency, MIN_HARDWARE_PERIOD) | 1;
  /* perf lowers the frequency to the kernel's limit.  */
  perf_command_add (command, period ? "-c" : "-F");
  perf_command_add (command, "%" PRIu64, period ? period : frequency);
}

/* Return the event of METHOD for REQUEST.  The caller frees it.  */
static char *
event_of (const struct method *method, const struct record_request *request)
{
  char *event = xstrdup (method->event);
  /* The last of them is the modifier.  */
  if (request->kernel)
    *strrchr (event, 'u') = 'k';
  return event;
}

void
perf_command_init (struct perf_command *command, const char *perf,
                   const struct method *method,
                   const struct record_request *request)
{
  arrput (command->words, NULL);
  perf_command_add (command, "%s", perf);
  perf_command_add (command, "record");
  perf_command_add (command, "--no-bpf-event");
  perf_command_add (command, "--no-buildid-cache");
  perf_command_add (command, "-e");
  AUTO_FREE char *event = event_of (method, request);
  perf_command_add (command, "%s", event);
  add_rate (command, method, request);
  if (method->kind == METHOD_BRANCH_STACK)
    perf_command_add (command, "-b");
  if (request->stacks)
    {
      perf_command_add (command, "-g");
      /* Recent kernels keep their own frames for privileged users.  */
      perf_command_add (command, "--user-callchains");
    }
  if (request->pids)
    perf_command_add (command, "--pid=%s", request->pids);
  if (record_is_machine_wide (request))
    perf_command_add (command, "-a");
  if (request->cgroup)
    perf_command_add (command, "--cgroup=%s", request->cgroup);
}

void
perf_command_deinit (struct perf_command *command)
{
  ARRAY_FREE_ALL (command->words);
}

static bool
is_allowed (const struct method *method, enum record_mode mode)
{
  return (mode == RECORD_TIMER    ? method->kind == METHOD_TIMER
          : mode == RECORD_BRANCH ? method->kind < METHOD_CYCLES
                                  : true);
}

/* Make a moment's recording with COMMAND.  Return null, or perf's
   complaint.  */
static char *
try_command (struct perf_command *command)
{
  perf_command_add (command, "--no-buildid");
  perf_command_add (command, "-o");
  perf_command_add (command, "/dev/null");
  perf_command_add (command, "--");
  perf_command_add (command, "/bin/true");
  int status;
  char *complaint
      = program_capture ((const char *const *)command->words, NULL, &status);
  /* Where an event opens on only one kind of core, recent perf drops the other
     kind and carries on.  */
  if (status != 0 || strstr (complaint, "Failure to open event"))
    return complaint;
  free (complaint);
  return NULL;
}

/* Likewise with METHOD.  Its event is tried alone, as perf may succeed if any
   one of several opens.  */
static char *
try_method (const char *perf, const struct method *method,
            const struct record_request *request)
{
  SCOPED (perf_command) command = { 0 };
  perf_command_init (&command, perf, method, request);
  return try_command (&command);
}

static bool
method_works (const char *perf, const struct method *method,
              const struct record_request *request)
{
  /* Without a PMU, perf quietly turns cycles into the timer.  It has no such
     substitute for instructions.  */
  static const struct method any_pmu
      = { .kind = METHOD_CYCLES, .event = "instructions:u" };
  AUTO_FREE char *complaint = method->kind == METHOD_CYCLES
                                  ? try_method (perf, &any_pmu, request)
                                  : NULL;
  if (!complaint)
    complaint = try_method (perf, method, request);
  return !complaint;
}

bool
perf_has_buildid_mmap (const char *perf)
{
  SCOPED (perf_command) command = { 0 };
  perf_command_init (&command, perf, &methods[ARRAY_SIZE (methods) - 1],
                     &(struct record_request){ 0 });
  perf_command_add (&command, "--buildid-mmap");
  AUTO_FREE char *complaint = try_command (&command);
  return !complaint;
}

static const char *
reason_for (const struct method *method, const struct record_request *request)
{
  if (request->mode != RECORD_AUTO)
    return "";
  if (method->kind == METHOD_TIMER)
    return ", because this machine offers neither branch records nor precise "
           "cycles; --mode emulate gives branch records";
  return (method->kind == METHOD_CYCLES
              ? ", because this machine offers no branch records; --mode "
                "emulate gives them"
              : ", the best that this machine offers");
}

void
method_announce (const struct method *method,
                 const struct record_request *request)
{
  AUTO_FREE char *event = event_of (method, request);
  command_note ("recording with %s (%s)%s", method->name, event,
                reason_for (method, request));
}

static bool
is_about_permission (const char *complaint)
{
  static const char *const signs[] = { "perf_event_paranoid", "permission",
                                       "not permitted", "not implemented" };
  for (size_t i = 0; i < ARRAY_SIZE (signs); i++)
    if (strcasestr (complaint, signs[i]))
      return true;
  return false;
}

/* Return the error for COMPLAINT, which perf made about the timer.  */
static struct error *
explain_refusal (const char *complaint, const struct record_request *request)
{
  if (!is_about_permission (complaint))
    {
      const char *end = strstr (complaint, "\n\n Usage:");
      size_t length = end ? (size_t)(end - complaint) : strlen (complaint);
      AUTO_FREE char *cause = xstrndup (complaint, length);
      return error_quoting (error_new ("perf cannot record; it says:"), cause);
    }
  bool wide = record_is_machine_wide (request);
  return error_new (
      "perf is not permitted to record here; run 'sysctl "
      "kernel.perf_event_paranoid=%d' as root, and give a container "
      "CAP_PERFMON and a seccomp profile that allows perf_event_open%s",
      wide              ? 0
      : request->kernel ? 1
                        : 2,
      wide || request->kernel ? ""
      : request->pids         ? "; another user's process takes root"
                      : "; or use --mode emulate, which needs no permission");
}

/* Say why no method worked.  The timer needs no hardware, so if it fails too,
   the fault lies elsewhere.  */
static struct error *
explain_failure (const char *perf, const struct record_request *request)
{
  AUTO_FREE char *complaint
      = try_method (perf, &methods[ARRAY_SIZE (methods) - 1], request);
  if (complaint)
    return explain_refusal (complaint, request);
  return error_new ("this machine offers no branch records (Intel LBR, AMD "
                    "BRS or LbrExtV2, Arm BRBE or SPE); use --mode %s",
                    request->kernel ? "timer or emulate" : "lookahead");
}

struct error *
method_choose (const char *perf, const struct record_request *request,
               const struct method **chosen)
{
  for (size_t i = 0; i < ARRAY_SIZE (methods); i++)
    if (is_allowed (&methods[i], request->mode)
        && method_works (perf, &methods[i], request))
      {
        *chosen = &methods[i];
        return NULL;
      }
  return explain_failure (perf, request);
}
