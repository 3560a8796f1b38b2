/* What a subcommand provides, and what all of them share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_COMMAND_H
#define AFDO_UTIL_COMMAND_H

#define EXIT_BAD_INPUT 1
#define EXIT_BAD_USAGE 2

/* Each file cmd/NAME.c defines a "const struct command NAME_command".  */
struct command
{
  const char *name;
  /* One line for "afdo --help".  Null for a command that stands in for an
     older tool, and is run through a link of that name.  */
  const char *summary;
  /* Return the exit status.  ARGV[0] is the name to use in messages.  */
  int (*run) (int argc, char **argv);
};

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
