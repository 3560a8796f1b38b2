/* Which pages the last paths of a process used.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/page-history.h"

#include "common/util/base.h"

static struct page_use *
find_or_add (struct page_use **history, uint64_t address)
{
  size_t n = arrlenu (*history);
  size_t i = PARTITION_POINT (k, n, (*history)[k].address < address);
  if (i == n || (*history)[i].address != address)
    arrins (*history, i, ((struct page_use){ .address = address }));
  return &(*history)[i];
}

void
page_history_add (struct page_use **history, const uint64_t *pages)
{
  struct page_use *recent = NULL;
  ARRAY_FOR_EACH (use, *history)
    if ((use->paths <<= 1) != 0)
      arrput (recent, *use);
  ARRAY_FOR_EACH (page, pages)
    find_or_add (&recent, *page)->paths |= 1;
  arrfree (*history);
  *history = recent;
}
