/* Looking ahead without a limit.  This takes the place of all of the engine
   but its processor, and like that may use only general registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/emulator/follow.h"

#include "converter/record/lookahead/cpu.h"
#include "converter/record/lookahead/engine/cpu.h"
#include "converter/record/lookahead/engine/hash.h"
#include "converter/record/lookahead/engine/pages.h"
#include "converter/record/lookahead/engine/path-end.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#define SLOT_BITS 18
#define N_SLOTS (1 << SLOT_BITS)
#define STACK_LIMIT (8 << 20)
#define BATCH 2048

static int memory_descriptor, output_descriptor;
static uint64_t stack_start, current;

static struct page_slot
{
  uint64_t page;
  uint8_t *copy;
} slots[N_SLOTS];
static _Alignas(COPY_PAGE_SIZE) uint8_t copies[N_SLOTS / 2][COPY_PAGE_SIZE];
static size_t n_copies;

static struct followed_step batch[BATCH];
static size_t n_batched;

static void
put_step (struct followed_step step)
{
  batch[n_batched++] = step;
  if (n_batched < BATCH && !step.end)
    return;
  cpu_before_system_call ();
  if (write (output_descriptor, batch, n_batched * sizeof step) < 0)
    _exit (EXIT_FAILURE);
  n_batched = 0;
}

void
end_path (enum path_end end, uint32_t number __attribute__ ((unused)),
          uint64_t address __attribute__ ((unused)))
{
  put_step ((struct followed_step){ .from = current, .end = end });
  _exit (EXIT_SUCCESS);
}

static uint8_t *
copy_page (uint64_t page)
{
  if (n_copies == N_SLOTS / 2)
    abort ();
  cpu_before_system_call ();
  /* A stack grows by pages of zeros, and the most that XSAVE may use can reach
     past its other end.  */
  if (pread (memory_descriptor, copies[n_copies], COPY_PAGE_SIZE, page) < 0
      && stack_start + COPY_PAGE_SIZE - page > STACK_LIMIT)
    return NULL;
  return copies[n_copies++];
}

uint8_t *
pages_find (uint64_t address, int access __attribute__ ((unused)))
{
  uint64_t page = address - address % COPY_PAGE_SIZE;
  size_t i = hash_bits (page / COPY_PAGE_SIZE, SLOT_BITS);
  while (slots[i].copy && slots[i].page != page)
    i = (i + 1) % N_SLOTS;
  if (!slots[i].copy)
    slots[i] = (struct page_slot){ page, copy_page (page) };
  return slots[i].copy ? slots[i].copy + address % COPY_PAGE_SIZE : NULL;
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
  return pages_require (address, PROT_EXEC);
}

void
pages_read (uint64_t address, void *to, size_t size)
{
  size_t part = MIN (size, page_room (address));
  copy_bytes (to, pages_require (address, PROT_READ), part);
  if (part < size)
    pages_read (address + part, (uint8_t *)to + part, size - part);
}

void
pages_write (uint64_t address, const void *from, size_t size)
{
  size_t part = MIN (size, page_room (address));
  copy_bytes (pages_require (address, PROT_WRITE), from, part);
  if (part < size)
    pages_write (address + part, (const uint8_t *)from + part, size - part);
}

void
follow_to_end (const struct cpu_registers *registers, int memory, int output)
{
  memory_descriptor = memory;
  output_descriptor = output;
  stack_start = cpu_stack_pointer (registers);
  if (!cpu_init ())
    abort ();
  for (current = cpu_load (registers);;)
    {
      struct cpu_step step = { .address = current };
      cpu_step (&step);
      if (step.taken)
        put_step ((struct followed_step){ current, step.next, step.kind,
                                          step.length, END_NONE });
      current = step.next;
    }
}
