/* Telling whether a file has changed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_FILE_STATE_H
#define AFDO_BUILD_OPTIMIZE_FILE_STATE_H

#include <stdbool.h>
#include <stdint.h>

/* Return a short text that changes with the contents of the file PATH, or with
   the target of that symbolic link.  Return null for anything else.  */
char *file_signature (const char *path);

/* Whether two files have the same bytes, as far as a digest tells.  */
bool files_are_alike (const char *first, const char *second);

/* Return a digest of SIZE BYTES, going on from DIGEST, which is at first 0. */
uint64_t digest_bytes (uint64_t digest, const void *bytes, unsigned size);

/* Times are in nanoseconds.  */

/* Return when anything about PATH last changed, or -1 if it does not exist. */
int64_t file_change_time (const char *path);

/* Likewise for its time of modification, which a copy keeps.  */
int64_t file_modification_time (const char *path);

/* Wait for the coarse clock that stamps files, and return a time that is after
   the stamps of all changes so far, and not after those to come.  */
int64_t next_file_time (void);

#endif
