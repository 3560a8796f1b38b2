/* The instructions of a function, while its graph is being found.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_LISTING_H
#define AFDO_BINARY_MACHINE_LISTING_H

#include "converter/binary/machine/decoder.h"

/* The ways into and out of one instruction.  The arrays are stb arrays of
   instruction numbers.  */
struct links
{
  uint32_t *targets; /* Where it jumps to, in order.  */
  uint32_t *sources; /* What jumps to it.  */
  bool continues;    /* It can fall through to the next one.  */
  bool may_leave;    /* As in struct machine_block.  */
  bool padding;
};

/* The stb arrays have an element for each instruction of FUNCTION.  */
struct code_listing
{
  const struct binary *binary;
  struct machine_function *function;
  struct effect *effects;
  struct links *links;
};

/* Whether control can fall into instruction number INDEX.  */
static inline bool
listing_falls_into (const struct code_listing *listing, uint32_t index)
{
  return index > 0 && listing->links[index - 1].continues
         && !listing->links[index - 1].padding;
}

/* Record that instruction number FROM can jump to TO.  */
void listing_add_jump (struct code_listing *listing, uint32_t from,
                       uint32_t to);

/* Add the targets of the indirect jumps.  SEEN_TARGETS is an stb array of
   addresses where branches were seen to land.  */
void resolve_indirect_jumps (struct code_listing *listing,
                             const uint64_t *seen_targets);

/* Set the trips of the function's edges, once it has them all.  */
void find_counted_loops (const struct code_listing *listing);

#endif
