/* What plain samples are assumed to say about the code that they hit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/model.h"

#include "common/util/base.h"
#include "common/util/params.h"

/* testsuite/bench/cost-fit measures and fits this table.  */
const struct timer_model default_timer_model = {
  .costs = {
    [COST_MOVE] = { 0.17, 4.8, 0.6 },
    [COST_INTEGER] = { 0.3, 2.6, 0.3 },
    [COST_CONDITION] = { 0.8, 0.88, 0.078 },
    [COST_LOAD] = { 2, 2.8, 0.8 },
    [COST_STORE] = { 0.22, 1.2, 0.5 },
    [COST_PUSH] = { 0.35, 1.3, 0.2 },
    [COST_POP] = { 0.45, 1.3, 0.4 },
    [COST_FLOAT] = { 0.6, 2.6, 0.6 },
    [COST_SLOW] = { 5, 3.2, 1 },
    [COST_RETURN] = { 0.8, 1.6, 0.4 },
    [COST_CALL] = { 1.8, 2.6, 0.7 },
    [COST_JUMP] = { 0.4, 10, 0.5 },
    [COST_INDIRECT_JUMP] = { 0.35, 0.8, 0.3 },
    [COST_NOT_TAKEN] = { 0.4, 2.2, 0.4 },
    [COST_TAKEN] = { 0.5, 1.2, 0.4 },
  },
  .fetch = { 0.05, 0.1, 0.3 },
  .misprediction = { 0.8, 0.3, 1 },
  .recovery = { 1, 0.3, 1 },
  .call_recovery = { 3, 0.3, 2 },
  .indirection = { 1, 0.1, 0.3 },
  .guesses = {
    [EDGE_FALL_THROUGH] = 0.4,
    [EDGE_SHORT] = 0.3,
    [EDGE_FORWARD] = 0.13,
    [EDGE_BACKWARD] = 0.2,
    [EDGE_LOOP_EXIT] = 0.5,
    [EDGE_CASE] = 0.05,
    [EDGE_UNLIKELY] = 0.008,
  },
  .raw_guess = 0.45,
  .predicted_guess = 4,
  .correlation = 0.062,
  .waiting_odds = 8,
};

struct timer_model
uniform_timer_model (void)
{
  struct timer_model model = default_timer_model;
  for (int i = 0; i < N_COST_CLASSES; i++)
    model.costs[i] = (struct cost){ CYCLES_PER_INSTRUCTION, 0.02, 0.02 };
  model.fetch = model.recovery = (struct cost){ 0 };
  model.correlation = 0;
  return model;
}

enum cost_class
cost_class_of (const struct instruction *instruction,
               const struct instruction *end)
{
  switch (instruction->operation)
    {
    case OPERATION_CONTROL:
      return instruction_is_call (instruction) ? COST_RETURN : COST_JUMP;
    case OPERATION_SLOW:
    case OPERATION_DIVIDE:
      return COST_SLOW;
    case OPERATION_STACK:
      return instruction->stores ? COST_PUSH : COST_POP;
    default:
      break;
    }
  if (instruction->loads)
    return COST_LOAD;
  if (instruction->stores)
    return COST_STORE;
  switch (instruction->operation)
    {
    case OPERATION_NOP:
    case OPERATION_MOVE:
      return COST_MOVE;
    case OPERATION_MULTIPLY:
    case OPERATION_FLOAT:
    case OPERATION_VECTOR:
      return COST_FLOAT;
    default:
      return precedes_conditional (instruction, end) ? COST_CONDITION
                                                     : COST_INTEGER;
    }
}

enum cost_class
cost_class_of_edge (const struct machine_function *code,
                    const struct machine_edge *edge)
{
  const struct instruction *last = last_instruction (code, edge->src);
  if (ends_in_fused_jump (code, edge->src) && last[-1].loads)
    return COST_LOAD;
  if (last->control == CONTROL_CONDITIONAL)
    return edge->taken ? COST_TAKEN : COST_NOT_TAKEN;
  return last->control == CONTROL_INDIRECT_JUMP
             ? COST_INDIRECT_JUMP
             : cost_class_of (last, last + 1);
}

double
sample_density (const struct machine_block *block, const double *samples)
{
  double density = 0;
  for (uint32_t i = block->first; samples && i <= block_last (block); i++)
    density += samples[i] / block->n_instructions;
  return density;
}

bool
ends_in_fused_jump (const struct machine_function *code, uint32_t block)
{
  const struct instruction *last = last_instruction (code, block);
  return last->control == CONTROL_CONDITIONAL
         && code->blocks[block].n_instructions > 1 && last[-1].fuses;
}

static bool
is_in_cold_part (const struct machine_function *code, uint32_t block)
{
  return last_instruction (code, block)->address - code->symbol->address
         >= code->symbol->size;
}

static bool
is_unlikely (const struct machine_function *code,
             const struct machine_edge *edge)
{
  return is_dead_end (code, edge->dest)
         || (is_in_cold_part (code, edge->dest)
             && !is_in_cold_part (code, edge->src));
}

enum edge_class
edge_class_of (const struct machine_function *code,
               const struct machine_edge *edge)
{
  const struct instruction *last = last_instruction (code, edge->src);
  if (is_unlikely (code, edge))
    return EDGE_UNLIKELY;
  if (last->control == CONTROL_INDIRECT_JUMP)
    return EDGE_CASE;
  /* The range check of a switch leads to one case among many.  */
  if (edge->taken && edge->src + 1 < arrlenu (code->blocks)
      && last_instruction (code, edge->src + 1)->control
             == CONTROL_INDIRECT_JUMP
      && !code->blocks[edge->src + 1].may_leave)
    return EDGE_CASE;
  if (edge->taken)
    return edge->dest <= edge->src ? EDGE_BACKWARD : EDGE_FORWARD;
  if (last->target <= last->address)
    return EDGE_LOOP_EXIT;
  return code->blocks[edge->dest].n_instructions
                 <= (uint32_t)params.short_block_length
             ? EDGE_SHORT
             : EDGE_FALL_THROUGH;
}
