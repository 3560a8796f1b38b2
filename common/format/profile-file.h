/* Profiles as files, in every form.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_PROFILE_FILE_H
#define AFDO_FORMAT_PROFILE_FILE_H

#include "common/profile/histogram.h"

#include <stdio.h>

/* Read the whole of PATH ("-" is standard input) into the empty PROFILE.  It
   may be a gcov file, with or without our section, or the text form.  */
struct error *profile_read (const char *path, struct profile *profile);

/* Likewise, and set *VERSION to its gcov version, or to 0 for text.  */
struct error *profile_read_with_version (const char *path,
                                         struct profile *profile,
                                         unsigned *version);

/* Like profile_read, but give what a stock GCC would be given: the standard
   part of a gcov file, with its names as they are spelled there.  */
struct error *profile_read_standard (const char *path,
                                     struct profile *profile);

/* Write the sorted PROFILE to STREAM: the gcov sections that suit the stock
   GCC of major version GCC_MAJOR, then our own.  The caller checks STREAM.  */
void profile_write_gcov (const struct profile *profile, unsigned gcc_major,
                         FILE *stream);

/* Likewise in the text form.  */
void profile_write_text (const struct profile *profile, FILE *stream);

/* Likewise in the compact form.  PROFILE has one kind of evidence, and no
   calling context that was not chosen.  */
void profile_write_compact (const struct profile *profile, FILE *stream);

/* A profile that is read only as far as one compilation needs it.  */
struct profile_reader
{
  struct profile profile; /* The totals, and the functions loaded so far.  */
  struct profile_summary summary;
  struct profile_index *index; /* Null if the file had to be read whole.  */
};

struct error *profile_reader_init (struct profile_reader *reader,
                                   const char *path);

/* Append to READER's profile each function whose name has the lookup key KEY.
   No function is loaded twice, and others may come with them: a file that had
   to be read whole is all there from the start.  */
struct error *profile_reader_load (struct profile_reader *reader,
                                   const char *key);

/* Likewise append each function that holds a sampled, inlined instance of
   KEY.  */
struct error *profile_reader_load_holders (struct profile_reader *reader,
                                           const char *key);

/* Likewise append each sampled function that was defined in a file with the
   base name of PATH.  A function that has been renamed is among them.  */
struct error *profile_reader_load_file (struct profile_reader *reader,
                                        const char *path);

void profile_reader_deinit (struct profile_reader *reader);

#endif
