/* The functions of an execution while it is being worked out.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_FUNCTION_TABLE_H
#define AFDO_ESTIMATE_FUNCTION_TABLE_H

#include "common/profile/profile.h"
#include "converter/binary/machine/machine.h"
#include "converter/input/recording.h"

/* All arrays here but PLAIN_SAMPLES are stb arrays.  */

/* A call, or a jump to the start of a function.  Every direct one is listed,
   sampled or not, and each known target of an indirect one.  */
struct executed_call
{
  uint32_t instruction;
  const struct symbol *callee;
  struct counts counts;
  /* What the callee did when called from here, if that is known apart.  */
  const struct executed_function *context;
  enum instance_kind context_kind;
};

/* An instruction was seen COUNT times with a class of value.  */
struct executed_value
{
  uint32_t instruction;
  enum value_kind kind;
  uint64_t value, count;
  uint64_t runs; /* Of the instruction, in all contexts; not 0.  */
};

struct executed_function
{
  struct machine_function code;
  struct counts entry;
  struct counts *blocks; /* One for each of CODE's blocks.  */
  struct counts *edges;  /* One for each of CODE's edges.  */
  struct executed_call *calls;
  struct executed_value *values; /* Those of all contexts.  */
  double *plain_samples;         /* One for each instruction, or null.  */
  uint64_t samples;              /* Plain samples and ranges in it.  */
  uint64_t first_run; /* 1 + the rank of its first sample; 0 without one.  */
};

struct loss
{
  enum drop_reason reason;
  enum evidence evidence;
  const struct symbol *symbol; /* Null if there is none.  */
  uint64_t count;
};

void executed_function_deinit (struct executed_function *function);

/* Functions are decoded when first asked for, and never move.  */
struct function_table
{
  struct binary *binary;
  struct function_table_entry *entries; /* One for each symbol of BINARY.  */
  /* An stb array, in the order of decoding.  */
  struct executed_function **functions;
  struct loss *losses;
};

/* An instruction of a function.  */
struct site
{
  struct executed_function *function;
  uint32_t instruction;
};

static inline const struct instruction *
site_instruction (struct site site)
{
  return &site.function->code.instructions[site.instruction];
}

static inline bool
site_starts_function (struct site site)
{
  return site_instruction (site)->address
         == site.function->code.symbol->address;
}

/* Whether control can get from FIRST to LAST without a taken branch.  */
bool sites_run_straight (struct site first, struct site last);

/* BRANCHES is the tally of branches, whose targets start blocks.  */
void function_table_init (struct function_table *table, struct binary *binary,
                          const struct tally_entry *branches);
void function_table_deinit (struct function_table *table);

/* Return the function that SYMBOL is, or is the cold part of.  */
struct executed_function *function_table_get (struct function_table *table,
                                              const struct symbol *symbol);

/* Let FUNCTION, which TABLE does not own, stand for its symbol.  */
void function_table_borrow (struct function_table *table,
                            struct executed_function *function);

/* Set *SITE to the instruction at the file offset OFFSET, if there is one.  */
bool function_table_find (struct function_table *table, uint64_t offset,
                          struct site *site);

/* Like function_table_find for the start of SAMPLES, but count them as lost if
   there is no instruction.  */
bool function_table_locate (struct function_table *table,
                            const struct tally_entry *samples,
                            enum evidence evidence, struct site *site);

/* Record that SAMPLES fell on instructions of FUNCTION.  */
void executed_function_credit (struct executed_function *function,
                               const struct tally_entry *samples);

/* Record that COUNT samples in SYMBOL, which may be null, went unused.  */
void function_table_drop (struct function_table *table,
                          const struct symbol *symbol, enum drop_reason reason,
                          enum evidence evidence, uint64_t count);

/* Return the call of CALLEE by instruction number INSTRUCTION of CALLER, and
   first add it if it is missing.  Its siblings may move.  */
struct executed_call *executed_call_to (struct executed_function *caller,
                                        uint32_t instruction,
                                        const struct symbol *callee);

#endif
