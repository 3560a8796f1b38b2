/* Adding up the plugin's JSON summaries.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/matching.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <jansson.h>
#include <math.h>
#include <sys/stat.h>

#define SUMMARY_PATTERN "*.afdo.json"
#define LINK_SUMMARY_PATTERN "*.afdo-link.json"
#define SUMMARY_VERSION 1

const char *const match_names[N_MATCHES] = { "exact", "recovered", "lost" };

/* What a function of some unit made of an instance of the profile.  */
struct best_claim
{
  struct matched_function *function;
  const char *status;
  uint32_t line;
  bool is_presumed;
  struct match_weights weights;
};

static uint64_t
to_count (double value)
{
  return value < 0x1p64 ? (uint64_t)fmax (value, 0) : UINT64_MAX;
}

/* Set WEIGHTS to the "weight" of OBJECT.  Return false if it is malformed.  */
static bool
read_weights (struct match_weights *weights, const json_t *object)
{
  const json_t *weight = json_object_get (object, "weight");
  for (int match = 0; match < N_MATCHES; match++)
    {
      const json_t *number = json_object_get (weight, match_names[match]);
      if (!json_is_number (number) || json_number_value (number) < 0)
        return false;
      weights->of[match] = to_count (json_number_value (number));
    }
  return true;
}

static void
add_weights (struct match_weights *sum, const struct match_weights *weights)
{
  for (int match = 0; match < N_MATCHES; match++)
    sum->of[match] = saturating_add (sum->of[match], weights->of[match]);
}

static struct matched_function *
find_function (struct matching *matching, const char *name, const char *source)
{
  const char *key[] = { map_intern (&matching->strings, name),
                        map_intern (&matching->strings, source) };
  void **slot = map_slot (&matching->by_key, key, sizeof key);
  if (!*slot)
    {
      struct matched_function *function = XCNEW (struct matched_function);
      function->name = key[0];
      function->source = key[1];
      arrput (matching->functions, function);
      *slot = function;
    }
  return *slot;
}

static bool
is_better (const struct best_claim *a, const struct best_claim *b)
{
  if (a->is_presumed != b->is_presumed)
    return b->is_presumed;
  const uint64_t *ours = a->weights.of, *theirs = b->weights.of;
  return ours[MATCH_LOST] != theirs[MATCH_LOST]
             ? ours[MATCH_LOST] < theirs[MATCH_LOST]
             : ours[MATCH_EXACT] > theirs[MATCH_EXACT];
}

static struct best_claim *
add_claim (struct matching *matching, const struct best_claim *claim)
{
  arrput (matching->claims, xmemdup (claim, sizeof *claim, sizeof *claim));
  return arrlast (matching->claims);
}

/* Complete CLAIM from OBJECT, and keep it if it is the best for its instance.
   Profiles are told apart by their weight, since a copy is the same one.  */
static bool
consider_claim (struct matching *matching, struct best_claim claim,
                const json_t *object, uint64_t profile_weight)
{
  const char *name = json_string_value (json_object_get (object, "instance"));
  claim.is_presumed = json_is_true (json_object_get (object, "presumed"));
  if (!name || !read_weights (&claim.weights, object))
    return false;
  AUTO_FREE char *key = xasprintf ("%" PRIu64 " %s", profile_weight, name);
  struct best_claim **best
      = (struct best_claim **)map_slot_string (&matching->by_instance, key);
  if (!*best)
    *best = add_claim (matching, &claim);
  else if (is_better (&claim, *best))
    **best = claim;
  return true;
}

