/* Where in the profile the functions of a unit's own file come from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/stale/rename-files.h"

#include "common/util/base.h"

/* Only the unit's own file is sure to show all its functions here.  What seems
   gone from a header may be in use elsewhere.  */
static bool
is_in_main_file (const struct unit *unit, const struct declaration *function)
{
  return function->id.source == unit->catalog.unit;
}

bool
unit_is_newcomer (struct unit *unit, const struct declaration *function)
{
  if (unit->catalog.no_recovery || !is_in_main_file (unit, function))
    return false;
  AUTO_ARRAY const struct listing **found
      = catalog_find (&unit->catalog, function);
  return !found;
}

/* Add to FILES the recorded files that UNIT's may be under a new name.  Local
   functions, and main, have namesakes anywhere, so it takes two from one file.
   Return whether one of those got a sample.  */
static bool
find_former_files (struct map *files, struct unit *unit)
{
  SCOPED (map) first_keys = { 0 };
  AUTO_ARRAY const struct listing **sampled = NULL;
  ARRAY_FOR_EACH (item, unit->declarations)
    {
      const struct declaration *function = *item;
      if (!(function->id.unit || is_main (function->key))
          || !unit_is_newcomer (unit, function))
        continue;
      struct listing **group = catalog_group (&unit->catalog, function->key);
      ARRAY_FOR_EACH (listing, group)
        {
          const char *file = (*listing)->instance->id.source;
          void **first = map_slot_pointer (&first_keys, file);
          if (!*first)
            *first = (void *)function->key;
          else if (*first != function->key && file)
            *map_slot_pointer (files, file) = files;
          if ((*listing)->weight > 0)
            arrput (sampled, *listing);
        }
    }
  ARRAY_FOR_EACH (listing, sampled)
    if (map_find_pointer (files, (*listing)->instance->id.source))
      return true;
  return false;
}

bool
unit_file_has_samples (struct unit *unit)
{
  struct catalog *catalog = &unit->catalog;
  if (catalog->no_recovery)
    return false;
  /* With no function in common, the base name alone is too little.  */
  ARRAY_FOR_EACH (listing, catalog->listings)
    if ((*listing)->weight > 0 && !is_main ((*listing)->key)
        && shared_components ((*listing)->instance->id.source, catalog->unit)
               > 1)
      return true;
  SCOPED (map) files = { 0 };
  return find_former_files (&files, unit);
}

void
heritage_init (struct heritage *heritage, struct unit *unit)
{
  *heritage = (struct heritage){ 0 };
  ARRAY_FOR_EACH (function, unit->declarations)
    {
      if (!is_in_main_file (unit, *function))
        continue;
      AUTO_ARRAY const struct listing **found
          = catalog_find (&unit->catalog, *function);
      ARRAY_FOR_EACH (listing, found)
        {
          const char *file = (*listing)->instance->id.source;
          *map_slot_pointer (&heritage->listings, *listing) = heritage;
          *map_slot_pointer (&heritage->files, file) = heritage;
        }
    }
  find_former_files (&heritage->files, unit);
}

void
heritage_deinit (struct heritage *heritage)
{
  map_deinit (&heritage->listings);
  map_deinit (&heritage->files);
}
