/* Find the profiles of functions that were renamed or moved.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/rename.h"

#include "common/profile/name.h"
#include "common/stale/align.h"
#include "common/util/base.h"
#include "common/util/params.h"

struct rename_matcher
{
  struct catalog *catalog;
  struct map used;  /* The records that functions have found by name.  */
  struct map files; /* The recorded files that those functions came from.  */
  struct body_outline *new_functions; /* An stb array.  */
};

/* A new function, and an unused profile that may be its own.  */
struct rename_candidate
{
  const struct body_outline *outline;
  const struct catalog_record *unused;
  double score;
};

/* Only the unit's own file is sure to show all its functions here.  What seems
   gone from a header may be in use elsewhere.  */
static bool
is_in_main_file (const struct catalog *catalog,
                 const struct declaration *function)
{
  return function->id.source == catalog->unit;
}

bool
is_new_function (struct catalog *catalog, const struct declaration *function)
{
  if (catalog->no_recovery || !is_in_main_file (catalog, function))
    return false;
  AUTO_ARRAY const struct catalog_record **found
      = catalog_find (catalog, function);
  return !found;
}

/* Add to FILES the recorded files that the unit's may be under a new name.
   Local functions, and main, have namesakes anywhere, so it takes two from one
   file. Return whether one of those got a sample.  */
static bool
find_former_files (struct map *files, struct catalog *catalog)
{
  SCOPED (map) first_keys = { 0 };
  AUTO_ARRAY const struct catalog_record **sampled = NULL;
  ARRAY_FOR_EACH (item, catalog->declarations)
    {
      const struct declaration *function = *item;
      if (!(function->id.unit || is_main (function->key))
          || !is_new_function (catalog, function))
        continue;
      struct catalog_record **group = catalog_group (catalog, function->key);
      ARRAY_FOR_EACH (record, group)
        {
          const char *file = (*record)->instance->id.source;
          void **first = map_slot_pointer (&first_keys, file);
          if (!*first)
            *first = (void *)function->key;
          else if (*first != function->key && file)
            *map_slot_pointer (files, file) = files;
          if ((*record)->weight > 0)
            arrput (sampled, *record);
        }
    }
  ARRAY_FOR_EACH (record, sampled)
    if (map_find_pointer (files, (*record)->instance->id.source))
      return true;
  return false;
}

bool
unit_file_has_samples (struct catalog *catalog)
{
  if (catalog->no_recovery)
    return false;
  /* With no function in common, the base name alone is too little.  */
  ARRAY_FOR_EACH (record, catalog->records)
    if ((*record)->weight > 0 && !is_main ((*record)->key)
        && shared_components ((*record)->instance->id.source, catalog->unit)
               > 1)
      return true;
  SCOPED (map) files = { 0 };
  return find_former_files (&files, catalog);
}

static void
rename_matcher_init (struct rename_matcher *matcher, struct catalog *catalog)
{
  *matcher = (struct rename_matcher){ .catalog = catalog };
  ARRAY_FOR_EACH (function, catalog->declarations)
    {
      if (!is_in_main_file (catalog, *function))
        continue;
      AUTO_ARRAY const struct catalog_record **found
          = catalog_find (catalog, *function);
      ARRAY_FOR_EACH (record, found)
        {
          const char *file = (*record)->instance->id.source;
          *map_slot_pointer (&matcher->used, *record) = matcher;
          *map_slot_pointer (&matcher->files, file) = matcher;
        }
    }
  find_former_files (&matcher->files, catalog);
}

static void
rename_matcher_deinit (struct rename_matcher *matcher)
{
  map_deinit (&matcher->used);
  map_deinit (&matcher->files);
  ARRAY_FOR_EACH (outline, matcher->new_functions)
    body_outline_deinit (outline);
  arrfree (matcher->new_functions);
}

static void **
slot_of_function (struct map *map, const struct identity *id)
{
  const uintptr_t key[]
      = { (uintptr_t)id->name, (uintptr_t)id->source, id->line };
  return map_slot (map, key, sizeof key);
}

/* Return the heaviest record of each sampled function that was defined in the
   unit's file and is not now, or whose name counts only in its own file.  */
static const struct catalog_record **
find_unused_profiles (const struct rename_matcher *matcher)
{
  const struct catalog *catalog = matcher->catalog;
  const struct catalog_record **unused = NULL;
  SCOPED (map) heaviest = { 0 };
  ARRAY_FOR_EACH (item, catalog->records)
    {
      const struct catalog_record *record = *item;
      const struct identity *id = &record->instance->id;
      void **slot = slot_of_function (&heaviest, id);
      const struct catalog_record *rival = *slot;
      if (record->weight > (rival ? rival->weight : 0) && id->source
          && (catalog_is_own_unit (catalog, id->source)
              || id->source == id->unit || is_main (record->key))
          && !map_find_pointer (&matcher->used, record))
        *slot = (void *)record;
    }
  ARRAY_FOR_EACH (record, catalog->records)
    {
      const struct identity *id = &(*record)->instance->id;
      if (*slot_of_function (&heaviest, id) == *record)
        arrput (unused, *record);
    }
  return unused;
}

