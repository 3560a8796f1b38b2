/* Which file each address of each recorded process belongs to.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_ADDRESS_SPACE_H
#define AFDO_INPUT_ADDRESS_SPACE_H

#include "common/util/map.h"

#include <stdbool.h>
#include <stdint.h>

/* The process that perf gives the mappings of the kernel and its modules.  */
#define KERNEL_PID UINT32_MAX

/* The process that has every other's mappings, for samples that do not say
   whose they are.  */
#define ANY_PID (UINT32_MAX - 1)

/* The most mappings that one process may have, and all live ones together.  */
#define MAX_PROCESS_MAPPINGS (1 << 18)
#define MAX_MAPPINGS (1 << 22)

/* Samples can come after the end of their process, so the mappings of this
   many that have ended are kept.  */
#define REMEMBERED_EXITS 1024

struct mapping
{
  uint64_t start, size;
  uint64_t offset;          /* That of START in the file.  */
  struct mapped_file *file; /* Opaque here.  */
  bool anonymous;           /* Memory with no ELF file behind it.  */
  bool used;
};

struct process
{
  uint32_t pid;
  int64_t n_threads;        /* Started less ended, so -1 when none is left.  */
  struct mapping *mappings; /* An stb array, by address, with no overlap.  */
};

/* A zeroed one has no processes.  */
struct address_spaces
{
  struct map by_pid;
  struct process **processes; /* An stb array.  */
  size_t n_mappings;
  bool is_over_limit;
  struct process *exited[REMEMBERED_EXITS]; /* A ring.  */
  size_t n_exits;
};

/* Return process PID, adding it if need be.  Processes never move.  */
struct process *address_spaces_process (struct address_spaces *spaces,
                                        uint32_t pid);

/* Return process PID, or null.  */
struct process *address_spaces_find (const struct address_spaces *spaces,
                                     uint32_t pid);

/* Give process PID the mapping ADDED, in place of what that overlaps.  */
void address_spaces_map (struct address_spaces *spaces, uint32_t pid,
                         struct mapping added);

/* Start process CHILD with the mappings of PARENT, or a thread if those are
   the same.  */
void address_spaces_fork (struct address_spaces *spaces, uint32_t child,
                          uint32_t parent);

/* End a thread of PID.  */
void address_spaces_exit (struct address_spaces *spaces, uint32_t pid);

/* Remove the mappings of PID.  */
void address_spaces_clear (struct address_spaces *spaces, uint32_t pid);

void address_spaces_deinit (struct address_spaces *spaces);

/* Return the mapping of PROCESS that covers ADDRESS, or null.  */
struct mapping *process_mapping_at (const struct process *process,
                                    uint64_t address);

static inline bool
is_kernel_address (uint64_t address)
{
  return address >> 63;
}

/* No process has code from here on.  The mappings there are KERNEL_PID's, and
   hold for all.  */
#define FIRST_SHARED_ADDRESS (UINT64_C (1) << 62)

static inline bool
mapping_covers (const struct mapping *mapping, uint64_t address)
{
  return address - mapping->start < mapping->size;
}

#endif
