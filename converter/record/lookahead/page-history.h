/* Which pages the last paths of a process used.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_PAGE_HISTORY_H
#define AFDO_RECORD_LOOKAHEAD_PAGE_HISTORY_H

/* Copying a page in advance costs far less than having the engine ask.  */

#include <stdbool.h>
#include <stdint.h>

struct page_use
{
  uint64_t address;
  uint16_t paths; /* A bit for each that used it, the latest lowest.  */
};

/* Add a path that used the stb array PAGES to the stb array *HISTORY.  */
void page_history_add (struct page_use **history, const uint64_t *pages);

static inline bool
page_is_likely (const struct page_use *use)
{
  return __builtin_popcount (use->paths) >= 2;
}

#endif
