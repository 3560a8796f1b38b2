/* Hash tables from byte strings to pointers, on libiberty's htab.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/map.h"

#include "common/util/base.h"

#include <libiberty/hashtab.h>

struct entry
{
  const void *key;
  size_t size;
  hashval_t hash;
  void *value;
  char stored_key[];
};

static hashval_t
hash_entry (const void *entry)
{
  return ((const struct entry *)entry)->hash;
}

static int
entries_equal (const void *left, const void *right)
{
  const struct entry *a = left, *b = right;
  return a->size == b->size && memcmp (a->key, b->key, a->size) == 0;
}

void *
map_find (const struct map *map, const void *key, size_t size)
{
  if (!map->table)
    return NULL;
  struct entry wanted = { key, size, iterative_hash (key, size, 0), NULL };
  struct entry *entry = htab_find (map->table, &wanted);
  return entry ? entry->value : NULL;
}

static struct entry *
find_or_add (struct map *map, const void *key, size_t size)
{
  if (!map->table)
    map->table = htab_create (31, hash_entry, entries_equal, free);
  struct entry wanted = { key, size, iterative_hash (key, size, 0), NULL };
  void **slot = htab_find_slot (map->table, &wanted, INSERT);
  if (!*slot)
    {
      struct entry *entry = xmalloc (sizeof *entry + size);
      *entry = wanted;
      entry->key = memcpy (entry->stored_key, key, size);
      *slot = entry;
    }
  return *slot;
}

void **
map_slot (struct map *map, const void *key, size_t size)
{
  return &find_or_add (map, key, size)->value;
}

void *
map_find_string (const struct map *map, const char *text)
{
  return map_find (map, text, strlen (text));
}

void **
map_slot_string (struct map *map, const char *text)
{
  return map_slot (map, text, strlen (text));
}

void *
map_find_pointer (const struct map *map, const void *pointer)
{
  return map_find (map, &pointer, sizeof pointer);
}

void **
map_slot_pointer (struct map *map, const void *pointer)
{
  return map_slot (map, &pointer, sizeof pointer);
}

const char *
map_intern (struct map *map, const char *text)
{
  return text ? find_or_add (map, text, strlen (text) + 1)->stored_key : NULL;
}

void
map_deinit (struct map *map)
{
  if (map->table)
    htab_delete (map->table);
  map->table = NULL;
}

static int
release_value (void **entry, void *release)
{
  (*(void (**) (void *))release) (&((struct entry *)*entry)->value);
  return true;
}

void
map_deinit_with (struct map *map, void (*release) (void *place))
{
  if (map->table)
    htab_traverse_noresize (map->table, release_value, &release);
  map_deinit (map);
}
