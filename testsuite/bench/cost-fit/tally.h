/* Tallies: the busiest functions of programs as text, with no need for
   binaries. SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_TALLY_H
#define AFDO_TALLY_H

#include "testsuite/bench/cost-fit/program.h"

/* Print the tally of PROGRAM.  It has these lines, and comments after "#":

     program NAME PRECISE
     function ENTRY_BLOCK ENTRIES
     block FLAGS EXECUTIONS KIND:SAMPLES...
     edge DEST TAKEN TRIPS EXECUTIONS

   An edge leads from the latest block.  A KIND packs what matters of an
   instruction, in hexadecimal.  Executions are those in the branch records. */
void print_tally (const struct program *program);

/* Append the programs of the tally in the file PATH to the stb array
 *PROGRAMS.  */
struct error *read_tally (const char *path, struct program **programs);

#endif
