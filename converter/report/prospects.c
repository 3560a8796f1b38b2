/* How much of what a profile can improve there is in the recorded code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/prospects.h"

#include "common/util/base.h"
#include "converter/binary/source-map.h"

#include <math.h>

/* The share of all executed instructions that the hot code has.  */
#define HOT_SHARE 0.99

/* Below these, in 1000 instructions or in KiB, there is little to gain.  They
   part the programs of the benchmark that gain from those that do not.  */
#define FEW_CALLS 4.0
#define FEW_INDIRECT_CALLS 1.0
#define FEW_JUMPS 35.0
#define SMALL_CODE 32.0

struct sized_block
{
  double executions;
  uint64_t instructions, bytes;
};

static double
executions_in (const struct execution *execution, const struct counts *counts)
{
  double sum = 0;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    sum += (double)counts->of[kind] * (double)execution->totals[kind].scale;
  return sum;
}

static void
add_block (struct prospects *prospects, const struct binary *binary,
           const struct machine_function *code,
           const struct machine_block *block, double executions)
{
  struct sized_block sized = { executions, block->n_instructions, 0 };
  for (uint32_t i = block->first; i <= block_last (block); i++)
    {
      const struct instruction *instruction = &code->instructions[i];
      sized.bytes += instruction->size;
      if (instruction->control == CONTROL_INDIRECT_CALL)
        prospects->indirect_calls += executions;
      else if (instruction->control == CONTROL_CALL
               && binary_symbol_at (binary, instruction->target))
        prospects->calls += executions;
    }
  prospects->instructions += executions * block->n_instructions;
  arrput (prospects->blocks, sized);
}

/* A forward jump is avoidable as far as it is taken more often than not.  */
static void
add_jumps (struct prospects *prospects, const struct execution *execution,
           const struct executed_function *function)
{
  const struct machine_function *code = &function->code;
  ARRAY_FOR_EACH (edge, code->edges)
    {
      enum control control = last_instruction (code, edge->src)->control;
      if (!edge->taken || control == CONTROL_INDIRECT_JUMP
          || (control == CONTROL_CONDITIONAL && edge->dest <= edge->src))
        continue;
      double taken
          = executions_in (execution, &function->edges[edge - code->edges]);
      double all = executions_in (execution, &function->blocks[edge->src]);
      prospects->avoidable_jumps += fmax (taken - (all - taken), 0);
    }
}

static void
add_predictions (struct prospects *prospects,
                 const struct execution *execution,
                 const struct executed_function *function)
{
  double scale = (double)execution->totals[EVIDENCE_BRANCH].scale;
  ARRAY_FOR_EACH (value, function->values)
    if (value->kind == VALUE_BRANCH)
      *(value->value ? &prospects->missed_branches
                     : &prospects->predicted_branches)
          += scale * (double)value->count;
}

void
prospects_add (struct prospects *prospects, struct binary *binary,
               const struct block_counts *counts)
{
  ARRAY_FOR_EACH (execution, counts->executions)
    ARRAY_FOR_EACH (function, execution->functions)
      {
        const struct machine_function *code = &function->code;
        if (!symbol_is_from_gcc (binary, code->symbol))
          continue;
        ARRAY_FOR_EACH (block, code->blocks)
          add_block (prospects, binary, code, block,
                     executions_in (execution,
                                    &function->blocks[block - code->blocks]));
        add_jumps (prospects, execution, function);
        add_predictions (prospects, execution, function);
      }
}

void
prospects_deinit (struct prospects *prospects)
{
  arrfree (prospects->blocks);
}

static int
compare_blocks (const void *left, const void *right)
{
  const struct sized_block *a = left, *b = right;
  return a->executions != b->executions
             ? COMPARE (b->executions, a->executions)
             : COMPARE (a->bytes, b->bytes);
}

static double
hot_kibibytes (const struct prospects *prospects)
{
  AUTO_ARRAY struct sized_block *blocks = NULL;
  ARRAY_FOR_EACH (block, prospects->blocks)
    arrput (blocks, *block);
  ARRAY_SORT (blocks, compare_blocks);
  double wanted = HOT_SHARE * prospects->instructions, bytes = 0;
  ARRAY_FOR_EACH (block, blocks)
    if (wanted > 0)
      {
        wanted -= block->executions * (double)block->instructions;
        bytes += (double)block->bytes;
      }
  return bytes / 1024;
}

struct measure
{
  const char *name;
  double value, threshold;
  const char *below, *above;
};

static void
add_measure (struct table *table, const struct measure *measure)
{
  table_add_cell (table, CELL_NUMBER, "%.1f", measure->value);
  table_add_cell (table, CELL_TEXT, "%s", measure->name);
  table_add_cell (table, CELL_TEXT, "%s",
                  measure->value < measure->threshold ? measure->below
                                                      : measure->above);
}

void
prospects_describe (const struct prospects *prospects, double outside,
                    struct table *table)
{
  if (prospects->instructions <= 0)
    return;
  double thousands = prospects->instructions / 1000;
  const struct measure chances[] = {
    { "calls in 1000 instructions", prospects->calls / thousands, FEW_CALLS,
      "few: inlining has little to save", "inlining can save some" },
    { "indirect calls in 1000", prospects->indirect_calls / thousands,
      FEW_INDIRECT_CALLS, "few: promotion has little to save",
      "promotion can make some direct" },
    { "avoidable jumps in 1000", prospects->avoidable_jumps / thousands,
      FEW_JUMPS, "few: the blocks are in a good order already",
      "a better order of blocks can save some" },
    { "KiB of code do 99% of the work", hot_kibibytes (prospects), SMALL_CODE,
      "small: it fits the instruction cache as it is",
      "setting cold code aside can spare the cache" },
  };
  TABLE_COLUMNS (table, "Value", "Measure", "Meaning");
  bool has_chance = false;
  for (size_t i = 0; i < ARRAY_SIZE (chances); i++)
    {
      add_measure (table, &chances[i]);
      has_chance |= chances[i].value >= chances[i].threshold;
    }
  if (prospects->predicted_branches > 0)
    add_measure (
        table,
        &(struct measure){
            "hard-to-predict branches in 1000",
            prospects->missed_branches / thousands,
            .above = "by a simple predictor; a profile cures few of them" });
  table_add_note (
      table, "%s",
      outside > 0.5
          ? "Expect little: most of the run is in code that is not rebuilt."
      : has_chance
          ? "The rebuilt code has work of the kinds that a profile saves."
          : "Expect little: the rebuilt code is small and tight, with few "
            "calls and jumps to save.");
}
