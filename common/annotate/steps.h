/* The steps of unit_count, in order, and what the dumps share with them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_STEPS_H
#define AFDO_ANNOTATE_STEPS_H

#include "common/annotate/measurements.h"
#include "common/annotate/unit.h"

/* Give each of the N FUNCTIONS of UNIT its matches.  */
void assign_instances (struct unit *unit, struct function_counts *functions,
                       size_t n);

/* Find the tests in those matches whose meaning has changed.  */
void verify_matches (struct catalog *catalog,
                     struct function_counts *functions, size_t n);

/* Whether some of FUNCTION's source could not be compared with the recorded
   one.  */
bool function_is_unverified (const struct function_counts *function);

/* Lead the flow in COUNTS, which was inferred from MATCH alone, anew through
   the changed tests of MATCH: as in TRUSTED, which holds the counts from other
   releases, or else as the compiler guesses.  Other branches keep their
   probabilities.  Return the share of the flow that no longer holds.  */
double reroute_flow (struct body_counts *counts, const struct match *match,
                     const struct body_counts *trusted, double hot_count);

/* Mix the compiler's guess into COUNTS, which were inferred from the stb array
   MATCHES, as far as those are stale, and keep code that none of them knows
   from falling below HOT_COUNT.  PER_SAMPLE is as for infer_counts.  */
void allow_for_edits (struct body_counts *counts, const struct match *matches,
                      double per_sample, double hot_count);

/* Give the loops of COUNTS the trips that the compiler knows them to have.  */
void bind_known_trips (struct body_counts *counts, double per_sample);

/* Scale up those of the N FUNCTIONS that a changed test now leads to more
   often than they were entered.  */
void warm_callees (struct function_counts *functions, size_t n);

/* Keep hot loops hot where the rare calls that lead to them got no sample.  */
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

extern const char *const function_status_names[];

#endif
