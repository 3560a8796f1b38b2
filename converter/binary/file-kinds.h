/* Saying what a file is, where it is no binary that we read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_FILE_KINDS_H
#define AFDO_BINARY_FILE_KINDS_H

#include "common/util/file-kind.h"

#define NAME_PROGRAM "name the program or library that was recorded"
#define NO_CODE "%s: no section holds code, as "

/* Return the error for PATH, open as DESCRIPTOR, which libelf refuses.  */
struct error *explain_not_elf (const char *path, int descriptor);

#endif
