/* Finding other programs and our own parts, and asking programs questions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_PROGRAMS_H
#define AFDO_UTIL_PROGRAMS_H

/* The caller frees the strings that these return.  */

/* Return the file that the shell would run for NAME, or null.  */
char *program_find (const char *name);

/* Return the path of PART of this installation, such as "bin/afdo".  */
char *program_own_part (const char *part);

/* Run the null-terminated ARGV, and return what it wrote to its standard
   output and error, less the white space at the end.  Set *STATUS to its exit
   status as the shell would give it.  ENVP is null for our environment.  */
char *program_capture (const char *const *argv, char *const *envp,
                       int *status);

/* Run ARGV, and return the last line of its standard output, or null if it
   fails.  A wrapper around the program may have said other things.  */
char *program_answer (const char *const *argv);

#endif
