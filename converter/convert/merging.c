/* Adding up profile files, and ageing and trimming the sum.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/merging.h"

#include "common/format/profile-file.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/input/list-file.h"
#include "converter/report/ranking.h"
#include "converter/util/command.h"

#include <math.h>
#include <sys/param.h>

#define MILLION 1000000

/* Round down, so that what is no longer sampled dies out.  */
static void
shrink (uint64_t *count, uint64_t millionths)
{
  *count = (unsigned __int128)*count * millionths / MILLION;
}

static void
shrink_counts (struct counts *counts, const void *millionths)
{
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    shrink (&counts->of[kind], *(const uint64_t *)millionths);
  /* An estimate stays one for as long as it lasts.  */
  bool is_estimate = counts->margin && counts->of[EVIDENCE_TIMER];
  shrink (&counts->margin, *(const uint64_t *)millionths);
  counts->margin = MAX (counts->margin, is_estimate);
}

/* An origin goes with the last of its samples.  */
static void
age_origins (struct profile *profile, uint64_t millionths)
{
  AUTO_ARRAY struct profile_origin *origins = profile->origins;
  profile->origins = NULL;
  ARRAY_FOR_EACH (origin, origins)
    {
      shrink (&origin->samples, millionths);
      if (origin->samples || millionths == MILLION)
        profile_add_origin (profile, *origin);
    }
}

static void
age_profile (struct profile *profile, double percent)
{
  uint64_t kept = llround ((100 - percent) * MILLION / 100);
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      shrink (&profile->totals[kind].samples, kept);
      shrink (&profile->totals[kind].events, kept);
      shrink (&profile->totals[kind].scale_sum, kept);
    }
  age_origins (profile, kept);
  ARRAY_FOR_EACH (function, profile->functions)
    instance_change_counts (*function, shrink_counts, &kept);
}

struct error *
merger_add_file (struct merger *merger, const char *path, struct weight weight)
{
  SCOPED (profile) input = { 0 };
  unsigned version;
  struct error *err = profile_read_with_version (path, &input, &version);
  if (err)
    return err;
  if (version)
    merger->gcov_version = version;
  if (merger->n_inputs++ == 0)
    age_profile (&input, merger->age);
  ARRAY_FOR_EACH (exclusion, merger->exclusions)
    profile_exclude (&input, exclusion);
  return mixture_add (&merger->mixture, &merger->sum, &input, path, weight);
}

const char *
merger_check_input (const char *input)
{
  struct weight weight;
  if (!*weight_split (input, &weight))
    return "the profile's name is missing; write [WEIGHT,]PROFILE";
  return (weight_is_valid (weight) ? NULL
                                   : WEIGHT_SYNTAX
              "; write ./NAME for a name that only looks "
              "weighted");
}

static struct error *
add_input (struct merger *merger, const char *input)
{
  struct weight weight;
  const char *path = weight_split (input, &weight);
  return merger_add_file (merger, path, weight);
}

static struct error *
add_listed (struct merger *merger, const char *path)
{
  SCOPED (list_file) list;
  struct error *err = list_file_init (&list, path);
  if (err)
    return err;
  uint64_t n_before = merger->n_inputs;
  for (const char *input; !err && (input = list_file_next (&list));)
    {
      const char *fault = merger_check_input (input);
      err = fault ? error_new ("%s", fault) : add_input (merger, input);
    }
  if (err)
    text_lines_fail (&list.lines, list.lines.number, "%s", err->message);
  error_free (err);
  if ((err = list_file_finish (&list)) || merger->n_inputs > n_before)
    return err;
  return error_new ("%s: lists no profile; put one [WEIGHT,]PROFILE on each "
                    "line",
                    list.stream.name);
}

struct error *
merger_add (struct merger *merger, const char *input)
{
  return *input == '@' ? add_listed (merger, input + 1)
                       : add_input (merger, input);
}

struct error *
merger_finish (struct merger *merger)
{
  bool has_excluded = false;
  ARRAY_FOR_EACH (exclusion, merger->exclusions)
    if (exclusion->has_matched)
      has_excluded = true;
    else
      command_note ("warning: --exclude '%s' matches no function",
                    exclusion->pattern);
  struct error *err = mixture_finish (&merger->mixture, &merger->sum);
  if (!err && has_excluded && !profile_weight (&merger->sum))
    return error_new ("--exclude leaves no counts; it matches any part of a "
                      "name, so write ^NAME$ for a whole one");
  return err;
}

void
merger_trim (struct merger *merger, double percent)
{
  struct profile trimmed = { 0 };
  profile_copy_heading (&trimmed, &merger->sum);
  profile_sort (&merger->sum);
  SCOPED (ranking) ranking;
  ranking_init (&ranking, &merger->sum);

  /* Round down what may go, so that at least PERCENT stays.  */
  uint64_t spare = ranking.weight, kept = 0;
  shrink (&spare, MILLION - MAX (llround (percent * MILLION / 100), 1));
  uint64_t wanted = ranking.weight - spare;
  ARRAY_FOR_EACH (function, ranking.functions)
    {
      struct identity id = { .name = function->name, .unit = function->unit };
      if (kept >= wanted)
        profile_function (&trimmed, &id, 0, 0);
      else
        for (size_t i = 0; i < function->n_versions; i++)
          profile_add_function (&trimmed, function->versions[i]);
      kept = saturating_add (kept, function->weight);
    }
  profile_deinit (&merger->sum);
  merger->sum = trimmed;
}

void
merger_deinit (struct merger *merger)
{
  profile_deinit (&merger->sum);
  mixture_deinit (&merger->mixture);
}
