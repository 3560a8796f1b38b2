/* A priority queue of numbers.  Not every system has libiberty's fibheap.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_HEAP_H
#define AFDO_UTIL_HEAP_H

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is empty.  */
struct heap
{
  struct heap_entry *entries; /* An stb array.  */
};

void heap_insert (struct heap *heap, long key, uint32_t item);

/* Move to *ITEM the least of those with the least key, if there is any.  */
bool heap_extract_min (struct heap *heap, uint32_t *item);

void heap_deinit (struct heap *heap);

#endif
