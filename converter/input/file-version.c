/* Telling whether the file that a process mapped is still at its path.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/file-version.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#define SECOND INT64_C (1000000000)

/* How far perf's clock and those of files may be apart.  */
#define CLOCK_TOLERANCE (SECOND / 20)

bool
file_versions_differ (const struct file_version *a,
                      const struct file_version *b)
{
  return (a->device == b->device && a->inode && b->inode
          && (a->inode != b->inode
              || (a->generation && b->generation
                  && a->generation != b->generation)));
}

static int64_t
nanoseconds (struct statx_timestamp time)
{
  return (uint64_t)time.tv_sec * SECOND + time.tv_nsec;
}

static int64_t
read_clock (clockid_t clock)
{
  struct timespec now;
  clock_gettime (clock, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

static bool
stat_file (const char *path, struct statx *status)
{
  return (statx (AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, status)
              == 0
          && S_ISREG (status->stx_mode));
}

struct recording_span
recording_span_of (const char *path)
{
  struct statx status;
  if (!stat_file (path, &status) || !(status.stx_mask & STATX_BTIME))
    return (struct recording_span){ 0 };
  return (struct recording_span){ nanoseconds (status.stx_btime),
                                  nanoseconds (status.stx_mtime),
                                  read_clock (CLOCK_REALTIME)
                                      - read_clock (CLOCK_MONOTONIC_RAW) };
}

/* A linker makes its output anew, and often gets the same inode again.  Only
   the generation tells the two files apart.  */
static uint32_t
generation_of (const char *path)
{
  long generation = 0;
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return 0;
  int status = ioctl (fd, FS_IOC_GETVERSION, &generation);
  close (fd);
  return status == 0 ? generation : 0;
}

/* Return the real time that perf's TIME stands for, or 0 unless SPAN shows
   that the recording was made since this machine started.  */
static int64_t
real_time (uint64_t time, const struct recording_span *span)
{
  int64_t real = (uint64_t)span->boot + time;
  return (time && real > span->created - CLOCK_TOLERANCE
                  && real < span->finished + CLOCK_TOLERANCE
              ? real
              : 0);
}

enum file_change
file_change_since (const char *path, const struct file_version *version,
                   uint64_t time, const struct recording_span *span)
{
  struct statx status;
  if (!version->inode || span->created >= span->finished
      || !stat_file (path, &status))
    return CHANGE_NONE_KNOWN;
  int64_t changed = nanoseconds (status.stx_ctime);
  struct file_version present
      = { makedev (status.stx_dev_major, status.stx_dev_minor), status.stx_ino,
          changed > span->created ? generation_of (path) : 0 };
  int64_t mapped = real_time (time, span);
  if (file_versions_differ (version, &present))
    {
      if (changed > span->created && changed < span->finished)
        return CHANGE_WHILE_RECORDED;
      return mapped ? CHANGE_AFTER_RECORDING : CHANGE_NONE_KNOWN;
    }

  /* It may have been overwritten.  Or it is another file after all, since
     overlayfs and Btrfs show another device to us than to perf.  */
  if (present.inode == version->inode)
    changed = nanoseconds (status.stx_mtime);
  if (!mapped || changed <= mapped + CLOCK_TOLERANCE
      || nanoseconds (status.stx_ctime) <= mapped + CLOCK_TOLERANCE)
    return CHANGE_NONE_KNOWN;
  return (changed < span->finished ? CHANGE_WHILE_RECORDED
                                   : CHANGE_AFTER_RECORDING);
}
