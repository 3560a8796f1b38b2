/* Telling whether a file has changed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/file-state.h"

#include "common/util/base.h"

#include <limits.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

/* A larger file is known by its time of change.  */
#define MAX_DIGESTED_BYTES (256 << 20)

#define CLOCK_POLL_US 1000

uint64_t
digest_bytes (uint64_t digest, const void *bytes, unsigned size)
{
  return ((uint64_t)adler32 (digest >> 32, bytes, size) << 32
          | crc32 ((uint32_t)digest, bytes, size));
}

static char *
content_signature (const char *path)
{
  FILE *file = fopen (path, "re");
  if (!file)
    return NULL;
  uint64_t digest = 0;
  char buffer[BUFSIZ];
  for (size_t size; (size = fread (buffer, 1, sizeof buffer, file)) > 0;)
    digest = digest_bytes (digest, buffer, size);
  fclose (file);
  return xasprintf ("%016" PRIx64, digest);
}

char *
file_signature (const char *path)
{
  char target[PATH_MAX];
  ssize_t length = readlink (path, target, sizeof target);
  if (length > 0)
    return xasprintf ("link %016" PRIx64, digest_bytes (0, target, length));
  struct stat status;
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;
  /* The files of /proc have no size, and some have no end.  */
  if (status.st_size == 0)
    return xstrdup ("empty");
  return (status.st_size > MAX_DIGESTED_BYTES
              ? xasprintf ("changed %" PRId64, file_change_time (path))
              : content_signature (path));
}

bool
files_are_alike (const char *first, const char *second)
{
  AUTO_FREE char *one = content_signature (first);
  AUTO_FREE char *other = content_signature (second);
  return one && other && strcmp (one, other) == 0;
}

static int64_t
nanoseconds (struct timespec time)
{
  return time.tv_sec * INT64_C (1000000000) + time.tv_nsec;
}

int64_t
file_change_time (const char *path)
{
  struct stat status;
  return lstat (path, &status) == 0 ? nanoseconds (status.st_ctim) : -1;
}

int64_t
file_modification_time (const char *path)
{
  struct stat status;
  return lstat (path, &status) == 0 ? nanoseconds (status.st_mtim) : -1;
}

static int64_t
clock_time (clockid_t clock)
{
  struct timespec now;
  clock_gettime (clock, &now);
  return nanoseconds (now);
}

int64_t
next_file_time (void)
{
  int64_t now = clock_time (CLOCK_REALTIME);
  while (clock_time (CLOCK_REALTIME_COARSE) <= now)
    usleep (CLOCK_POLL_US);
  return clock_time (CLOCK_REALTIME_COARSE);
}
