/* Keeping a compact profile up to date.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/update/update.h"

#include "common/format/profile-file.h"
#include "common/profile/lines.h"
#include "common/profile/provenance.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/update/drift.h"
#include "converter/update/reduce.h"
#include "converter/util/command.h"
#include "converter/util/output.h"

#include <errno.h>
#include <sys/stat.h>

/* Replacing a function can drop or double what it has inlined, which the next
   round mends.  */
#define MAX_ROUNDS 3

struct updater
{
  const struct update_request *request;
  struct profile old;    /* As it is in the file.  */
  struct profile whole;  /* The sum of the given profiles.  */
  struct profile fresh;  /* That, reduced.  */
  struct profile result; /* Until the end, with sampled functions only.  */
  struct map known;      /* The keys of all instances in WHOLE.  */
  struct map rewritten;  /* The keys of what was added, replaced or removed. */
  size_t n_rewritten;
};

static void
updater_deinit (struct updater *updater)
{
  profile_deinit (&updater->old);
  profile_deinit (&updater->whole);
  profile_deinit (&updater->fresh);
  profile_deinit (&updater->result);
  map_deinit (&updater->known);
  map_deinit (&updater->rewritten);
}

/* Add ID to SET, and return whether it is new there.  */
static bool
add_to_set (struct map *set, const struct identity *id)
{
  AUTO_FREE char *key = function_key (id);
  void **slot = map_slot_string (set, key);
  bool is_new = !*slot;
  *slot = set;
  return is_new;
}

static bool
is_in_set (const struct map *set, const struct identity *id)
{
  AUTO_FREE char *key = function_key (id);
  return map_find_string (set, key) != NULL;
}

static void
add_all_to_set (struct map *set, struct instance *const *instances)
{
  ARRAY_FOR_EACH (instance, instances)
    {
      add_to_set (set, &(*instance)->id);
      add_all_to_set (set, (*instance)->inlined);
    }
}

/* A file that is missing or empty leaves the old profile empty.  */
static struct error *
read_old (struct updater *updater)
{
  const char *path = updater->request->path;
  struct stat status;
  if (stat (path, &status) != 0)
    return errno == ENOENT ? NULL : error_from_errno (path, "open");
  if (S_ISREG (status.st_mode) && !status.st_size)
    return NULL;
  if (!S_ISREG (status.st_mode))
    return error_new ("%s: is no regular file; name the text file to keep",
                      path);
  unsigned gcov_version;
  struct error *err
      = profile_read_with_version (path, &updater->old, &gcov_version);
  /* Of text profiles, only compact ones store an id.  */
  if (!err && (gcov_version || !updater->old.stored_id))
    return error_new (
        "%s: is a profile that 'afdo update' did not write; name "
        "the file to keep first, or delete this one",
        path);
  return err;
}

static struct error *
read_new (struct updater *updater)
{
  SCOPED (profile) sum = { 0 };
  SCOPED (path_speller) speller = { 0 };
  path_speller_keep (&speller, &updater->old);
  ARRAY_FOR_EACH (path, updater->request->profiles)
    {
      SCOPED (profile) input = { 0 };
      struct error *err = profile_read (*path, &input);
      if (err)
        return err;
      path_speller_add (&speller, &input);
      profile_merge (&sum, &input, 1);
    }
  path_speller_choose (&speller);
  profile_respell (&updater->whole, &sum, &speller);
  add_all_to_set (&updater->known, updater->whole.functions);
  profile_reduce (&updater->fresh, &updater->whole);
  if (!updater->fresh.functions)
    return error_new ("%s: has no counts; record a longer run",
                      updater->request->profiles[0]);
  return NULL;
}

static void
rescale (struct counts *counts, const void *data)
{
  double factor = *(const double *)data;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    counts->of[kind] = round_count ((double)counts->of[kind] * factor);
  counts->margin = round_count ((double)counts->margin * factor);
}

static void
note_rewritten (struct updater *updater, const struct instance *function)
{
  updater->n_rewritten += add_to_set (&updater->rewritten, &function->id);
}

/* Give the result the fresh functions that DRIFT names, in place of its own.
 */
