/* A priority queue of numbers, as a binary heap.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/heap.h"

#include "common/util/base.h"

struct heap_entry
{
  long key;
  uint32_t item;
};

static bool
precedes (struct heap_entry a, struct heap_entry b)
{
  return a.key != b.key ? a.key < b.key : a.item < b.item;
}

void
heap_insert (struct heap *heap, long key, uint32_t item)
{
  struct heap_entry added = { key, item };
  size_t i = arraddnindex (heap->entries, 1);
  for (; i > 0 && precedes (added, heap->entries[(i - 1) / 2]);
       i = (i - 1) / 2)
    heap->entries[i] = heap->entries[(i - 1) / 2];
  heap->entries[i] = added;
}

bool
heap_extract_min (struct heap *heap, uint32_t *item)
{
  struct heap_entry *entries = heap->entries;
  if (arrlenu (entries) == 0)
    return false;
  *item = entries[0].item;
  struct heap_entry moved = arrpop (entries);
  size_t n = arrlenu (entries), i = 0;
  for (size_t child; (child = 2 * i + 1) < n; i = child)
    {
      if (child + 1 < n && precedes (entries[child + 1], entries[child]))
        child++;
      if (!precedes (entries[child], moved))
        break;
      entries[i] = entries[child];
    }
  entries[i] = moved;
  return true;
}

void
heap_deinit (struct heap *heap)
{
  arrfree (heap->entries);
}