/* Whether UNUSED has the name of FUNCTION, mangling aside.  */
static bool
is_namesake (const struct catalog_record *unused,
             const struct declaration *function)
{
  AUTO_FREE char *mangled
      = xasprintf ("%zu%s", strlen (function->plain_key), function->plain_key);
  return strcmp (unused->key, function->key) == 0
         || strcmp (unused->key, function->plain_key) == 0
         || (name_is_mangled (unused->key) && strstr (unused->key, mangled));
}

/* Whether FUNCTION may be UNUSED.  A local function of another file has come
   here only if it is now public, or if others came with it.  Only the latter
   brings main, which never changes its name.  */
static bool
may_be_renamed (const struct rename_matcher *matcher,
                const struct declaration *function,
                const struct catalog_record *unused)
{
  const char *file = unused->instance->id.source;
  bool has_company = map_find_pointer (&matcher->files, file);
  if (is_main (function->key) || is_main (unused->key))
    return has_company && function->key == unused->key;
  return catalog_is_own_unit (matcher->catalog, file)
         || ((!function->id.unit || has_company)
             && is_namesake (unused, function));
}

static int
compare_candidates (const void *left, const void *right)
{
  const struct rename_candidate *a = left, *b = right;
  if (a->score != b->score)
    return COMPARE (b->score, a->score);
  return a->unused != b->unused ? COMPARE (a->unused->rank, b->unused->rank)
                                : COMPARE (a->outline, b->outline);
}

static const struct declaration *
function_of (const struct body_outline *outline)
{
  return outline->body->frames[0].function;
}

/* Return the new functions that may be UNUSED, as an stb array: namesakes
   first, and then those that are defined nearest to where it was.  */
static struct rename_candidate *
find_candidates (const struct rename_matcher *matcher,
                 const struct catalog_record *unused)
{
  struct rename_candidate *candidates = NULL;
  ARRAY_FOR_EACH (outline, matcher->new_functions)
    {
      const struct declaration *function = function_of (outline);
      if (!may_be_renamed (matcher, function, unused))
        continue;
      double distance = (double)llabs ((int64_t)function->id.line
                                       - unused->instance->id.line);
      double score = is_namesake (unused, function) + 1 / (1 + distance);
      arrput (candidates,
              ((struct rename_candidate){ outline, unused, score }));
    }
  ARRAY_SORT (candidates, compare_candidates);
  return candidates;
}

/* Add to *SIMILAR those of the first candidates for UNUSED that are like it,
   with their similarity as the score.  */
static void
add_similar (struct rename_candidate **similar,
             const struct rename_matcher *matcher,
             const struct catalog_record *unused)
{
  AUTO_ARRAY struct rename_candidate *candidates
      = find_candidates (matcher, unused);
  if (!candidates)
    return;
  SCOPED (outline) recorded;
  outline_instance (&recorded, matcher->catalog, unused->instance);
  for (int i = 0; i < arrlen (candidates) && i < params.max_rename_candidates;
       i++)
    {
      struct rename_candidate candidate = candidates[i];
      bool are_namesakes
          = is_namesake (unused, function_of (candidate.outline));
      candidate.score
          = outline_similarity (&recorded, candidate.outline->frames,
                                are_namesakes)
            + (are_namesakes ? params.rename_namesake_bonus : 0);
      if (candidate.score >= params.min_rename_similarity)
        arrput (*similar, candidate);
    }
}

/* Accept the best of CANDIDATES first, and one for each function.  */
static void
accept_best (struct rename_candidate *candidates)
{
  SCOPED (map) taken = { 0 };
  ARRAY_SORT (candidates, compare_candidates);
  ARRAY_FOR_EACH (candidate, candidates)
    {
      /* Declarations are the catalog's own.  */
      struct declaration *function
          = (struct declaration *)function_of (candidate->outline);
      void **taker = map_slot_pointer (&taken, candidate->unused);
      if (*taker || function->former)
        continue;
      *taker = function;
      function->former = &candidate->unused->instance->id;
    }
}

void
match_renames (struct catalog *catalog, const struct body *bodies, size_t n)
{
  if (n == 0)
    return;
  SCOPED (rename_matcher) matcher;
  rename_matcher_init (&matcher, catalog);
  AUTO_ARRAY const struct catalog_record **unused
      = find_unused_profiles (&matcher);
  for (size_t i = 0; i < n; i++)
    body_outline_init (arraddnptr (matcher.new_functions, 1), catalog,
                       &bodies[i]);

  AUTO_ARRAY struct rename_candidate *similar = NULL;
  ARRAY_FOR_EACH (record, unused)
    add_similar (&similar, &matcher, *record);
  accept_best (similar);
}
