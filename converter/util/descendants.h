/* The processes below a given one.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_DESCENDANTS_H
#define AFDO_UTIL_DESCENDANTS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct descendant
{
  pid_t pid, parent;
  bool is_runnable;
  uint64_t ticks; /* Of processor time, with the children it waited for.  */
  uint64_t child_ticks; /* The part of those children.  */
};

/* Return those of ANCESTOR as an stb array, parents before their children.  */
struct descendant *descendants_of (pid_t ancestor);

/* Return the processor time so far of ANCESTOR and all below it, living or
   waited for.  */
double descendants_seconds (pid_t ancestor);

/* Send the signal NUMBER to those of ANCESTOR, apart from SPARED.  Return how
   many it could be sent to.  */
unsigned descendants_signal (pid_t ancestor, int number, pid_t spared);

#endif
