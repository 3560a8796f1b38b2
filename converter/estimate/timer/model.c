/* What plain samples are assumed to say about the code that they hit.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/model.h"

#include "common/util/base.h"
#include "common/util/params.h"

/* testsuite/bench/cost-fit measures and fits the tables.  This one is from an
   Intel Ice Lake.  */
const struct timer_model default_timer_model = {
  .costs = {
    [COST_MOVE] = { 0.25, 0.35 },
    [COST_INTEGER] = { 0.3, 0.8 },
    [COST_CONDITION] = { 0.12, 2 },
    [COST_LOAD] = { 0.8, 4 },
    [COST_STORE] = { 0.6, 1.6 },
    [COST_PUSH] = { 0.1, 0.6 },
    [COST_POP] = { 0.2, 0.35 },
    [COST_FLOAT] = { 0.6, 1 },
    [COST_SLOW] = { 6, 12 },
    [COST_RETURN] = { 0.4, 0.8 },
    [COST_CALL] = { 2, 0.4 },
    [COST_JUMP] = { 0.45, 1.2 },
    [COST_INDIRECT_JUMP] = { 1, 0.7 },
    [COST_NOT_TAKEN] = { 0.35, 0.8 },
    [COST_TAKEN] = { 0.45, 1.2 },
  },
  .misprediction = { 2, 3.5 },
  .evident_misprediction = { 2, 0 },
  .recovery = { 1.2, 20 },
  .call_recovery = { 25, 6 },
  .indirection = { 2.5, 1 },
  .guesses = {
    [EDGE_FALL_THROUGH] = 0.3,
    [EDGE_SHORT] = 0.4,
    [EDGE_FORWARD] = 0.2,
    [EDGE_BACKWARD] = 0.15,
    [EDGE_LOOP_EXIT] = 0.4,
    [EDGE_CASE] = 0.05,
    [EDGE_UNLIKELY] = 0.008,
  },
  .predicted_guess = 2.5,
};

/* This one is from an AMD Zen 4.  */
const struct timer_model hidden_edges_timer_model = {
  .costs = {
    [COST_MOVE] = { 0.18, 0.49 },
    [COST_INTEGER] = { 0.42, 0.57 },
    [COST_CONDITION] = { 0.34, 0.73 },
    [COST_LOAD] = { 0.82, 2.9 },
    [COST_STORE] = { 0.43, 0.82 },
    [COST_PUSH] = { 0.53, 0.6 },
    [COST_POP] = { 0.39, 0.97 },
    [COST_FLOAT] = { 2.3, 1 },
    [COST_SLOW] = { 6, 12 },
    [COST_RETURN] = { 0.29, 0.8 },
    [COST_CALL] = { 2, 0.78 },
    [COST_JUMP] = { 0.32, 3.4 },
    [COST_INDIRECT_JUMP] = { 0.51, 0.36 },
    [COST_NOT_TAKEN] = { 0.13, 0.8 },
    [COST_TAKEN] = { 0.45, 1.2 },
  },
  .misprediction = { 2, 3.5 },
  .evident_misprediction = { 2, 0 },
  .recovery = { 0.44, 14 },
  .call_recovery = { 25, 8.4 },
  .indirection = { 4.9, 0.71 },
  .guesses = {
    [EDGE_FALL_THROUGH] = 0.42,
    [EDGE_SHORT] = 0.14,
    [EDGE_FORWARD] = 0.14,
    [EDGE_BACKWARD] = 0.04,
    [EDGE_LOOP_EXIT] = 0.56,
    [EDGE_CASE] = 0.05,
    [EDGE_UNLIKELY] = 0.008,
  },
  .predicted_guess = 2.5,
  .hides_edges = true,
};

struct timer_model
uniform_timer_model (void)
{
  struct timer_model model = default_timer_model;
  for (int i = 0; i < N_COST_CLASSES; i++)
    model.costs[i] = (struct cost){ CYCLES_PER_INSTRUCTION, 0.01 };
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
  if (last->control == CONTROL_CONDITIONAL)
    return edge->taken ? COST_TAKEN : COST_NOT_TAKEN;
  return last->control == CONTROL_INDIRECT_JUMP
             ? COST_INDIRECT_JUMP
             : cost_class_of (last, last + 1);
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
  const struct instruction *end = last_instruction (code, edge->dest);
  return end->never_returns || end->control == CONTROL_TRAP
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
  if (edge->taken)
    return edge->dest <= edge->src ? EDGE_BACKWARD : EDGE_FORWARD;
  if (last->target <= last->address)
    return EDGE_LOOP_EXIT;
  return code->blocks[edge->dest].n_instructions
                 <= (uint32_t)params.short_block_length
             ? EDGE_SHORT
             : EDGE_FALL_THROUGH;
}