static void
replace_functions (struct updater *updater, const struct drift *drift)
{
  SCOPED (profile) before = updater->result;
  struct profile *result = &updater->result;
  *result = (struct profile){ 0 };
  profile_copy_heading (result, &before);
  ARRAY_FOR_EACH (function, updater->fresh.functions)
    if (drift_has (drift, &(*function)->id))
      {
        profile_add_function (result, *function);
        note_rewritten (updater, *function);
      }
  ARRAY_FOR_EACH (function, result->functions)
    instance_change_counts (*function, rescale, &drift->factor);
  ARRAY_FOR_EACH (function, before.functions)
    if (drift_has (drift, &(*function)->id)
        || !is_in_set (&updater->known, &(*function)->id))
      note_rewritten (updater, *function);
    else
      profile_add_function (result, *function);
}

static void
copy_sampled (struct profile *to, const struct profile *from)
{
  profile_copy_heading (to, from);
  ARRAY_FOR_EACH (function, from->functions)
    if (instance_was_sampled (from, *function))
      profile_add_function (to, *function);
}

static void
start_afresh (struct updater *updater)
{
  profile_deinit (&updater->result);
  copy_sampled (&updater->result, &updater->fresh);
  updater->n_rewritten = arrlenu (updater->result.functions);
}

static void
rewrite_changes (struct updater *updater)
{
  struct profile *result = &updater->result;
  for (size_t round = 0, n_before = SIZE_MAX;
       round < MAX_ROUNDS && updater->n_rewritten != n_before; round++)
    {
      n_before = updater->n_rewritten;
      SCOPED (drift) drift;
      drift_init (&drift, result, &updater->fresh);
      replace_functions (updater, &drift);
    }
  if (!updater->n_rewritten)
    return;
  arrfree (result->origins);
  ARRAY_FOR_EACH (origin, updater->fresh.origins)
    profile_add_origin (result, *origin);
}

static bool
is_estimated (const struct profile *profile)
{
  return profile_finest_evidence (profile) == EVIDENCE_TIMER;
}

/* The file has one kind of evidence.  Counts replace its estimates at once,
   and the reverse only if behaviour has changed.  */
static void
refresh (struct updater *updater)
{
  bool had_estimates = is_estimated (&updater->old);
  bool kind_differs = had_estimates != is_estimated (&updater->fresh);
  copy_sampled (&updater->result, &updater->old);
  bool is_new = !updater->result.functions || (kind_differs && had_estimates);
  if (!is_new)
    rewrite_changes (updater);
  if (is_new || (kind_differs && updater->n_rewritten))
    start_afresh (updater);
}

/* List the other functions of FROM in RESULT, as having no samples.  */
static void
add_unsampled (struct profile *result, const struct profile *from)
{
  SCOPED (map) listed = { 0 };
  ARRAY_FOR_EACH (function, result->functions)
    add_to_set (&listed, &(*function)->id);
  ARRAY_FOR_EACH (function, from->functions)
    if (add_to_set (&listed, &(*function)->id))
      profile_function (result,
                        &(struct identity){ .name = (*function)->id.name,
                                            .unit = (*function)->id.unit },
                        0, 0);
}

static struct error *
write_result (const struct updater *updater)
{
  SCOPED (output) output;
  struct error *err = output_init (&output, updater->request->path);
  if (err)
    return err;
  fputs ("# A profile for GCC, which 'afdo update' maintains.\n",
         output.stream);
  profile_write_compact (&updater->result, output.stream);
  return output_commit (&output);
}

struct error *
update_profile (const struct update_request *request)
{
  SCOPED (updater) updater = { .request = request };
  struct error *err = read_old (&updater);
  if (err || (err = read_new (&updater)))
    return err;
  refresh (&updater);
  size_t n_sampled = arrlenu (updater.result.functions);
  /* Functions that come and go with the inlining are not worth a change.  */
  add_unsampled (&updater.result,
                 updater.n_rewritten ? &updater.whole : &updater.old);
  if (request->label)
    profile_set_label (&updater.result, request->label);
  profile_sort (&updater.result);

  if (profile_hash (&updater.result) == profile_hash (&updater.old))
    command_note ("%s: is up to date", request->path);
  else if (request->check_only)
    return error_new ("%s: is out of date; run 'afdo update' without --check",
                      request->path);
  else if (!(err = write_result (&updater)))
    command_note ("%s: %zu function%s changed; it has counts for %zu",
                  request->path, updater.n_rewritten,
                  updater.n_rewritten == 1 ? "" : "s", n_sampled);
  return err;
}