static bool
add_function (struct matching *matching, const json_t *object,
              uint64_t profile_weight)
{
  const char *name = json_string_value (json_object_get (object, "name"));
  const char *source = json_string_value (json_object_get (object, "source"));
  const char *status = json_string_value (json_object_get (object, "status"));
  double line = json_number_value (json_object_get (object, "line"));
  if (!name || !status)
    return false;
  struct best_claim claim
      = { .function = find_function (matching, name, source ? source : ""),
          .status = map_intern (&matching->strings, status),
          .line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0 };

  /* Without a list of claims, its weight is all its own.  */
  const json_t *claims = json_object_get (object, "claims");
  if (!json_is_array (claims))
    return read_weights (&add_claim (matching, &claim)->weights, object);
  for (size_t i = 0; i < json_array_size (claims); i++)
    if (!consider_claim (matching, claim, json_array_get (claims, i),
                         profile_weight))
      return false;
  return true;
}

static bool
add_functions (struct matching *matching, const json_t *list,
               uint64_t profile_weight)
{
  for (size_t i = 0; i < json_array_size (list); i++)
    if (!add_function (matching, json_array_get (list, i), profile_weight))
      return false;
  return true;
}

static void
add_profile (struct matching *matching, uint64_t weight)
{
  void **seen = map_slot (&matching->profiles, &weight, sizeof weight);
  if (!*seen)
    matching->profile_weight
        = saturating_add (matching->profile_weight, weight);
  *seen = matching;
}

static const char *
text_in (struct matching *matching, const json_t *object, const char *key)
{
  return map_intern (&matching->strings,
                     json_string_value (json_object_get (object, key)));
}

static bool
add_decisions (struct matching *matching, const json_t *list)
{
  for (size_t i = 0; i < json_array_size (list); i++)
    {
      const json_t *object = json_array_get (list, i);
      double line = json_number_value (json_object_get (object, "line"));
      struct decision decision = {
        text_in (matching, object, "function"),
        text_in (matching, object, "function_source"),
        text_in (matching, object, "source"),
        line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0,
        text_in (matching, object, "topic"),
        text_in (matching, object, "text"),
        to_count (json_number_value (json_object_get (object, "count")))
      };
      if (!decision.function || !decision.topic || !decision.text)
        return false;
      arrput (matching->decisions, decision);
    }
  return true;
}

/* Return what is wrong with SUMMARY, or null once it has been added.  */
static const char *
add_summary (struct matching *matching, const json_t *summary)
{
  const json_t *functions = json_object_get (summary, "functions");
  uint64_t profile_weight = to_count (
      json_number_value (json_object_get (summary, "profile_weight")));
  struct match_weights weights;
  if (json_number_value (json_object_get (summary, "version"))
      != SUMMARY_VERSION)
    return "\"version\" is not 1";
  if (!add_decisions (matching, json_object_get (summary, "decisions")))
    return "a decision lacks its \"function\", \"topic\" or \"text\"";
  if (json_is_true (json_object_get (summary, "link")))
    return NULL;
  if (!read_weights (&weights, summary))
    return "\"weight\" is missing or malformed";
  if (!json_is_array (functions))
    return "\"functions\" is no array";
  if (!add_functions (matching, functions, profile_weight)
      || !add_functions (matching, json_object_get (summary, "others"),
                         profile_weight))
    return "a function lacks its \"name\", \"status\" or \"weight\"";
  add_profile (matching, profile_weight);
  matching->has_counts |= match_total (&weights) > 0;
  matching->n_unverified = saturating_add (
      matching->n_unverified,
      to_count (json_number_value (json_object_get (summary, "unverified"))));
  matching->n_units++;
  return NULL;
}

static struct error *
read_summary (struct matching *matching, const FTSENT *file)
{
  const uint64_t key[] = { file->fts_statp->st_dev, file->fts_statp->st_ino };
  void **seen = map_slot (&matching->files_read, key, sizeof key);
  if (*seen)
    return NULL;
  *seen = matching;

  /* A weight can exceed Jansson's integers.  */
  json_error_t problem;
  json_auto_t *summary
      = json_load_file (file->fts_path, JSON_DECODE_INT_AS_REAL, &problem);
  if (!summary && json_error_code (&problem) == json_error_cannot_open_file)
    return error_from_errno (file->fts_path, "open");
  AUTO_FREE char *syntax
      = summary ? NULL : xasprintf ("line %d: %s", problem.line, problem.text);
  const char *fault = summary ? add_summary (matching, summary) : syntax;
  return fault ? error_new ("%s: %s; build again with this release of the "
                            "plugin",
                            file->fts_path, fault)
               : NULL;
}

