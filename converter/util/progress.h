/* A line on the terminal that shows how far a long run has come.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_PROGRESS_H
#define AFDO_UTIL_PROGRESS_H

#include <stdint.h>

/* Show that DONE bytes of NAME have been read, out of SIZE unless that is 0.
   Nothing is shown in a short run, or if standard error is no terminal.  */
void progress_reading (const char *name, uint64_t done, uint64_t size);

/* Likewise, show that the binary NAME is being worked on.  */
void progress_converting (const char *name);

/* Likewise, show the short TEXT.  */
void progress_show (const char *text);

/* Remove the line, so that messages can follow.  */
void progress_clear (void);

#endif
