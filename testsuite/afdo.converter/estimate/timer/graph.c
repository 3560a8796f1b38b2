/* Tests of estimating flows from samples, on functions built by hand.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/timer/evidence.h"
#include "testsuite/support/check.h"

#include <math.h>

#define N_ROUNDS 20

static const struct symbol symbol = { .name = "f", .size = 1 << 20 };

struct example
{
  struct machine_function code;
  double *samples; /* An stb array.  */
  struct timer_graph graph;
};

static void
example_deinit (struct example *example)
{
  timer_graph_deinit (&example->graph);
  machine_function_deinit (&example->code);
  arrfree (example->samples);
}

/* Add a block of LENGTH instructions that ends in CONTROL, with the samples
   that it would typically get at FLOW.  Return the index of the first.  */
static uint32_t
add_block (struct example *example, uint32_t length, enum control control,
           double flow)
{
  struct machine_function *code = &example->code;
  struct machine_block block = { .first = arrlenu (code->instructions),
                                 .n_instructions = length,
                                 .may_leave = control == CONTROL_RETURN };
  arrput (code->blocks, block);
  for (uint32_t i = 0; i < length; i++)
    {
      struct instruction instruction = { .address = block.first + i,
                                         .size = 1,
                                         .operation = OPERATION_INTEGER };
      if (i == length - 1 && control != CONTROL_NEXT)
        {
          instruction.control = control;
          instruction.operation = OPERATION_CONTROL;
        }
      arrput (code->instructions, instruction);
      enum cost_class cost = instruction.address ? COST_INTEGER : COST_CALL;
      if (i > 0 && instruction.control == CONTROL_CONDITIONAL)
        cost = COST_CONDITION;
      arrput (example->samples, flow * default_timer_model.costs[cost].cycles);
    }
  return block.first;
}

/* Call this after the last add_block, in order of SRC.  */
static void
add_edge (struct example *example, uint32_t src, uint32_t dest)
{
  struct machine_function *code = &example->code;
  struct machine_edge edge
      = { .src = src, .dest = dest, .taken = dest != src + 1 };
  arrput (code->edges, edge);
  if (edge.taken)
    code->instructions[last_instruction (code, src)->address].target
        = code->blocks[dest].first;
}

static void
run_rounds (struct example *example)
{
  struct cost_balance balance = { 0 };
  for (int round = 0; round < N_ROUNDS; round++)
    {
      weigh_timer_evidence (&example->graph, &default_timer_model, &balance);
      circulation_step (&example->graph.flows);
    }
}

static void
estimate (struct example *example)
{
  example->code.symbol = &symbol;
  timer_graph_init (&example->graph, &example->code, example->samples,
                    &default_timer_model);
  run_rounds (example);
}

static void
prune (struct example *example)
{
  circulation_prune (&example->graph.flows, 0.1);
  run_rounds (example);
}

static double
flow (const struct example *example, uint32_t block)
{
  return example->graph.flows.arcs[block].flow;
}

static void
connect_diamond (struct example *example)
{
  add_edge (example, 0, 1);
  add_edge (example, 0, 2);
  add_edge (example, 1, 3);
  add_edge (example, 2, 3);
}

/* Build an if-else whose arms are blocks 1 and 2, each of 20 instructions.
   Return the first instruction of block 2.  */
static uint32_t
build_diamond (struct example *example, double first, double second)
{
  add_block (example, 10, CONTROL_CONDITIONAL, first + second);
  add_block (example, 20, CONTROL_JUMP, first);
  uint32_t start = add_block (example, 20, CONTROL_NEXT, second);
  add_block (example, 10, CONTROL_RETURN, first + second);
  connect_diamond (example);
  return start;
}

TEST (a_branch_keeps_its_ratio)
{
  SCOPED (example) example = { 0 };
  build_diamond (&example, 900, 100);
  estimate (&example);
  CHECK_NEAR (flow (&example, 0), 1000, 100);
  CHECK_NEAR (flow (&example, 1) / flow (&example, 2), 9, 1.3);
}

/* The raw samples of the arms are as 2.6 to 1.  */
TEST (a_misprediction_is_not_taken_for_executions)
{
  SCOPED (example) example = { 0 };
  uint32_t rare = build_diamond (&example, 900, 100);
  example.samples[rare] += 100 * 10;
  example.samples[rare + 1] += 100 * 5;
  estimate (&example);
  CHECK_NEAR (flow (&example, 1) / flow (&example, 2), 9, 3);
}

/* Return the share of block 1 in an if-else whose arms have five instructions
   each, with the samples FIRST and SECOND.  */
static double
share_of_tiny_arm (const double *first, const double *second)
{
  SCOPED (example) example = { 0 };
  add_block (&example, 12, CONTROL_CONDITIONAL, 100);
  uint32_t start = add_block (&example, 5, CONTROL_JUMP, 0);
  add_block (&example, 5, CONTROL_NEXT, 0);
  add_block (&example, 5, CONTROL_RETURN, 100);
  connect_diamond (&example);
  memcpy (&example.samples[start], first, 5 * sizeof *first);
  memcpy (&example.samples[start + 5], second, 5 * sizeof *second);
  estimate (&example);
  return flow (&example, 1) / flow (&example, 0);
}

TEST (two_peaks_mark_the_rare_side_whichever_falls_through)
{
  static const double common[] = { 30, 10, 0, 20, 15 };
  static const double rare[] = { 95, 90, 0, 15, 15 };
  CHECK_NEAR (share_of_tiny_arm (common, rare), 0.85, 0.15);
  CHECK_NEAR (share_of_tiny_arm (rare, common), 0.15, 0.15);
}

