/* Hash tables from byte strings to pointers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_MAP_H
#define AFDO_UTIL_MAP_H

#include <stddef.h>

/* A zeroed map is empty.  It owns copies of its keys, but not its values.
   There is no traversal, so hash order cannot reach the output.  */
struct map
{
  struct htab *table;
};

/* Return the value under the SIZE bytes at KEY, or null.  */
void *map_find (const struct map *map, const void *key, size_t size);

/* Return the place of that value, adding a null one if there is none.  The
   place stays valid until MAP is released.  */
void **map_slot (struct map *map, const void *key, size_t size);

/* Likewise, with the characters of TEXT as the key.  */
void *map_find_string (const struct map *map, const char *text);
void **map_slot_string (struct map *map, const char *text);

/* Likewise, with POINTER itself as the key.  */
void *map_find_pointer (const struct map *map, const void *pointer);
void **map_slot_pointer (struct map *map, const void *pointer);

/* Return MAP's own copy of the string TEXT, adding it as a key if need be.
   Equal strings give equal pointers; null gives null.  */
const char *map_intern (struct map *map, const char *text);

void map_deinit (struct map *map);

/* Likewise, after calling RELEASE on the place of each value.  */
void map_deinit_with (struct map *map, void (*release) (void *place));

#endif
