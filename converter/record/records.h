/* The perf records that we make ourselves.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_RECORDS_H
#define AFDO_RECORD_RECORDS_H

#include <limits.h>
#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#define BRANCH_DEPTH 32

/* A call chain follows if it was asked for, and then the branch stack.  */
struct sample_record
{
  struct perf_event_header header;
  uint64_t ip;
  uint32_t pid, tid;
  uint64_t period;
};

#define SAMPLE_RECORD_FIELDS                                                  \
  (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_PERIOD                      \
   | PERF_SAMPLE_BRANCH_STACK)

struct comm_record
{
  struct perf_event_header header;
  uint32_t pid, tid;
  char name[16];
};

/* PERF_RECORD_MMAP2.  The record ends soon after the end of PATH.  */
struct mapping_record
{
  struct perf_event_header header;
  uint32_t pid, tid;
  uint64_t start, size, offset;
  union
  {
    struct
    {
      uint8_t build_id_size, reserved[3], build_id[20];
    };
    /* From QEMU, MODIFIED stands where perf has the inode's generation.  */
    struct
    {
      uint64_t device, inode, modified;
    };
  };
  uint32_t protection, flags;
  char path[PATH_MAX];
};

/* Set the path of MAPPING, and so its size.  */
static inline void
mapping_set_path (struct mapping_record *mapping, const char *path)
{
  size_t length = MIN (strlen (path), sizeof mapping->path - 1);
  memcpy (mapping->path, path, length);
  mapping->path[length] = '\0';
  mapping->header.size
      = offsetof (struct mapping_record, path) + (length + 8) / 8 * 8;
}

#endif
