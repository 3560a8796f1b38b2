/* Which pages the last paths of a process used.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_PAGE_HISTORY_H
#define AFDO_RECORD_LOOKAHEAD_PAGE_HISTORY_H

/* Copying a page in advance costs far less than having the engine ask.  */

#include <stdint.h>

#define PAGE_HISTORY_LENGTH 16

struct page_use
{
  uint64_t address;
  uint16_t paths; /* A bit for each that used it, the latest lowest.  */
};

/* Add a path that used the stb array PAGES to the stb array *HISTORY.  */
void page_history_add (struct page_use **history, const uint64_t *pages);

static inline int
page_n_uses (const struct page_use *use)
{
  return __builtin_popcount (use->paths);
}

#endif
