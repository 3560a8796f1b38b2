/* The binaries to convert, and which recorded samples are theirs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/targets.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/params.h"
#include "converter/binary/elf-file.h"
#include "converter/convert/binary-match.h"
#include "converter/convert/rebase.h"
#include "converter/estimate/execution.h"
#include "converter/input/tally.h"

/* Return the target that is the same file or build as BINARY, or null.  */
static struct target *
find_target (const struct targets *targets, const struct binary *binary)
{
  AUTO_FREE char *path = lrealpath (binary_path (binary));
  ARRAY_FOR_EACH (target, targets->all)
    {
      AUTO_FREE char *known = lrealpath (binary_path (target->binary));
      if (strcmp (known, path) == 0
          || same_build (binary_build_id (target->binary),
                         binary_build_id (binary)))
        return target;
    }
  return NULL;
}

/* Take over BINARY, and return its target.  */
static struct target *
adopt (struct targets *targets, struct binary *binary)
{
  struct target *known = find_target (targets, binary);
  if (known)
    {
      binary_close (binary);
      return known;
    }
  arrput (targets->all, (struct target){ .binary = binary });
  return &arrlast (targets->all);
}

struct error *
targets_add (struct targets *targets, const char *path,
             const struct debug_search *search)
{
  struct binary *binary;
  struct error *err = binary_open (path, search, &binary);
  return err ? err : binary_check_debug_info (adopt (targets, binary)->binary);
}

/* Move SAMPLES, which MATCH shows to be its own, to TARGET.  */
static struct error *
assign_samples (struct target *target, struct recorded_binary *samples,
                enum binary_match match)
{
  struct error *err = rebase_to_file_offsets (samples, target->binary);
  if (err)
    return err;
  /* Arm's counters accept a request for precise samples, and ignore it.  */
  if (binary_is_aarch64 (target->binary) && samples->plain.trace == TRACE_NONE)
    samples->plain.precise = false;
  if (!target->matched_by)
    target->matched_by = binary_match_names[match];
  ARRAY_FOR_EACH (part, target->parts)
    if (recorded_binary_compatible (part, samples))
      {
        recorded_binary_add (part, samples);
        recorded_binary_deinit (samples);
        *samples = (struct recorded_binary){ 0 };
        return NULL;
      }
  arrput (target->parts, *samples);
  *samples = (struct recorded_binary){ 0 };
  return NULL;
}

struct best_target
{
  struct target *target;
  enum binary_match match;
  bool file_differs; /* The recording shows that it may be another.  */
};

static struct best_target
find_best_target (const struct targets *targets,
                  const struct recorded_binary *samples)
{
  SCOPED (elf_file) present = { 0 };
  if (samples->path && !samples->build_id)
    error_free (elf_file_init (&present, samples->path));
  struct best_target best = { NULL, MATCHED_NOTHING, false };
  ARRAY_FOR_EACH (target, targets->all)
    {
      enum binary_match match
          = binary_match_of (samples, present.build_id, target->binary);
      if (match > best.match)
        best = (struct best_target){
          target, match,
          (match == MATCHED_BY_FILE_NAME && present.build_id)
              || samples->mismatch == MISMATCH_OTHERS_HAVE_IDS
        };
    }
  return best;
}

static bool
samples_fit (const struct recorded_binary *samples, struct binary *binary)
{
  SCOPED (execution) execution;
  execution_init (&execution, binary, samples);
  double misfits = 0;
  ARRAY_FOR_EACH (loss, execution.losses)
    if (loss->reason == DROP_NO_INSTRUCTION || loss->reason == DROP_BAD_RANGE)
      misfits += (double)loss->count;
  return misfits <= params.max_rebuilt_misfit_share
                        * ((double)tally_total (samples->addresses)
                           + (double)tally_total (samples->ranges));
}

/* A file that was written after the recording may only have been touched,
   stripped or installed again.  Return whether the code of BINARY, which is
   that file or a copy, shows that SAMPLES are of another build.  */
