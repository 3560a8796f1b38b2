/* GCC's limits on what inlining may add, which replay shares with its inliner.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_GROWTH_H
#define AFDO_PLUGIN_GROWTH_H

/* Sizes are in the inliner's instructions.  */
int function_size (cgraph_node *node);
int64_t unit_size ();

/* Return the size to which GCC's inliner would let each grow from now.  */
int64_t function_size_limit (cgraph_node *node);
int64_t unit_size_limit ();

/* Likewise for a function that has SIZE.  */
int64_t grown_function_size (cgraph_node *node, int64_t size);

/* GCC's inliner measures growth from the sizes that it finds, and so would
   allow it again on top of replay.  This holds it to an earlier LIMIT.  Call
   it outside push_cfun.  */
void keep_function_within (cgraph_node *node, int64_t limit);

/* Note that replay in the function DECL added GROWTH to its unit.  */
void note_replayed_growth (tree decl, int growth);

/* Leave GCC's inliner a part of the usual growth of the unit, or at the link
   of the program, less what replay took.  Hot code needs the rest.  */
void keep_unit_within_budget ();

#endif
