/* The messages and the exit status of the running command.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_COMMAND_H
#define AFDO_UTIL_COMMAND_H

#define EXIT_BAD_INPUT 1
#define EXIT_BAD_USAGE 2

struct error;

/* Print ERR if there is one, free it, and return the exit status for it.  */
int command_finish (struct error *err);

/* Print one line on standard error, after the command's name.  It is made
   printable, so it may hold names from any input.  */
void command_note (const char *format, ...)
    __attribute__ ((format (printf, 1, 2)));

/* Likewise print each of the stb array WARNINGS, as a warning.  */
void command_warn_of_all (const char *const *warnings);

#endif