static bool
was_rebuilt (const struct recorded_binary *samples, struct binary *binary,
             struct account *account)
{
  if (samples->mismatch != MISMATCH_WRITTEN_SINCE)
    return false;
  if (!samples_fit (samples, binary))
    return true;
  account_add_warning (
      account, error_new ("%s: written after it ran, and its build id was not "
                          "recorded; if it is another build, record again",
                          samples->path));
  return false;
}

static struct error *
unnamed_samples_error (void)
{
  return error_new ("a recording does not say which binary its samples are "
                    "in; give exactly one -b, or run perf script with "
                    "--show-mmap-events");
}

/* Enter SAMPLES, which are of another build of TARGET, in ACCOUNT.  */
static void
refuse_other_build (struct target *target,
                    const struct recorded_binary *samples,
                    struct account *account)
{
  account_add_unused (account, DROP_OTHER_BUILD, samples, NULL);
  target->is_other_build = true;
  if (target->why_unsampled)
    return;
  if (!samples->build_id)
    target->why_unsampled = error_new (
        "%s: the file at %s was replaced after it ran, and its build id was "
        "not recorded; record again, with 'afdo record' or 'perf record "
        "--buildid-mmap', or give --recorded-as if this is the build that ran",
        binary_path (target->binary), samples->path);
  else
    target->why_unsampled = error_new (
        "%s: its build id is %s, but %s was recorded with %s; give -b the "
        "very build that was recorded, or record again",
        binary_path (target->binary), binary_build_id (target->binary),
        samples->path, samples->build_id);
}

/* Give SAMPLES to their target, or enter them in ACCOUNT.  If all that speaks
   for the target is its name, and their file is another build, add them to
   *DEFERRED instead, unless that is null.  */
static struct error *
claim (struct targets *targets, struct recorded_binary *samples,
       struct recorded_binary ***deferred, struct account *account)
{
  struct best_target found = find_best_target (targets, samples);
  if (found.match == MATCHED_BY_ASSUMPTION && arrlen (targets->all) > 1)
    return unnamed_samples_error ();
  if (found.match == MATCHED_OTHER_BUILD
      || (found.match >= MATCHED_BY_COPY
          && was_rebuilt (samples, found.target->binary, account)))
    refuse_other_build (found.target, samples, account);
  else if (found.file_differs && deferred)
    arrput (*deferred, samples);
  else if (!found.target || (found.file_differs && found.target->parts))
    account_add_unused (account, DROP_OTHER_BINARY, samples, NULL);
  else
    return assign_samples (found.target, samples, found.match);
  return NULL;
}

/* Leave WHY_UNSAMPLED with exactly those targets that have no samples.  */
static void
explain_unsampled (struct targets *targets)
{
  ARRAY_FOR_EACH (target, targets->all)
    if (target->parts)
      {
        error_free (target->why_unsampled);
        target->why_unsampled = NULL;
      }
    else if (!target->why_unsampled)
      target->why_unsampled = error_new (
          "%s: no sample lies in this binary; give -b one that was recorded, "
          "or its recorded path with --recorded-as",
          binary_path (target->binary));
}

struct error *
targets_claim (struct targets *targets, struct recording *recording,
               const regex_t *recorded_as, struct account *account)
{
  struct error *err = NULL;
  AUTO_ARRAY struct recorded_binary **deferred = NULL;
  ARRAY_FOR_EACH (samples, recording->binaries)
    {
      if (!recorded_as || !samples->path)
        err = claim (targets, samples, &deferred, account);
      else if (regexec (recorded_as, samples->path, 0, NULL, 0) == 0)
        err = assign_samples (targets->all, samples, MATCHED_BY_PATTERN);
      else
        account_add_unused (account, DROP_OTHER_BINARY, samples, NULL);
      if (err)
        return err;
    }
  /* Those are a build that has been replaced since, unless the target turned
     out to have run under its own path too.  */
  ARRAY_FOR_EACH (samples, deferred)
    if ((err = claim (targets, *samples, NULL, account)))
      return err;
  explain_unsampled (targets);
  return NULL;
}

