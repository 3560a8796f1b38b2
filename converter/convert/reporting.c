/* Gathering what a report is made from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/reporting.h"

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/input/formats.h"
#include "converter/util/command.h"

/* Whether PROFILE has samples of BINARY, or does not say what it has.  */
static bool
is_origin (const struct profile *profile, const struct binary *binary)
{
  const char *build_id = binary_build_id (binary);
  bool names_any = false;
  ARRAY_FOR_EACH (origin, profile->origins)
    {
      if (origin->binary
          && (strcmp (origin->binary, lbasename (binary_path (binary))) == 0
              || (origin->build_id && build_id
                  && strcmp (origin->build_id, build_id) == 0)))
        return true;
      names_any |= origin->binary != NULL;
    }
  return !names_any;
}

/* Add SAMPLES, which no target has, by function if their file can be found. */
static void
add_foreign_time (struct time_use *time, const struct recorded_binary *samples,
                  const struct debug_search *search)
{
  AUTO_FREE char *path = NULL;
  struct binary *binary = NULL;
  if (samples->path && samples->origin == ORIGIN_FILE
      && samples->mismatch == MISMATCH_NONE
      && recorded_binary_is_user_file (samples))
    error_free (
        binary_locate (samples->path, samples->build_id, search, &path));
  if (path)
    error_free (binary_open (path, search, &binary));
  time_use_add_binary (time, binary, samples, false);
  binary_close (binary);
}

static struct error *
read_recordings (struct loaded_report *loaded,
                 const struct report_request *request)
{
  SCOPED (recording) recording = { 0 };
  SCOPED (account) account = { 0 };
  const struct recording_options reading = { 0 };
  struct error *err = NULL;
  ARRAY_FOR_EACH (path, request->binaries)
    if ((err = targets_add (&loaded->targets, *path, &request->search)))
      return err;
  ARRAY_FOR_EACH (path, request->recordings)
    if ((err = recording_read (&recording, *path, &reading)))
      return err;
  command_warn_of_all (recording.warnings);
  time_use_add_recording (&loaded->report.time, &recording);
  err = request->binaries
            ? targets_claim (&loaded->targets, &recording, NULL, &account)
            : targets_discover (&loaded->targets, &recording, &request->search,
                                &account);
  ARRAY_FOR_EACH (samples, recording.binaries)
    add_foreign_time (&loaded->report.time, samples, &request->search);
  return err;
}

static void
add_target (struct report *report, const struct target *target,
            bool is_rebuilt)
{
  ARRAY_FOR_EACH (part, target->parts)
    time_use_add_binary (&report->time, target->binary, part, is_rebuilt);
  if (!is_rebuilt || !target->parts)
    return;
  struct block_counts *counts = XNEW (struct block_counts);
  block_counts_init (counts, target->binary, target->parts);
  prospects_add (&report->prospects, target->binary, counts);
  arrput (report->counts, counts);
}

/* Without the very binary that ran, all would seem not to be rebuilt.  */
static struct error *
add_targets (struct loaded_report *loaded,
             const struct report_request *request)
{
  struct report *report = &loaded->report;
  ARRAY_FOR_EACH (target, loaded->targets.all)
    {
      if (target->is_other_build && target->why_unsampled)
        return error_new ("%s", target->why_unsampled->message);
      add_target (report, target,
                  request->binaries
                      || (!target->is_not_rebuilt
                          && is_origin (&report->profile, target->binary)));
    }
  if (!report->counts)
    return error_new (
        "%s: has no sample in a binary of %s that is still as it "
        "was recorded; name such a binary, or a copy, with --binary",
        request->recordings[0], request->path);
  return NULL;
}

static void
warn_of_edits (const struct heat *heat)
{
  for (size_t next = 0; next < arrlenu (heat->edited);)
    {
      AUTO_FREE char *note = heat_describe_edits (heat, &next);
      command_note ("warning: %s", note);
    }
}

struct error *
loaded_report_init (struct loaded_report *loaded,
                    const struct report_request *request)
{
  *loaded
      = (struct loaded_report){ .report = { .title = lbasename (request->path),
                                            .excerpts = &request->excerpts } };
  struct report *report = &loaded->report;
  struct error *err = profile_read (request->path, &report->profile);
  if (!err)
    err = matching_read (&report->matching, request->summaries);
  if (!err && request->baseline)
    err = comparison_init (
        &report->comparison,
        (const char *[]){ request->baseline, request->path });
  if (!err && request->recordings
      && !(err = read_recordings (loaded, request)))
    err = add_targets (loaded, request);
  if (err)
    return err;

  ranking_init_with_contexts (&report->ranking, &report->profile);
  heat_init (&report->heat, &report->profile, request->function,
             request->excerpts.directories);
  warn_of_edits (&report->heat);
  function_index_init (&report->index, &report->ranking, &report->heat,
                       &report->time);
  function_index_add_decisions (&report->index, report->matching.decisions);
  ARRAY_FOR_EACH (target, loaded->targets.all)
    ARRAY_FOR_EACH (counts, report->counts)
      if ((*counts)->binary == target->binary)
        function_index_add_code (&report->index, target->binary, *counts);
  return NULL;
}

void
loaded_report_deinit (struct loaded_report *loaded)
{
  report_deinit (&loaded->report);
  targets_deinit (&loaded->targets);
}
