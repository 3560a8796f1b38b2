/* What a profile says about one translation unit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_UNIT_H
#define AFDO_ANNOTATE_UNIT_H

#include "common/annotate/body-counts.h"
#include "common/unit/catalog.h"

/* Counts are real executions, as far as the profile knows them.  A unit starts
   zeroed, with an initialized catalog.  */
struct unit
{
  struct catalog catalog;
  bool favors_size; /* Code that got few samples is more likely cold.  */
  /* These are stb arrays.  */
  const struct declaration **definitions;
  struct assignment **assignments;
};

void unit_deinit (struct unit *unit);

/* About the count that one sample gives.  */
double count_per_sample (const struct unit *unit);

/* Note that the unit has FUNCTION's code, which may yet be inlined away.  */
void unit_note_definition (struct unit *unit,
                           const struct declaration *function);

/* Whether FUNCTION got any sample, out of line or inlined.  */
bool unit_has_samples (struct unit *unit, const struct declaration *function);

/* Whether the profile can improve FUNCTION.  Where size matters, it is enough
   that the recorded binary had it.  */
bool unit_has_use_for (struct unit *unit, const struct declaration *function);

/* How often FUNCTION was entered out of line.  */
double unit_entries (struct unit *unit, const struct declaration *function);

/* One callee of a call statement.  */
struct call_count
{
  uint32_t statement;
  struct identity callee;
  double count;
  double total;    /* Of the statement, with all its callees.  */
  double unproven; /* The part of COUNT that is only guessed.  */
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
  struct body_counts flow; /* Zeroed unless it was matched.  */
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

/* Print how FUNCTION was matched and what was inferred.  */
void dump_function_counts (const struct function_counts *function,
                           bool details, FILE *stream);

/* Print the counted graphs of the N FUNCTIONS for Graphviz.  */
void dump_graphs (const struct function_counts *functions, size_t n,
                  FILE *stream);

struct weight total_weight (const struct function_counts *functions, size_t n);

/* Likewise, less the functions that got the profile of one in another file and
   fit it badly.  Each program of a project may define its own of a name.  */
struct weight
weight_without_namesakes (const struct function_counts *functions, size_t n);

/* Return a summary of the N FUNCTIONS of UNIT, the file PATH.  */
struct json_t *unit_summary (struct unit *unit,
                             const struct function_counts *functions, size_t n,
                             const char *path, const char *profile);

#endif
