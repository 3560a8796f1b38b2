/* What the files behind unit.h share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_UNIT_PRIVATE_H
#define AFDO_ANNOTATE_UNIT_PRIVATE_H

#include "common/annotate/match.h"
#include "common/annotate/unit.h"
#include "common/annotate/verify.h"

struct unit
{
  struct catalog catalog;
  struct verifier verifier;
  bool favors_size;
  /* These are stb arrays.  */
  struct declaration **declarations;
  const struct declaration **definitions;
  struct grant **grants;
};

/* Give each of the N FUNCTIONS of UNIT its matches.  */
void allot_profile (struct unit *unit, struct function_counts *functions,
                    size_t n);

/* Return the index of the busiest block of FUNCTION, which has counts.  */
uint32_t find_busiest_block (const struct function_counts *function);

/* Whether some of FUNCTION's source could not be compared with the recorded
   one.  */
bool function_is_unverified (const struct function_counts *function);

/* Scale up those of the N FUNCTIONS that a changed test now leads to more
   often than they were entered.  */
void warm_callees (struct function_counts *functions, size_t n);

/* See unit-entries.c.  */
void raise_rare_entries (struct unit *unit, struct function_counts *functions,
                         size_t n, bool sees_other_units);

/* Add to CALLS the PORTION of the targets that MATCH has for the indirect
   calls of its body, and that the body does not call directly there.  */
void add_indirect_calls (struct call_counts *calls, const struct match *match,
                         double portion);

/* Put CALLS in order, once all have been added.  */
void finish_calls (struct call_counts *calls);

/* Set the weight and status of FUNCTION from its matches.  */
void weigh_function (struct function_counts *function);

/* Add to LINES those at which the body of MATCH has code.  */
void find_lines (struct map *lines, const struct match *match);

/* Return what became of the weight of the instance of the frame LEADER, less
   the calls that are inlined in it.  */
struct weight weigh_points (const struct match *match, uint32_t leader,
                            const struct map *lines);

/* Whether an edit has removed the call that is INLINED in that instance.  */
bool call_is_gone (const struct match *match, uint32_t leader,
                   const struct map *lines, const struct instance *inlined);

/* Add the PORTION of WEIGHT to SUM.  */
void weight_add (struct weight *sum, struct weight weight, double portion);

extern const char *const function_status_names[];

#endif
