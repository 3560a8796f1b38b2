/* All that a report knows of each function of the source.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_FUNCTION_INDEX_H
#define AFDO_REPORT_FUNCTION_INDEX_H

#include "converter/report/block-counts.h"
#include "converter/report/decisions.h"
#include "converter/report/heat.h"
#include "converter/report/ranking.h"
#include "converter/report/time-use.h"

/* All arrays here are stb arrays, and all counts are real executions.  */

/* The calls of one callee from one line, over all copies of the caller.  */
struct known_call
{
  const struct known_function *caller, *callee;
  uint32_t line; /* In today's source; 0 if unknown.  */
  bool was_inlined;
  uint64_t count, of_all; /* Calls of CALLEE, and of every target there.  */
  size_t order;
  bool is_guessed;
};

/* Machine code that is the function, or a clone or part of it.  */
struct known_code
{
  struct binary *binary;
  const struct block_counts *counts;
  const struct symbol *symbol;
};

/* Functions are told apart by their names and the base names of units.  */
struct known_function
{
  const char *name, *unit;
  const char *source; /* Null if unknown.  */
  uint32_t line;      /* As in struct known_call.  */
  size_t number;      /* Its place in the index.  */

  /* Out of line, with what is inlined in it.  */
  uint64_t weight, entries;
  double time;
  const struct time_part *foreign; /* Where it is, if it is not rebuilt.  */

  struct known_call **callers, **callees; /* The most frequent first.  */
  const struct decision **decisions;      /* About it, and calls of it.  */
  struct known_code *code;
};

struct function_index
{
  struct known_function **functions; /* By falling time, then weight.  */
  struct known_call **calls;         /* The most frequent first.  */
  struct map by_key, by_name, by_site;
};

/* List the functions of RANKING, with their lines as HEAT has them.  */
void function_index_init (struct function_index *index,
                          const struct ranking *ranking,
                          const struct heat *heat,
                          const struct time_use *time);
void function_index_deinit (struct function_index *index);

void function_index_add_decisions (struct function_index *index,
                                   const struct decision *decisions);
void function_index_add_code (struct function_index *index,
                              struct binary *binary,
                              const struct block_counts *counts);

/* Return the function NAME, if there is only one or SOURCE tells which. SOURCE
   may be null.  */
const struct known_function *
function_index_find (const struct function_index *index, const char *name,
                     const char *source);

/* Return an stb array of the functions that a user can mean by NAME.  */
const struct known_function **
function_index_select (const struct function_index *index, const char *name);

#endif
