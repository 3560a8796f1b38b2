/* A whole conversion, from recordings and binaries to profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/conversion.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/context/split.h"
#include "converter/convert/empty-profile.h"
#include "converter/convert/targets.h"
#include "converter/correlate/correlate.h"
#include "converter/input/formats.h"
#include "converter/report/address-map.h"
#include "converter/report/perf-maps.h"
#include "converter/util/command.h"
#include "converter/util/progress.h"

struct conversion
{
  const struct conversion_request *request;
  struct profile_output output;
  struct output side_files[N_SIDE_FILES];
  struct targets targets;
  struct account account;
  /* An stb array with one profile for all targets, or one for each.  */
  struct profile *profiles;
};

static void
conversion_deinit (struct conversion *conversion)
{
  profile_output_deinit (&conversion->output);
  for (int i = 0; i < N_SIDE_FILES; i++)
    output_deinit (&conversion->side_files[i]);
  targets_deinit (&conversion->targets);
  account_deinit (&conversion->account);
  ARRAY_FOR_EACH (profile, conversion->profiles)
    profile_deinit (profile);
  arrfree (conversion->profiles);
}

static struct error *
open_outputs (struct conversion *conversion)
{
  const struct conversion_request *request = conversion->request;
  struct error *err = conversion_check_outputs (request);
  if (!err)
    err = profile_output_choose_compiler (&conversion->output);
  if (!err)
    err = (request->directory ? conversion_make_directory (request)
                              : profile_output_open (&conversion->output));
  for (int i = 0; !err && i < N_SIDE_FILES; i++)
    if (request->side_files[i])
      err = output_init (&conversion->side_files[i], request->side_files[i]);
  return err;
}

/* Find every mistake that can be found before the long work.  */
static struct error *
prepare (struct conversion *conversion)
{
  const struct conversion_request *request = conversion->request;
  struct error *err = conversion_check_inputs (request);
  ARRAY_FOR_EACH (path, request->binaries)
    if (!err)
      err = targets_add (&conversion->targets, *path, &request->search);
  return err || request->disassemble_only ? err : open_outputs (conversion);
}

static struct error *
gather_samples (struct conversion *conversion)
{
  const struct conversion_request *request = conversion->request;
  struct recording_options options = request->reading;
  options.allow_no_samples = request->allow_empty;
  options.keep_call_stacks = request->contexts.max_depth > 0;
  options.shows_progress = true;
  SCOPED (recording) recording = { 0 };
  ARRAY_FOR_EACH (path, request->recordings)
    {
      struct error *err = recording_read (&recording, *path, &options);
      if (err)
        return err;
    }

  account_add_recording (&conversion->account, &recording);
  struct error *err
      = request->binaries
            ? targets_claim (&conversion->targets, &recording,
                             request->has_recorded_as ? &request->recorded_as
                                                      : NULL,
                             &conversion->account)
            : targets_discover (&conversion->targets, &recording,
                                &request->search, &conversion->account);
  ARRAY_FOR_EACH (samples, recording.binaries)
    time_use_add_binary (&conversion->account.time, NULL, samples, false);
  return err;
}

static void
start_dump (const struct conversion *conversion, const struct target *target,
            FILE *stream)
{
  AUTO_FREE char *path = printable (binary_path (target->binary));
  if (arrlen (conversion->targets.all) > 1)
    fprintf (stream, "%s# Binary: %s\n",
             target == conversion->targets.all ? "" : "\n", path);
}

static void
dump_target (const struct conversion *conversion, const struct target *target)
{
  FILE *perf_maps = conversion->side_files[SIDE_PERF_MAPS].stream;
  FILE *address_map = conversion->side_files[SIDE_ADDRESS_MAP].stream;
  if (!perf_maps && !address_map)
    return;
  SCOPED (recorded_binary) all = recorded_binary_sum (target->parts);
  if (perf_maps)
    {
      start_dump (conversion, target, perf_maps);
      perf_maps_write (&all, perf_maps);
    }
  if (address_map)
    {
      start_dump (conversion, target, address_map);
      address_map_write (target->binary, &all, address_map);
    }
}

/* Return where the unwinder's findings go, or null.  They stay out of a
   profile on standard output.  */
static FILE *
unwinder_stream (const struct conversion_request *request)
{
  if (!request->contexts.shows_unwinding)
    return NULL;
  const char *path = request->profile.path;
  return path && strcmp (path, "-") == 0 ? stderr : stdout;
}

/* Like correlate, but by calling context if SAMPLES have call stacks.  */
static void
correlate_contexts (const struct conversion_request *request,
                    const struct execution *execution, struct binary *binary,
                    const struct recorded_binary *samples,
                    struct profile *profile)
{
  if (arrlen (samples->stacks.samples) == 0)
    {
      correlate (execution, binary, profile);
      return;
    }
  struct context_options options = request->contexts;
  options.lists_all_hot = request->profile.as_text;
  SCOPED (split_execution) split;
  split_execution_init (&split, execution, binary, samples, &options,
                        unwinder_stream (request));
  correlate (&split.execution, binary, profile);
  profile->has_contexts |= options.lists_all_hot;
}

static void
add_origin (struct profile *profile, const struct binary *binary,
            const struct recorded_binary *samples)
{
  profile_add_origin (
      profile, (struct profile_origin){
                   .binary = lbasename (samples->path ? samples->path
                                                      : binary_path (binary)),
                   .build_id = binary_build_id (binary),
                   .method = recorded_binary_method (samples),
                   .samples = samples->plain.samples
                              + samples->with_branches.samples });
}

