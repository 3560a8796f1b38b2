/* Spelling the paths of a profile so that they hold in every checkout.  The
   plugin goes by their tails, so the directory that they share can go.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/update/paths.h"

#include "common/util/base.h"

/* The paths in one checkout, or in one other directory such as a library's. */
struct source_tree
{
  const char **paths; /* An stb array.  */
};

/* Call VISIT with DATA for each path in INSTANCES, null or not.  */
static void
visit_paths (struct instance *const *instances,
             void (*visit) (void *data, const char *path), void *data)
{
  ARRAY_FOR_EACH (instance, instances)
    {
      visit (data, (*instance)->id.unit);
      visit (data, (*instance)->id.source);
      ARRAY_FOR_EACH (point, (*instance)->points)
        ARRAY_FOR_EACH (target, point->targets)
          visit (data, target->unit);
      visit_paths ((*instance)->inlined, visit, data);
    }
}

static void
keep_path (void *kept, const char *path)
{
  if (path && *path != '/')
    *map_slot_string (kept, path) = kept;
}

void
path_speller_keep (struct path_speller *speller, const struct profile *profile)
{
  visit_paths (profile->functions, keep_path, &speller->kept);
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

/* Sorts the paths of one profile into trees, by their top directories.  */
struct tree_builder
{
  struct path_speller *speller;
  struct map by_top;
};

static void
put_in_tree (struct path_speller *speller, struct source_tree *tree,
             const char *path)
{
  arrput (tree->paths, map_intern (&speller->tree_of, path));
  *map_slot_string (&speller->tree_of, path) = tree;
}

static void
add_path (void *data, const char *path)
{
  if (!path || *path != '/' || system_header (path))
    return;
  struct tree_builder *builder = data;
  struct path_speller *speller = builder->speller;
  void **tree = map_slot (&builder->by_top, path, strcspn (path + 1, "/") + 1);
  if (!*tree)
    {
      *tree = XCNEW (struct source_tree);
      arrput (speller->trees, *tree);
    }
  struct source_tree *known = map_find_string (&speller->tree_of, path);
  if (!known)
    put_in_tree (speller, *tree, path);
  else if (known != *tree)
    {
      /* Programs that share a file are of one checkout.  */
      ARRAY_FOR_EACH (other, known->paths)
        put_in_tree (speller, *tree, *other);
      arrfree (known->paths);
    }
}

void
path_speller_add (struct path_speller *speller, const struct profile *profile)
{
  struct tree_builder builder = { .speller = speller };
  visit_paths (profile->functions, add_path, &builder);
  map_deinit (&builder.by_top);
}

/* Return the length of the directory that holds both FIRST and SECOND.  */
static size_t
common_directory (const char *first, const char *second)
{
  size_t length = 0;
  for (size_t i = 0; first[i] && first[i] == second[i]; i++)
    if (first[i] == '/')
      length = i + 1;
  return length;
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
      const char *tail = kept_tail (speller, *path);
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

static int
compare_paths (const void *left, const void *right)
{
  return strcmp (*(const char *const *)left, *(const char *const *)right);
}

static void
spell_tree (struct path_speller *speller, const char **paths)
{
  ARRAY_SORT (paths, compare_paths);
  size_t common = common_directory (paths[0], arrlast (paths));
  AUTO_FREE char *root = find_kept_root (speller, paths);
  ARRAY_FOR_EACH (path, paths)
    {
      const char *tail
          = *path
            + (root && starts_with (*path, root) ? strlen (root) : common);
      *map_slot_string (&speller->spellings, *path) = (void *)tail;
    }
}

void
path_speller_choose (struct path_speller *speller)
{
  ARRAY_FOR_EACH (tree, speller->trees)
    if ((*tree)->paths)
      spell_tree (speller, (*tree)->paths);
}

const char *
path_speller_find (const struct path_speller *speller, const char *path)
{
  if (!path)
    return NULL;
  const char *tail = map_find_string (&speller->spellings, path);
  if (!tail)
    tail = system_header (path);
  return tail && *tail ? tail : path;
}

void
path_speller_deinit (struct path_speller *speller)
{
  ARRAY_FOR_EACH (tree, speller->trees)
    arrfree ((*tree)->paths);
  ARRAY_FREE_ALL (speller->trees);
  map_deinit (&speller->kept);
  map_deinit (&speller->tree_of);
  map_deinit (&speller->spellings);
}
