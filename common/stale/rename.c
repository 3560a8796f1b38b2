/* Find the profiles of functions that were renamed or moved.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/align.h"
#include "common/stale/rename-files.h"
#include "common/util/base.h"

/* How much two outlines must have in common to be of one function.  A kept
   plain name, as after a change of signature, counts for NAMESAKE_BONUS.  */
#define MIN_LIKENESS 0.55
#define NAMESAKE_BONUS 0.25

/* Each orphan is compared with no more newcomers than this.  */
#define MAX_SUITORS 16

/* A function that the profile does not have.  */
struct newcomer
{
  struct declaration *function;
  struct body_outline outline;
};

/* A newcomer, and an orphan: a function that only the profile has.  */
struct proposal
{
  struct newcomer *newcomer;
  const struct listing *orphan;
  double merit;
};

static void **
slot_of_function (struct map *map, const struct identity *id)
{
  const uintptr_t key[]
      = { (uintptr_t)id->name, (uintptr_t)id->source, id->line };
  return map_slot (map, key, sizeof key);
}

/* Return the heaviest listing of each sampled function that was defined in the
   unit's file and is not now, or whose name counts only in its own file.  */
static const struct listing **
find_orphans (struct catalog *catalog, struct heritage *heritage)
{
  const struct listing **orphans = NULL;
  SCOPED (map) heaviest = { 0 };
  ARRAY_FOR_EACH (item, catalog->listings)
    {
      const struct listing *listing = *item;
      const struct identity *id = &listing->instance->id;
      void **slot = slot_of_function (&heaviest, id);
      const struct listing *rival = *slot;
      if (listing->weight > (rival ? rival->weight : 0) && id->source
          && (catalog_is_own_unit (catalog, id->source)
              || id->source == id->unit || is_main (listing->key))
          && !map_find_pointer (&heritage->listings, listing))
        *slot = (void *)listing;
    }
  ARRAY_FOR_EACH (listing, catalog->listings)
    {
      const struct identity *id = &(*listing)->instance->id;
      if (*slot_of_function (&heaviest, id) == *listing)
        arrput (orphans, *listing);
    }
  return orphans;
}

/* Whether ORPHAN has the name of FUNCTION, mangling aside.  */
static bool
is_namesake (const struct listing *orphan, const struct declaration *function)
{
  AUTO_FREE char *mangled
      = xasprintf ("%zu%s", strlen (function->plain_key), function->plain_key);
  return strcmp (orphan->key, function->key) == 0
         || strcmp (orphan->key, function->plain_key) == 0
         || (starts_with (orphan->key, "_Z") && strstr (orphan->key, mangled));
}

/* Whether FUNCTION may be ORPHAN.  A local function of another file has come
   here only if it is now public, or if others came with it.  Only the latter
   brings main, which never changes its name.  */
static bool
may_inherit (const struct catalog *catalog, struct heritage *heritage,
             const struct declaration *function, const struct listing *orphan)
{
  const char *file = orphan->instance->id.source;
  bool has_company = map_find_pointer (&heritage->files, file);
  if (is_main (function->key) || is_main (orphan->key))
    return has_company && function->key == orphan->key;
  return catalog_is_own_unit (catalog, file)
         || ((!function->id.unit || has_company)
             && is_namesake (orphan, function));
}

static int
compare_proposals (const void *left, const void *right)
{
  const struct proposal *a = left, *b = right;
  if (a->merit != b->merit)
    return COMPARE (b->merit, a->merit);
  return a->orphan != b->orphan ? COMPARE (a->orphan->rank, b->orphan->rank)
                                : COMPARE (a->newcomer, b->newcomer);
}

/* Return the NEWCOMERS that may be ORPHAN, as an stb array: namesakes first,
   and then those that are defined nearest to where it was.  */
static struct proposal *
find_suitors (const struct catalog *catalog, struct heritage *heritage,
              struct newcomer *newcomers, const struct listing *orphan)
{
  struct proposal *suitors = NULL;
  ARRAY_FOR_EACH (newcomer, newcomers)
    {
      const struct declaration *function = newcomer->function;
      if (!may_inherit (catalog, heritage, function, orphan))
        continue;
      double distance = (double)llabs ((int64_t)function->id.line
                                       - orphan->instance->id.line);
      double merit = is_namesake (orphan, function) + 1 / (1 + distance);
      arrput (suitors, ((struct proposal){ newcomer, orphan, merit }));
    }
  ARRAY_SORT (suitors, compare_proposals);
  return suitors;
}

/* Add to *PROPOSALS the first of SUITORS that are like their orphan.  */
static void
propose (struct proposal **proposals, struct catalog *catalog,
         const struct proposal *suitors)
{
  SCOPED (outline) recorded;
  outline_instance (&recorded, catalog, suitors->orphan->instance);
  for (size_t i = 0; i < arrlenu (suitors) && i < MAX_SUITORS; i++)
    {
      struct proposal proposal = suitors[i];
      const struct newcomer *newcomer = proposal.newcomer;
      bool are_namesakes = is_namesake (proposal.orphan, newcomer->function);
      proposal.merit = outline_likeness (&recorded, newcomer->outline.frames,
                                         are_namesakes)
                       + (are_namesakes ? NAMESAKE_BONUS : 0);
      if (proposal.merit >= MIN_LIKENESS)
        arrput (*proposals, proposal);
    }
}

/* Accept the best of PROPOSALS first, and one for each function.  */
static void
accept_proposals (struct proposal *proposals)
{
  SCOPED (map) taken = { 0 };
  ARRAY_SORT (proposals, compare_proposals);
  ARRAY_FOR_EACH (proposal, proposals)
    {
      struct declaration *function = proposal->newcomer->function;
      void **heir = map_slot_pointer (&taken, proposal->orphan);
      if (*heir || function->former)
        continue;
      *heir = function;
      function->former = &proposal->orphan->instance->id;
    }
}

void
unit_find_renames (struct unit *unit, const struct body *bodies, size_t n)
{
  if (n == 0)
    return;
  struct catalog *catalog = &unit->catalog;
  SCOPED (heritage) heritage;
  heritage_init (&heritage, unit);
  AUTO_ARRAY const struct listing **orphans
      = find_orphans (catalog, &heritage);

  AUTO_ARRAY struct newcomer *newcomers = NULL;
  for (size_t i = 0; i < n; i++)
    {
      /* Declarations are the unit's own.  */
      struct newcomer newcomer
          = { .function = (struct declaration *)bodies[i].frames[0].function };
      body_outline_init (&newcomer.outline, catalog, &bodies[i]);
      arrput (newcomers, newcomer);
    }

  AUTO_ARRAY struct proposal *proposals = NULL;
  ARRAY_FOR_EACH (orphan, orphans)
    {
      AUTO_ARRAY struct proposal *suitors
          = find_suitors (catalog, &heritage, newcomers, *orphan);
      if (suitors)
        propose (&proposals, catalog, suitors);
    }
  accept_proposals (proposals);
  ARRAY_FOR_EACH (newcomer, newcomers)
    body_outline_deinit (&newcomer->outline);
}
