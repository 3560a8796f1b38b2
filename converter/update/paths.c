/* Spelling the paths of a profile so that they hold in every checkout.  The
   plugin goes by their tails, so the directory that they share can go.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/update/paths.h"

#include "common/util/base.h"

struct path_list
{
  const char **paths; /* An stb array, of distinct ones.  */
  struct map seen;
};

static void
path_list_deinit (struct path_list *list)
{
  arrfree (list->paths);
  map_deinit (&list->seen);
}

static void
add_path (struct path_list *list, const char *path)
{
  void **seen = path ? map_slot_pointer (&list->seen, path) : NULL;
  if (seen && !*seen)
    {
      *seen = list;
      arrput (list->paths, path);
    }
}

static void
add_paths (struct path_list *list, struct instance *const *instances)
{
  ARRAY_FOR_EACH (instance, instances)
    {
      add_path (list, (*instance)->id.unit);
      add_path (list, (*instance)->id.source);
      ARRAY_FOR_EACH (point, (*instance)->points)
        ARRAY_FOR_EACH (target, point->targets)
          add_path (list, target->unit);
      add_paths (list, (*instance)->inlined);
    }
}

void
path_speller_keep (struct path_speller *speller, const struct profile *profile)
{
  SCOPED (path_list) list = { 0 };
  add_paths (&list, profile->functions);
  ARRAY_FOR_EACH (path, list.paths)
    if (**path != '/')
      *map_slot_string (&speller->kept, *path) = speller;
}

/* If PATH is a header of the system's or the compiler's, return it as it is
   included.  Otherwise return null.  */
static const char *
system_header (const char *path)
{
  static const char directory[] = "/include/";
  const char *include = strstr (path, directory);
  if (!include
      || !(starts_with (path, "/usr/include/")
           || starts_with (path, "/usr/local/include/")
           || strstr (path, "/include/c++/") || strstr (path, "/lib/gcc/")))
    return NULL;
  return include + strlen (directory);
}

/* Trees are told apart by their top directories.  */
static void **
root_slot (struct map *roots, const char *path)
{
  return map_slot (roots, path, strcspn (path + 1, "/") + 1);
}

/* Cut the directory *ROOT, which may be null, down to one that holds PATH.  */
static void
widen_root (char **root, const char *path)
{
  if (!*root)
    *root = xstrdup (path);
  size_t length = 0;
  for (size_t i = 0; (*root)[i] && (*root)[i] == path[i]; i++)
    if (path[i] == '/')
      length = i + 1;
  (*root)[length] = '\0';
}

/* Return the longest tail of PATH that is kept, or null.  */
static const char *
kept_tail (const struct path_speller *speller, const char *path)
{
  while ((path = strchr (path, '/')))
    if (map_find_string (&speller->kept, ++path))
      return path;
  return NULL;
}

static bool
is_in_tree (const char *path)
{
  return *path == '/' && !system_header (path);
}

/* Return the directory that most of PATHS with kept spellings are relative to,
   or null.  It stays the root, whatever files come and go.  The caller frees
   it.  */
static char *
find_kept_root (const struct path_speller *speller, const char *const *paths)
{
  SCOPED (map) votes = { 0 };
  uintptr_t most = 0;
  char *root = NULL;
  ARRAY_FOR_EACH (path, paths)
    {
      const char *tail
          = is_in_tree (*path) ? kept_tail (speller, *path) : NULL;
      if (tail
          && ++*(uintptr_t *)map_slot (&votes, *path, tail - *path) > most)
        {
          most++;
          free (root);
          root = xstrndup (*path, tail - *path);
        }
    }
  return root;
}

void
path_speller_choose (struct path_speller *speller,
                     const struct profile *profile)
{
  SCOPED (path_list) list = { 0 };
  struct map roots = { 0 };
  add_paths (&list, profile->functions);
  ARRAY_FOR_EACH (path, list.paths)
    if (is_in_tree (*path))
      widen_root ((char **)root_slot (&roots, *path), *path);
  AUTO_FREE char *kept_root = find_kept_root (speller, list.paths);

  map_deinit (&speller->spellings);
  ARRAY_FOR_EACH (path, list.paths)
    {
      const char *tail = system_header (*path);
      if (is_in_tree (*path))
        tail = *path
               + strlen (kept_root && starts_with (*path, kept_root)
                             ? kept_root
                             : *root_slot (&roots, *path));
      *map_slot_string (&speller->spellings, *path)
          = (void *)(tail && *tail ? tail : *path);
    }
  map_deinit_with (&roots, free_pointer_at);
}

const char *
path_speller_find (const struct path_speller *speller, const char *path)
{
  return path ? map_find_string (&speller->spellings, path) : NULL;
}

void
path_speller_deinit (struct path_speller *speller)
{
  map_deinit (&speller->kept);
  map_deinit (&speller->spellings);
}
