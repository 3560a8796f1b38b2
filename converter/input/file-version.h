/* Telling whether the file that a process mapped is still at its path.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_FILE_VERSION_H
#define AFDO_INPUT_FILE_VERSION_H

#include <stdbool.h>
#include <stdint.h>

/* What the kernel says of a mapped file when it gives no build id.  INODE and
   GENERATION are 0 if unknown.  */
struct file_version
{
  uint64_t device, inode, generation;
};

/* Return whether A and B are known to be two files of one device.  */
bool file_versions_differ (const struct file_version *a,
                           const struct file_version *b);

/* When a recording's own file was written, in nanoseconds of real time; all 0
   if that is unknown.  */
struct recording_span
{
  int64_t created, finished;
  int64_t boot; /* Of this machine.  perf's times count from there.  */
};

struct recording_span recording_span_of (const char *path);

enum file_change
{
  CHANGE_NONE_KNOWN,
  CHANGE_WHILE_RECORDED,
  CHANGE_AFTER_RECORDING
};

/* Return what has become of PATH since the file of VERSION was mapped from
   there, at perf's TIME.  Little is known once a recording has been copied,
   or is on another machine.  */
enum file_change file_change_since (const char *path,
                                    const struct file_version *version,
                                    uint64_t time,
                                    const struct recording_span *span);

#endif
