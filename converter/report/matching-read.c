/* Adding up the plugin's JSON summaries.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/matching.h"

#include "common/base.h"
#include "common/error.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <jansson.h>
#include <sys/stat.h>

#define SUMMARY_PATTERN "*.afdo.json"
#define SUMMARY_VERSION 1

const char *const match_names[N_MATCHES] = { "exact", "recovered", "lost" };

/* Add the object WEIGHT to SUM.  Return false if it is malformed.  */
static bool
add_weights (struct match_weights *sum, const json_t *weight)
{
  for (int match = 0; match < N_MATCHES; match++)
    {
      const json_t *number = json_object_get (weight, match_names[match]);
      double value = json_number_value (number);
      if (!json_is_number (number) || value < 0)
        return false;
      sum->of[match] = saturating_add (
          sum->of[match], value < 0x1p64 ? (uint64_t)value : UINT64_MAX);
    }
  return true;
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
add_function (struct matching *matching, const json_t *object)
{
  const char *name = json_string_value (json_object_get (object, "name"));
  const char *source = json_string_value (json_object_get (object, "source"));
  const char *status = json_string_value (json_object_get (object, "status"));
  const json_t *weight = json_object_get (object, "weight");
  struct match_weights own = { 0 };
  if (!name || !status || !add_weights (&own, weight))
    return false;

  struct matched_function *function
      = find_function (matching, name, source ? source : "");
  if (!match_total (&function->weights)
      || own.of[MATCH_LOST] > function->most_lost)
    {
      double line = json_number_value (json_object_get (object, "line"));
      function->line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
      function->status = map_intern (&matching->strings, status);
      function->most_lost = own.of[MATCH_LOST];
    }
  return add_weights (&function->weights, weight);
}

/* Return what is wrong with SUMMARY, or null once it has been added.  */
static const char *
add_summary (struct matching *matching, const json_t *summary)
{
  const json_t *functions = json_object_get (summary, "functions");
  if (json_number_value (json_object_get (summary, "version"))
      != SUMMARY_VERSION)
    return "\"version\" is not 1";
  if (!add_weights (&matching->weights, json_object_get (summary, "weight")))
    return "\"weight\" is missing or malformed";
  if (!json_is_array (functions))
    return "\"functions\" is no array";
  for (size_t i = 0; i < json_array_size (functions); i++)
    if (!add_function (matching, json_array_get (functions, i)))
      return "a function lacks its \"name\", \"status\" or \"weight\"";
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
  if (json_error_code (&problem) == json_error_cannot_open_file && !summary)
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
  ARRAY_SORT (matching->functions, compare_losses);
  return NULL;
}

void
matching_deinit (struct matching *matching)
{
  ARRAY_FREE_ALL (matching->functions);
  map_deinit (&matching->strings);
  map_deinit (&matching->by_key);
  map_deinit (&matching->files_read);
}
