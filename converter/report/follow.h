/* Where the functions of a profile are in today's source.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_FOLLOW_H
#define AFDO_REPORT_FOLLOW_H

#include "common/source/tokens.h"

/* Return the file to read for the recorded PATH, or null.  Ever shorter tails
   of PATH are tried in each of the stb array DIRECTORIES, and then PATH
   itself.  The caller frees the result.  */
char *locate_source (const char *path, const char *const *directories);

/* Only DIRECTORIES must be set at first.  */
struct follower
{
  const char *const *directories;
  struct map by_path;
  struct source_text **texts; /* An stb array.  */
};

void follower_deinit (struct follower *follower);

/* Return the line where INSTANCE, which has a source, is defined now; 0 if its
   lines have changed.  Without its file, that is the recorded line.  */
uint32_t follow_instance (struct follower *follower,
                          const struct instance *instance);

#endif
