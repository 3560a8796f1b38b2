/* The machine code of a function, with counts beside it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_MACHINE_CODE_H
#define AFDO_REPORT_MACHINE_CODE_H

#include "converter/report/function-index.h"

#define MACHINE_CODE_HEADING                                                  \
  "  Executions   Time  Address  Instruction and source"

/* A line of the listing, which owns its text.  */
struct code_line
{
  uint64_t executions;
  char *text;
};

struct machine_code
{
  struct code_line *lines; /* An stb array.  */
};

/* List the code of FUNCTION.  Long stretches that never ran are left out.  */
void machine_code_init (struct machine_code *listing,
                        const struct known_function *function,
                        const struct time_use *time);
void machine_code_deinit (struct machine_code *listing);

#endif