/* Add the SAMPLES of BINARY to PROFILE and to ACCOUNT.  */
static void
convert_samples (const struct conversion_request *request,
                 struct binary *binary, struct recorded_binary *samples,
                 struct profile *profile, struct account *account)
{
  account_add_coverage (account, samples);
  recorded_binary_rescale (samples);

  SCOPED (execution) execution;
  execution_init (&execution, binary, samples);
  SCOPED (profile) addition = { 0 };
  bool is_first = !profile->functions;
  if (is_first)
    {
      profile_deinit (profile);
      *profile = (struct profile){ 0 };
    }
  correlate_contexts (request, &execution, binary, samples,
                      is_first ? profile : &addition);
  if (!is_first)
    profile_merge (profile, &addition, 1);
  add_origin (profile, binary, samples);
  account_add_execution (account, binary, samples, &execution);
}

static void
convert_targets (struct conversion *conversion)
{
  struct account *account = &conversion->account;
  const struct profile empty = { 0 };
  if (!conversion->request->directory)
    arrput (conversion->profiles, empty);
  ARRAY_FOR_EACH (target, conversion->targets.all)
    {
      progress_converting (binary_path (target->binary));
      if (conversion->request->directory)
        arrput (conversion->profiles, empty);
      dump_target (conversion, target);
      ARRAY_FOR_EACH (part, target->parts)
        time_use_add_binary (&account->time, target->binary, part,
                             !target->is_not_rebuilt);
      account_add_binary (account, target->binary, target->matched_by);
      ARRAY_FOR_EACH (part, target->parts)
        convert_samples (conversion->request, target->binary, part,
                         &arrlast (conversion->profiles), account);
      account_add_warning (account, binary_check_split_units (target->binary));
    }
  account_finish (account);
  if (conversion->request->time)
    time_use_add (conversion->request->time, &account->time);
}

/* Return an error if there is nothing to write.  Otherwise warn of each
   binary that will be missing from the profile.  */
static struct error *
check_not_empty (struct conversion *conversion)
{
  struct error *err = explain_empty_profile (
      conversion->request, &conversion->targets, &conversion->account);
  if (err && !conversion->request->allow_empty)
    return err;
  if (err)
    account_add_warning (&conversion->account, err);
  else
    ARRAY_FOR_EACH (target, conversion->targets.all)
      {
        account_add_warning (&conversion->account, target->why_unsampled);
        target->why_unsampled = NULL;
      }
  return NULL;
}

static struct error *
report (struct conversion *conversion, bool failed)
{
  const struct account *account = &conversion->account;
  enum verbosity verbosity = conversion->request->verbosity;
  if (failed || verbosity != VERBOSITY_QUIET)
    account_print (account, verbosity == VERBOSITY_VERBOSE, stderr);
  command_warn_of_all (account->warnings);

  struct output *files = conversion->side_files;
  if (files[SIDE_REPORT].stream)
    account_write_json (account, files[SIDE_REPORT].stream);
  struct error *err = NULL;
  for (int i = 0; !err && i < N_SIDE_FILES; i++)
    if (files[i].stream)
      err = output_flush (&files[i]);
  return err;
}

static struct error *
commit_side_files (struct conversion *conversion)
{
  struct error *err = NULL;
  for (int i = 0; !err && i < N_SIDE_FILES; i++)
    if (conversion->side_files[i].stream)
      err = output_commit (&conversion->side_files[i]);
  return err;
}

/* Return the name of the profile of target number INDEX in the directory.  */
static char *
profile_path (const struct conversion *conversion, size_t index)
{
  const struct target *targets = conversion->targets.all;
  const char *directory = conversion->request->directory;
  const char *name = lbasename (binary_path (targets[index].binary));
  int namesakes = 0;
  for (size_t i = 0; i < index; i++)
    namesakes
        += strcmp (lbasename (binary_path (targets[i].binary)), name) == 0;
  return (namesakes
              ? xasprintf ("%s/%s.%d.afdo", directory, name, namesakes + 1)
              : xasprintf ("%s/%s.afdo", directory, name));
}

static struct error *
write_profiles (struct conversion *conversion)
{
  const struct conversion_request *request = conversion->request;
  if (!request->directory)
    return profile_output_write (&conversion->output, conversion->profiles);
  struct error *err = NULL;
  for (size_t i = 0; !err && i < arrlenu (conversion->profiles); i++)
    if (conversion->targets.all[i].parts || request->allow_empty)
      {
        AUTO_FREE char *path = profile_path (conversion, i);
        SCOPED (profile_output) output = conversion->output;
        output.path = path;
        err = profile_output_write (&output, &conversion->profiles[i]);
      }
  return err;
}

struct error *
convert (const struct conversion_request *request)
{
  SCOPED (conversion) conversion = { request, .output = request->profile };
  struct error *err = prepare (&conversion);
  if (!err && request->disassemble_only)
    return targets_disassemble (&conversion.targets, &request->listing);
  if (!err)
    err = gather_samples (&conversion);
  if (!err)
    convert_targets (&conversion);
  progress_clear ();
  if (err)
    return err;

  /* The reports matter most when there is no profile.  */
  struct error *verdict = check_not_empty (&conversion);
  err = report (&conversion, verdict);
  if (verdict)
    {
      error_free (err ? err : commit_side_files (&conversion));
      return verdict;
    }
  /* A report of success must not stand beside an earlier profile.  */
  if (!err)
    err = write_profiles (&conversion);
  return err ? err : commit_side_files (&conversion);
}
