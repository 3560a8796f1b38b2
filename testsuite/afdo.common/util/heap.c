/* The priority queue.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/heap.h"
#include "common/util/base.h"
#include "testsuite/support/check.h"

TEST (items_leave_by_key_and_then_by_number)
{
  SCOPED (heap) heap = { 0 };
  for (uint32_t i = 0; i < 1000; i++)
    {
      uint32_t item = i * 389 % 1000;
      heap_insert (&heap, (long)(item / 10) - 50, item);
    }
  uint32_t item;
  for (uint32_t i = 0; i < 1000; i++)
    {
      CHECK (heap_extract_min (&heap, &item));
      CHECK_EQ (item, i);
    }
  CHECK (!heap_extract_min (&heap, &item));
}
