/* Names for files that every shell and Make take as they stand.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_PLAIN_PATH_H
#define AFDO_UTIL_PLAIN_PATH_H

#include <stdbool.h>

/* Return PATH as an absolute path.  If it is a link, it stays one, since the
   user may later point it at a newer profile.  */
char *path_absolute (const char *path);

/* Whether PATH needs no quotes, on a command line or in a rule of Make.  */
bool path_is_plain (const char *path);

/* Return PATH as one word of the shell, or of GCC's "@FILE".  The caller frees
   it.  */
char *path_for_shell (const char *path);

/* Set *LINK to the plain path of a lasting symbolic link to the absolute path
   TARGET.  The same TARGET gives the same link.  */
struct error *plain_link_to (const char *target, char **link);

#endif
