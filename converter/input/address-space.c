/* Which file each address of each recorded process belongs to.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/address-space.h"

#include "common/util/base.h"

#include <sys/param.h>

#define HUGE_PAGE_SIZE ((uint64_t)2 << 20)

struct process *
address_spaces_process (struct address_spaces *spaces, uint32_t pid)
{
  void **slot = map_slot (&spaces->by_pid, &pid, sizeof pid);
  if (!*slot)
    {
      struct process *process = XCNEW (struct process);
      process->pid = pid;
      arrput (spaces->processes, process);
      *slot = process;
    }
  return *slot;
}

struct process *
address_spaces_find (const struct address_spaces *spaces, uint32_t pid)
{
  return map_find (&spaces->by_pid, &pid, sizeof pid);
}

static uint64_t
end_of (const struct mapping *mapping)
{
  return mapping->start + mapping->size;
}

/* Return the index of the first of MAPPINGS that ends after ADDRESS.  */
static size_t
first_ending_after (const struct mapping *mappings, uint64_t address)
{
  return PARTITION_POINT (i, arrlenu (mappings),
                          end_of (&mappings[i]) <= address);
}

struct mapping *
process_mapping_at (const struct process *process, uint64_t address)
{
  size_t i = first_ending_after (process->mappings, address);
  return (i < arrlenu (process->mappings)
                  && mapping_covers (&process->mappings[i], address)
              ? &process->mappings[i]
              : NULL);
}

/* Return what WHOLE would map from START to END.  */
static struct mapping
part_of (const struct mapping *whole, uint64_t start, uint64_t end)
{
  struct mapping part = *whole;
  part.offset += start - whole->start;
  part.start = start;
  part.size = end - start;
  return part;
}

static bool
is_file (const struct mapping *mapping)
{
  return mapping && !mapping->anonymous;
}

static bool
may_be_huge_pages (const struct mapping *mapping)
{
  return (mapping && mapping->anonymous
          && (mapping->start | mapping->size) % HUGE_PAGE_SIZE == 0);
}

/* Code that a program moves onto huge pages looks anonymous.  Return ADDED, or
   the mapping of a file that it is evidence of.  */
static struct mapping
undo_huge_pages (const struct process *process, const struct mapping *added)
{
  uint64_t end = end_of (added);
  size_t i = first_ending_after (process->mappings, added->start);
  const struct mapping *under
      = (i < arrlenu (process->mappings) && process->mappings[i].start < end
             ? &process->mappings[i]
             : NULL);
  if (may_be_huge_pages (added) && is_file (under))
    return part_of (under, added->start, end);

  /* If perf came after the move, it saw only the ends of the file's mapping,
     on either side of the huge pages.  */
  const struct mapping *below = process_mapping_at (process, added->start - 1);
  if (may_be_huge_pages (added) && is_file (below))
    return part_of (below, added->start, end);
  if (is_file (added) && may_be_huge_pages (below)
      && end_of (below) == added->start && added->offset >= below->size)
    return part_of (added, below->start, end);
  return *added;
}

/* Put ADDED among *MAPPINGS, keeping only the ends of what it overlaps.  */
static void
overlay (struct mapping **mappings, const struct mapping *added)
{
  const struct mapping *old = *mappings;
  size_t first = first_ending_after (old, added->start);
  size_t after = first_ending_after (old, end_of (added));
  size_t length = arrlenu (old), n_pieces = 0;

  struct mapping pieces[3];
  if (first < length && old[first].start < added->start)
    pieces[n_pieces++] = part_of (&old[first], old[first].start, added->start);
  pieces[n_pieces++] = *added;
  if (after < length && old[after].start < end_of (added))
    {
      pieces[n_pieces++]
          = part_of (&old[after], end_of (added), end_of (&old[after]));
      after++;
    }

  size_t n_later = length - after;
  arrsetlen (*mappings, first + n_pieces + n_later);
  memmove (*mappings + first + n_pieces, *mappings + after,
           n_later * sizeof *pieces);
  memcpy (*mappings + first, pieces, n_pieces * sizeof *pieces);
}

/* Count the mappings of PROCESS, which had OLD_COUNT.  */
static void
recount (struct address_spaces *spaces, const struct process *process,
         size_t old_count)
{
  size_t count = arrlenu (process->mappings);
  spaces->n_mappings += count - old_count;
  spaces->is_over_limit
      |= count > MAX_PROCESS_MAPPINGS || spaces->n_mappings > MAX_MAPPINGS;
}

void
address_spaces_map (struct address_spaces *spaces, uint32_t pid,
                    struct mapping added)
{
  added.size = MIN (added.size, UINT64_MAX - added.start);
  if (added.size == 0)
    return;
  struct process *process = address_spaces_process (spaces, pid);
  added = undo_huge_pages (process, &added);
  size_t old_count = arrlenu (process->mappings);
  overlay (&process->mappings, &added);
  recount (spaces, process, old_count);
}

void
address_spaces_fork (struct address_spaces *spaces, uint32_t child,
                     uint32_t parent)
{
  struct process *original = address_spaces_process (spaces, parent);
  original->n_threads += child == parent;
  if (child == parent || child == KERNEL_PID)
    return;
  address_spaces_clear (spaces, child);
  struct process *copy = address_spaces_process (spaces, child);
  copy->n_threads = 0;
  ARRAY_FOR_EACH (mapping, original->mappings)
    arrput (copy->mappings, *mapping);
  recount (spaces, copy, 0);
}

void
address_spaces_exit (struct address_spaces *spaces, uint32_t pid)
{
  struct process *process = address_spaces_find (spaces, pid);
  if (!process || pid == KERNEL_PID || --process->n_threads >= 0)
    return;
  struct process **oldest
      = &spaces->exited[spaces->n_exits++ % REMEMBERED_EXITS];
  /* Its pid may have been used again since.  */
  if (*oldest && (*oldest)->n_threads < 0)
    address_spaces_clear (spaces, (*oldest)->pid);
  *oldest = process;
}

void
address_spaces_clear (struct address_spaces *spaces, uint32_t pid)
{
  struct process *process = address_spaces_process (spaces, pid);
  spaces->n_mappings -= arrlenu (process->mappings);
  arrfree (process->mappings);
}

void
address_spaces_deinit (struct address_spaces *spaces)
{
  ARRAY_FOR_EACH (process, spaces->processes)
    {
      arrfree ((*process)->mappings);
      free (*process);
    }
  arrfree (spaces->processes);
  map_deinit (&spaces->by_pid);
}