/* Return why there is no file for SAMPLES, which are in PATH.  */
static enum drop_reason
why_not_located (const struct recorded_binary *samples, const char *path,
                 const struct debug_search *search)
{
  AUTO_FREE char *any_build = NULL;
  if (samples->build_id)
    error_free (binary_locate (path, NULL, search, &any_build));
  return any_build ? DROP_OTHER_BUILD : DROP_NO_FILE;
}

/* Return the binary that SAMPLES lie in; or enter them in ACCOUNT, and return
   null.  */
static struct binary *
open_recorded (const struct recorded_binary *samples,
               const struct debug_search *search, struct account *account)
{
  AUTO_FREE char *path = NULL;
  struct binary *binary = NULL;
  const char *recorded = samples->path ? samples->path : "";
  struct error *err
      = binary_locate (recorded, samples->build_id, search, &path);
  if (path && !(err = binary_open (path, search, &binary))
      && !(err = binary_check_debug_info (binary)))
    return binary;

  enum drop_reason reason
      = (binary ? binary_debug_drop_reason (binary)
         : err  ? DROP_NO_FILE
                : why_not_located (samples, recorded, search));
  bool has_cause
      = err && !(binary && binary_was_built_without_debug_info (binary));
  account_add_unused (account, reason, samples,
                      has_cause ? err->message : NULL);
  error_free (err);
  binary_close (binary);
  return NULL;
}

static bool
is_installed (const struct target *target)
{
  const char *path = target->parts && target->parts->path
                         ? target->parts->path
                         : binary_path (target->binary);
  return (strcmp (path, KERNEL_PATH) == 0 || starts_with (path, "/lib")
          || starts_with (path, "/usr/lib") || starts_with (path, "/usr/bin/")
          || starts_with (path, "/usr/sbin/"));
}

/* Beside a program of the user's own, those of the system are found only since
   their debug information is installed.  */
static void
mark_system_binaries (struct targets *targets)
{
  bool has_own = false;
  ARRAY_FOR_EACH (target, targets->all)
    has_own |= !is_installed (target);
  ARRAY_FOR_EACH (target, targets->all)
    target->is_not_rebuilt = has_own && is_installed (target);
}

struct error *
targets_discover (struct targets *targets, struct recording *recording,
                  const struct debug_search *search, struct account *account)
{
  ARRAY_FOR_EACH (samples, recording->binaries)
    {
      if (!samples->path && !samples->build_id)
        return unnamed_samples_error ();
      if (was_replaced (samples))
        {
          account_add_unused (account, DROP_OTHER_BUILD, samples, NULL);
          continue;
        }
      struct binary *binary = open_recorded (samples, search, account);
      if (!binary)
        continue;
      if (was_rebuilt (samples, binary, account))
        {
          account_add_unused (account, DROP_OTHER_BUILD, samples, NULL);
          binary_close (binary);
          continue;
        }
      struct error *err = assign_samples (
          adopt (targets, binary), samples,
          samples->build_id ? MATCHED_BY_BUILD_ID : MATCHED_BY_PATH);
      if (err)
        return err;
    }
  mark_system_binaries (targets);
  return NULL;
}

struct error *
targets_disassemble (const struct targets *targets,
                     const struct disassembly_options *options)
{
  AUTO_ARRAY struct listed_binary *binaries = NULL;
  ARRAY_FOR_EACH (target, targets->all)
    arrput (binaries,
            ((struct listed_binary){ target->binary, target->parts }));
  return disassembly_print (binaries, options);
}

void
targets_deinit (struct targets *targets)
{
  ARRAY_FOR_EACH (target, targets->all)
    {
      binary_close (target->binary);
      ARRAY_FOR_EACH (part, target->parts)
        recorded_binary_deinit (part);
      arrfree (target->parts);
      error_free (target->why_unsampled);
    }
  arrfree (targets->all);
}
