/* The perf records that emulated processes send to "afdo record".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_RECORDS_H
#define AFDO_RECORD_RECORDS_H

#include <limits.h>
#include <linux/perf_event.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

/* Each datagram holds whole records, in at most this many bytes.  A process
   that is killed loses the datagram that it was filling.  */
#define DATAGRAM_SIZE 32768

/* Return the address of the socket in the open DIRECTORY, whose own name may
   be too long for an address.  */
static inline struct sockaddr_un
inbox_address (int directory)
{
  struct sockaddr_un address = { .sun_family = AF_UNIX };
  snprintf (address.sun_path, sizeof address.sun_path,
            "/proc/self/fd/%d/records", directory);
  return address;
}

/* Return when the file at PATH was last written, or 0 if there is none.  */
static inline uint64_t
modification_time (const char *path)
{
  struct stat status;
  if (stat (path, &status) != 0)
    return 0;
  return (uint64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
}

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
    /* As sent, MODIFIED stands where perf has the inode's generation.  */
    struct
    {
      uint64_t device, inode, modified;
    };
  };
  uint32_t protection, flags;
  char path[PATH_MAX];
};

#endif
