/* The copy of the thread's memory, fetched as it is touched.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/pages.h"

#include "converter/record/lookahead/engine/channel.h"
#include "converter/record/lookahead/engine/cpu.h"
#include "converter/record/lookahead/engine/path-end.h"
#include "converter/record/lookahead/engine/hash.h"

#include <sys/param.h>

#define SLOT_BITS 10
#define N_SLOTS (1 << SLOT_BITS)
_Static_assert(N_SLOTS > MAX_PAGES, "a search ends at a free slot");

static struct exchange *shared;

/* A hash table of indices into the pages, plus 1.  */
static uint16_t slots[N_SLOTS];
static uint32_t n_indexed;

/* The page of the last instruction, and its copy or null.  */
static uint64_t code_page;
static const uint8_t *code_copy;

static inline uint16_t *
find_slot (uint64_t page)
{
  size_t i = hash_bits (page / COPY_PAGE_SIZE, SLOT_BITS);
  while (slots[i] && shared->pages[slots[i] - 1].address != page)
    i = (i + 1) % N_SLOTS;
  return &slots[i];
}

/* A page that we asked for may come twice, and we may have written to it.  */
static void
index_new_pages (void)
{
  uint32_t n_pages = __atomic_load_n (&shared->n_pages, __ATOMIC_ACQUIRE);
  while (n_indexed < n_pages)
    {
      uint16_t *slot = find_slot (shared->pages[n_indexed++].address);
      if (!*slot)
        *slot = n_indexed;
    }
}

void
pages_start (struct exchange *exchange)
{
  shared = exchange;
  code_copy = NULL;
  for (size_t i = 0; i < N_SLOTS; i++)
    slots[i] = 0;
  n_indexed = 0;
}

/* Return the index, plus 1, at which the recorder has put PAGE.  */
static uint16_t
fetch (uint64_t page)
{
  for (index_new_pages (); !*find_slot (page); index_new_pages ())
    {
      shared->wanted_page = page;
      cpu_before_system_call ();
      if (channel_ask (shared, MESSAGE_NEED_PAGE) != MESSAGE_PAGE_ADDED)
        end_path (END_STOPPED, 0, 0);
    }
  return *find_slot (page);
}

uint8_t *
pages_find (uint64_t address, int access)
{
  uint64_t offset = address % COPY_PAGE_SIZE;
  uint16_t number = *find_slot (address - offset);
  if (!number)
    number = fetch (address - offset);
  struct page_entry *page = &shared->pages[number - 1];
  if ((page->protection & access) != access)
    return NULL;
  page->used = true;
  return shared->contents[number - 1] + offset;
}

uint8_t *
pages_require (uint64_t address, int access)
{
  uint8_t *copy = pages_find (address, access);
  if (!copy)
    end_path (END_MEMORY, 0, 0);
  return copy;
}

const uint8_t *
pages_require_code (uint64_t address)
{
  uint64_t offset = address % COPY_PAGE_SIZE;
  if (!code_copy || code_page != address - offset)
    {
      code_page = address - offset;
      code_copy = pages_require (code_page, PROT_EXEC);
    }
  return code_copy + offset;
}

void
pages_read (uint64_t address, void *to, size_t size)
{
  for (size_t done = 0, part; done < size; done += part)
    {
      part = MIN (size - done, page_room (address + done));
      copy_bytes ((uint8_t *)to + done,
                  pages_require (address + done, PROT_READ), part);
    }
}

void
pages_write (uint64_t address, const void *from, size_t size)
{
  for (size_t done = 0, part; done < size; done += part)
    {
      part = MIN (size - done, page_room (address + done));
      copy_bytes (pages_require (address + done, PROT_WRITE),
                  (const uint8_t *)from + done, part);
    }
}
