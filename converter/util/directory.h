/* What directories hold.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_DIRECTORY_H
#define AFDO_UTIL_DIRECTORY_H

#include <stdbool.h>
#include <sys/stat.h>

/* Return the paths of what DIRECTORY holds, sorted, as an stb array for
   ARRAY_FREE_ALL.  It is null if there is nothing, or nothing can be read.  */
char **directory_entries (const char *directory);

/* Call VISIT with DATA for ROOT and all below it, following no link.  It
   returns whether to enter a directory.  */
void directory_walk (const char *root,
                     bool (*visit) (void *data, const char *path,
                                    const struct stat *status),
                     void *data);

/* Whether the real PATH is the real DIRECTORY, or lies below it.  */
bool directory_holds (const char *directory, const char *path);

#endif
