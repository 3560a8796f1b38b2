/* How a probe is written into a line table.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_PROBE_H
#define AFDO_PROFILE_PROBE_H

#include <stdbool.h>
#include <stdint.h>

/* A probe is a statement marker whose line is the number of its block, in a
   made-up file that stands for its function.  GCC carries markers through
   every pass and through LTO, and they never change the code.  */
struct probed_function
{
  uint32_t line;     /* Where it is defined.  */
  uint32_t checksum; /* Of its control-flow graph; never 0.  */
};

/* Return the name of the file for FUNCTION.  The caller frees it.  */
char *probe_file_name (struct probed_function function);

/* Set *FUNCTION from PATH, if that is such a file.  */
bool probe_parse_file (const char *path, struct probed_function *function);

#endif
