/* The functions of an execution while it is being worked out.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_FUNCTION_TABLE_H
#define AFDO_ESTIMATE_FUNCTION_TABLE_H

#include "converter/estimate/execution.h"

/* Functions are decoded when first asked for, and never move.  */
struct roster
{
  struct binary *binary;
  struct roster_entry *entries; /* One for each symbol of BINARY.  */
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
void roster_init (struct roster *roster, struct binary *binary,
                  const struct tally_entry *branches);
void roster_deinit (struct roster *roster);

/* Return the function that SYMBOL is, or is the cold part of.  */
struct executed_function *roster_function (struct roster *roster,
                                           const struct symbol *symbol);

/* Set *SITE to the instruction at the file offset OFFSET, if there is one.  */
bool roster_find (struct roster *roster, uint64_t offset, struct site *site);

/* Like roster_find for the start of SAMPLES, but count them as lost if there
   is no instruction.  */
bool roster_locate (struct roster *roster, const struct tally_entry *samples,
                    enum evidence evidence, struct site *site);

/* Record that SAMPLES fell on instructions of FUNCTION.  */
void executed_function_credit (struct executed_function *function,
                               const struct tally_entry *samples);

/* Record that COUNT samples in SYMBOL, which may be null, went unused.  */
void roster_lose (struct roster *roster, const struct symbol *symbol,
                  enum drop_reason reason, enum evidence evidence,
                  uint64_t count);

/* Move the losses, and the functions that ran with their clones, to
   EXECUTION.  */
void roster_finish (struct roster *roster, struct execution *execution);

/* Return the call of CALLEE by instruction number INSTRUCTION of CALLER, and
   first add it if it is missing.  Its siblings may move.  */
struct executed_call *executed_call_to (struct executed_function *caller,
                                        uint32_t instruction,
                                        const struct symbol *callee);

#endif
