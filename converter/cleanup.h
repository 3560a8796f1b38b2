/* Remove temporary files even if a signal ends the program.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CLEANUP_H
#define AFDO_CLEANUP_H

/* Remove the file or the tree at PATH on exit or on a fatal signal.  The
   string must last until cleanup_forget is given the same pointer.  */
void cleanup_remember (const char *path);
void cleanup_forget (const char *path);

#endif