static struct error *
visit (struct matching *matching, const FTSENT *entry)
{
  bool was_named = entry->fts_level == FTS_ROOTLEVEL;
  errno = entry->fts_errno;
  if (errno)
    return error_from_errno (entry->fts_path, "read");
  if (entry->fts_info == FTS_F
          ? was_named || fnmatch (SUMMARY_PATTERN, entry->fts_name, 0) == 0
                || fnmatch (LINK_SUMMARY_PATTERN, entry->fts_name, 0) == 0
          : was_named && entry->fts_info == FTS_DEFAULT)
    return read_summary (matching, entry);
  return NULL;
}

static int
compare_entries (const FTSENT **a, const FTSENT **b)
{
  return strcmp ((*a)->fts_name, (*b)->fts_name);
}

static struct error *
read_tree (struct matching *matching, const char *path)
{
  char *roots[] = { (char *)path, NULL };
  FTS *tree = fts_open (roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                        compare_entries);
  if (!tree)
    return error_from_errno (path, "read");
  struct error *err = NULL;
  for (const FTSENT *entry; !err && (entry = fts_read (tree));)
    err = visit (matching, entry);
  fts_close (tree);
  return err;
}

static int
compare_losses (const void *left, const void *right)
{
  const struct matched_function *a = *(struct matched_function *const *)left;
  const struct matched_function *b = *(struct matched_function *const *)right;
  for (int match = MATCH_LOST; match >= MATCH_EXACT; match--)
    if (a->weights.of[match] != b->weights.of[match])
      return COMPARE (b->weights.of[match], a->weights.of[match]);
  int order = strcmp (a->name, b->name);
  return order ? order : strcmp (a->source, b->source);
}

static void
credit (const struct best_claim *claim)
{
  struct matched_function *function = claim->function;
  if (!match_total (&function->weights)
      || claim->weights.of[MATCH_LOST] > function->most_lost)
    {
      function->line = claim->line;
      function->status = claim->status;
      function->most_lost = claim->weights.of[MATCH_LOST];
    }
  add_weights (&function->weights, &claim->weights);
}

static void
add_up_claims (struct matching *matching)
{
  ARRAY_FOR_EACH (claim, matching->claims)
    {
      credit (*claim);
      add_weights (&matching->weights, &(*claim)->weights);
    }
  uint64_t claimed = match_total (&matching->weights);
  if (!matching->is_partial && matching->profile_weight > claimed)
    matching->unclaimed = matching->profile_weight - claimed;
  matching->weights.of[MATCH_LOST] += matching->unclaimed;
}

struct error *
matching_read (struct matching *matching, const char *const *paths)
{
  ARRAY_FOR_EACH (path, paths)
    {
      struct error *err = read_tree (matching, *path);
      if (err)
        return err;
    }
  if (paths && !matching->n_units)
    return error_new ("%s: holds no " SUMMARY_PATTERN " file; build with "
                      "-fplugin-arg-afdo-summary",
                      paths[0]);
  if (matching->has_counts)
    add_up_claims (matching);
  ARRAY_SORT (matching->functions, compare_losses);
  decisions_rank (&matching->decisions);
  return NULL;
}

void
matching_deinit (struct matching *matching)
{
  ARRAY_FREE_ALL (matching->functions);
  ARRAY_FREE_ALL (matching->claims);
  arrfree (matching->decisions);
  map_deinit (&matching->profiles);
  map_deinit (&matching->by_instance);
  map_deinit (&matching->strings);
  map_deinit (&matching->by_key);
  map_deinit (&matching->files_read);
}
