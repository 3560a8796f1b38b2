/* How emulated processes send their records to "afdo record".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_PROTOCOL_H
#define AFDO_RECORD_EMULATE_PROTOCOL_H

#include "converter/record/records.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

/* Each datagram holds whole records, in at most this many bytes.  A process
   that is killed loses the datagram that it was filling.  */
#define DATAGRAM_SIZE 32768

/* What only an emulated machine sends.  These are not written to the file.  */
enum
{
  RECORD_CODE_PAGE = 0x10000,
  RECORD_TOTALS
};

#define CODE_PAGE_SIZE 4096

/* A page of the kernel's code that is about to run.  */
struct code_page_record
{
  struct perf_event_header header;
  uint64_t address;
  unsigned char bytes[CODE_PAGE_SIZE];
};

/* All that the kernel did.  */
struct totals_record
{
  struct perf_event_header header;
  uint64_t instructions, taken_branches;
};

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

#endif
