/* What a profile says about one translation unit.  This is all that the
   compiler's side sees.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_UNIT_H
#define AFDO_ANNOTATE_UNIT_H

#include "common/unit/body.h"

#include <stdio.h>

/* Counts are real executions, as far as the profile knows them.  */
struct unit;

/* Open PROFILE for the compilation of the file PATH, by the GCC of major
   version COMPILER.  */
struct error *unit_open (const char *profile, const char *path,
                         uint32_t compiler, struct unit **result);
void unit_close (struct unit *unit);

/* The profile is read piecemeal.  Return the first error so far, which stays
   UNIT's, or null.  */
const struct error *unit_error (const struct unit *unit);

/* The largest count in the whole program, and the sum of all.  */
double unit_max_count (const struct unit *unit);
double unit_total_count (const struct unit *unit);

bool unit_has_probes (const struct unit *unit);

/* About the count that one sample gives.  */
double unit_grain (const struct unit *unit);

/* Return a new declaration, which lives as long as UNIT.  SYMBOL is null if
   the function has no assembler name.  */
const struct declaration *unit_declare (struct unit *unit, const char *symbol,
                                        const char *plain_name, bool is_local,
                                        const char *source, uint32_t line);

/* Note that the unit has FUNCTION's code, which may yet be inlined away.  */
void unit_note_definition (struct unit *unit,
                           const struct declaration *function);

/* Whether FUNCTION got any sample, out of line or inlined.  */
bool unit_has_samples (struct unit *unit, const struct declaration *function);

/* Whether the profile can improve FUNCTION.  Where size matters, it is enough
   that the recorded binary had it.  */
bool unit_has_use_for (struct unit *unit, const struct declaration *function);

/* Take the profile's positions and names as they are, whatever has
   changed.  */
void unit_forgo_recovery (struct unit *unit);

/* Give code that got few samples less benefit of the doubt.  */
void unit_favor_size (struct unit *unit);

/* Whether a function of the unit's file got a sample, under any name of
   either.  */
bool unit_file_has_samples (struct unit *unit);

/* Whether the profile can have FUNCTION only under another name.  */
bool unit_is_newcomer (struct unit *unit, const struct declaration *function);

/* Give the newcomers with the N BODIES the profiles of like functions that are
   gone.  Each function of the unit must have been declared.  */
void unit_find_renames (struct unit *unit, const struct body *bodies,
                        size_t n);

/* How often FUNCTION was entered out of line.  */
double unit_entries (struct unit *unit, const struct declaration *function);

/* One callee of a call statement.  */
struct call_count
{
  uint32_t statement;
  struct identity callee;
  double count;
  double total; /* Of the statement, with all its callees.  */
};

struct call_counts
{
  size_t n;
  struct call_count *items; /* By statement, then hottest first.  */
};

void call_counts_deinit (struct call_counts *calls);

/* Set *CALLS to the calls of BODY that the profiled binary had inlined.  */
void unit_inlined_calls (struct unit *unit, const struct body *body,
                         struct call_counts *calls);

/* Whether FUNCTION is the callee of CALL.  */
bool unit_is_callee (struct unit *unit, const struct call_count *call,
                     const struct declaration *function);

/* Return a nonzero 31-bit number for ID, the same in every unit.  */
uint32_t function_number (const struct identity *id);

enum function_status
{
  FUNCTION_UNKNOWN,
  FUNCTION_UNSAMPLED, /* It existed, and got no sample.  */
  FUNCTION_REWRITTEN, /* Its profile no longer fits.  */
  FUNCTION_MATCHED,
  FUNCTION_STALE,  /* Matched, though it or an inlined call was edited.  */
  FUNCTION_RENAMED /* Matched with the profile of another name or file.  */
};

/* Executions of the profile's code, by what became of them.  */
struct weight
{
  double exact, recovered, lost;
};

struct function_counts
{
  const struct body *body;
  enum function_status status;
  /* For each block and edge, if matched.  MEASURED is the most trusted count
     that a block had to itself, or -1.  */
  double *blocks, *edges, *measured;
  struct call_counts indirect_calls;
  uint64_t first_run; /* Lower ran earlier; 0 if unknown.  */
  struct weight weight;
  struct match *matches; /* One for each instance that gave counts.  */
};

/* Fill the N FUNCTIONS, of which only the bodies are set.  They are all the
   functions of the unit.  Counts below HOT_COUNT are cold.  With LTO, the
   compiler SEES_OTHER_UNITS.  */
void unit_count (struct unit *unit, struct function_counts *functions,
                 size_t n, double hot_count, bool sees_other_units);
void function_counts_deinit (struct function_counts *function);

/* Return the largest count of FUNCTION's blocks; 0 if it has no counts.  */
double busiest_block (const struct function_counts *function);

/* Print how FUNCTION was matched and what was inferred.  */
void dump_function_counts (const struct function_counts *function,
                           bool details, FILE *stream);

/* Print the counted graphs of the N FUNCTIONS for Graphviz.  */
void dump_graphs (const struct function_counts *functions, size_t n,
                  FILE *stream);

struct weight total_weight (const struct function_counts *functions, size_t n);

/* Print a summary of the N FUNCTIONS of UNIT, the file PATH, in JSON.  */
void dump_summary (struct unit *unit, const struct function_counts *functions,
                   size_t n, const char *path, const char *profile,
                   FILE *stream);

#endif
