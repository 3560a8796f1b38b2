/* The memory of another process.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_MEMORY_H
#define AFDO_RECORD_LOOKAHEAD_MEMORY_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct region
{
  uint64_t start, end, offset;
  ino_t inode;
  int protection;
  bool is_shared;
  const char *name; /* A path, a word in brackets, or "".  */
  enum
  {
    REGION_UNTESTED,
    REGION_PLAIN,
    REGION_DEVICE
  } kind;
};

/* A zeroed one is empty.  */
struct memory
{
  pid_t pid, tid;         /* The main thread may have exited.  */
  struct region *regions; /* An stb array, in order.  */
  uint32_t code_hash;     /* Of those that can be executed.  */
  char *listing, *sizes;  /* The kernel's "maps" and "statm".  */
  int descriptor;         /* For the contents, or 0.  */
};

/* Read the regions of the process PID, through its thread TID.  */
bool memory_list (struct memory *memory, pid_t pid, pid_t tid);

/* Get ready to read the contents, and list the regions again if their size
   has changed.  That is much quicker than listing them.  */
bool memory_open (struct memory *memory, pid_t tid);
void memory_close (struct memory *memory);

/* Have the next memory_open list the regions again, whatever their size.  */
void memory_outdate (struct memory *memory);

/* Return the bytes that were in use when the regions were listed.  */
uint64_t memory_resident_size (const struct memory *memory);

/* Return the region that holds ADDRESS, or null.  */
struct region *memory_region_at (const struct memory *memory,
                                 uint64_t address);

/* Whether the SIZE bytes at ADDRESS lie in one region that allows ACCESS.  */
bool memory_allows (const struct memory *memory, uint64_t address, size_t size,
                    int access);

/* Whether ADDRESS lies in the code or the read-only data of a file.  */
bool memory_is_constant (const struct memory *memory, uint64_t address);

/* Copy SIZE bytes of one region from ADDRESS, and return its protection.
   Return 0 if that cannot be done, or might have effects.  */
int memory_read (struct memory *memory, uint64_t address, void *to,
                 size_t size);

/* Return a path by which we can reach REGION's file.  The caller frees it.  */
char *memory_region_path (const struct memory *memory,
                          const struct region *region);

void memory_deinit (struct memory *memory);

#endif