TEST (two_peaks_on_both_sides_leave_a_branch_even)
{
  static const double arm[] = { 200, 180, 0, 20, 20 };
  CHECK_NEAR (share_of_tiny_arm (arm, arm), 0.5, 0.1);
}

/* The load takes five times as long as all the rest of its arm.  */
TEST (a_cache_miss_is_not_taken_for_executions)
{
  SCOPED (example) example = { 0 };
  uint32_t load = build_diamond (&example, 500, 500) + 5;
  example.code.instructions[load].loads = true;
  example.samples[load + 1] += 500 * 30;
  estimate (&example);
  CHECK_NEAR (flow (&example, 2) / flow (&example, 0), 0.5, 0.1);
}

TEST (an_arm_without_samples_is_closed)
{
  SCOPED (example) example = { 0 };
  build_diamond (&example, 1000, 0);
  estimate (&example);
  prune (&example);
  CHECK (flow (&example, 2) < NEGLIGIBLE_FLOW);
  CHECK_NEAR (flow (&example, 1), flow (&example, 0), 1e-3);
}

/* Build a loop whose body is block 1.  */
static void
build_loop (struct example *example, double entries, double iterations)
{
  add_block (example, 10, CONTROL_NEXT, entries);
  add_block (example, 20, CONTROL_CONDITIONAL, iterations);
  add_block (example, 10, CONTROL_RETURN, entries);
  add_edge (example, 0, 1);
  add_edge (example, 1, 2);
  add_edge (example, 1, 1);
}

TEST (a_loop_keeps_its_trip_count)
{
  SCOPED (example) example = { 0 };
  build_loop (&example, 100, 5000);
  estimate (&example);
  CHECK_NEAR (flow (&example, example.graph.entry_arc), 100, 20);
  CHECK_NEAR (flow (&example, 1) / flow (&example, 0), 50, 10);
}

TEST (a_loop_with_all_the_samples_is_still_entered)
{
  SCOPED (example) example = { 0 };
  build_loop (&example, 0, 5000);
  estimate (&example);
  prune (&example);
  double entries = flow (&example, example.graph.entry_arc);
  CHECK (entries > NEGLIGIBLE_FLOW && entries < 1);
  CHECK_NEAR (flow (&example, 2), entries, entries / 100);
  CHECK_NEAR (flow (&example, 1), 5000, 750);
}

TEST (an_endless_loop_keeps_its_flow)
{
  SCOPED (example) example = { 0 };
  add_block (&example, 10, CONTROL_NEXT, 1);
  add_block (&example, 20, CONTROL_JUMP, 5000);
  add_edge (&example, 0, 1);
  add_edge (&example, 1, 1);
  estimate (&example);
  prune (&example);
  CHECK_NEAR (flow (&example, 1), 5000, 750);
}

TEST (a_tiny_block_without_samples_takes_what_is_left)
{
  SCOPED (example) example = { 0 };
  add_block (&example, 20, CONTROL_CONDITIONAL, 1000);
  add_block (&example, 1, CONTROL_JUMP, 0);
  add_block (&example, 20, CONTROL_NEXT, 100);
  add_block (&example, 20, CONTROL_RETURN, 1000);
  connect_diamond (&example);
  estimate (&example);
  CHECK_NEAR (flow (&example, 1) / flow (&example, 0), 0.9, 0.05);
}

/* As in an interpreter, each handler jumps to any handler.  */
TEST (computed_jumps_share_their_targets)
{
  SCOPED (example) example = { 0 };
  add_block (&example, 10, CONTROL_INDIRECT_JUMP, 10);
  add_block (&example, 20, CONTROL_INDIRECT_JUMP, 3000);
  add_block (&example, 20, CONTROL_INDIRECT_JUMP, 1000);
  add_block (&example, 10, CONTROL_RETURN, 10);
  for (uint32_t edge = 0; edge < 9; edge++)
    add_edge (&example, edge / 3, 1 + edge % 3);
  estimate (&example);
  CHECK_NEAR (flow (&example, 1) / flow (&example, 2), 3, 0.3);
  CHECK_NEAR (timer_graph_edge_flow (&example.graph, 6) / flow (&example, 2),
              0.75, 0.03);
}

static void
build_random (struct example *example)
{
  uint32_t n_blocks = 2 + random_below (40);
  for (uint32_t block = 0; block < n_blocks; block++)
    add_block (example, 1 + random_below (12),
               block + 1 < n_blocks ? CONTROL_CONDITIONAL : CONTROL_RETURN,
               pow (10, (double)random_below (6)) - 1);
  for (uint32_t block = 0; block + 1 < n_blocks; block++)
    {
      add_edge (example, block, block + 1);
      add_edge (example, block, random_below (n_blocks));
    }
}

TEST (flow_is_conserved_whatever_the_samples)
{
  for (int seed = 0; seed < 200; seed++)
    {
      random_seed (seed);
      SCOPED (example) example = { 0 };
      build_random (&example);
      estimate (&example);
      prune (&example);

      const struct circulation *flows = &example.graph.flows;
      AUTO_FREE double *in = XCNEWVEC (double, flows->n_nodes);
      AUTO_FREE double *out = XCNEWVEC (double, flows->n_nodes);
      for (size_t i = 0; i < arrlenu (flows->arcs); i++)
        {
          CHECK (!flows->arcs[i].is_needed || !flows->arcs[i].is_closed);
          out[flows->ends[i].from] += flows->arcs[i].flow;
          in[flows->ends[i].to] += flows->arcs[i].flow;
        }
      for (uint32_t node = 0; node < flows->n_nodes; node++)
        CHECK_NEAR (in[node], out[node], 0.15 * out[node] + NEGLIGIBLE_FLOW);
    }
}
