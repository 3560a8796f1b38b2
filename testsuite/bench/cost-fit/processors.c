/* Samples as other processors might have placed them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/bench/cost-fit/processors.h"

#include "common/util/base.h"
#include "converter/estimate/timer/model.h"

#include <math.h>

/* Costs differ by up to this factor, either way.  */
#define COST_FACTOR 2.0

#define SKIDDING_SHARE 0.4

/* A stall is the time beyond this many times the mean, and grows by this
   factor.  */
#define STALL_THRESHOLD 3
#define STALL_FACTOR 3

const char *const processor_names[N_PROCESSORS]
    = { "recorded", "fusing", "skidding", "stalling" };

struct imitation
{
  struct executed_function *function;
  double *samples;      /* The new ones.  */
  double per_execution; /* The mean samples of an instruction.  */
  double class_factors[N_COST_CLASSES];
  unsigned short random[3];
};

static double
truth (const struct counts *counts)
{
  return (double)counts->of[EVIDENCE_BRANCH];
}

static double
random_factor (struct imitation *imitation)
{
  return pow (COST_FACTOR, 2 * erand48 (imitation->random) - 1);
}

/* Move SAMPLES from instruction number INDEX of BLOCK to what ran next.  */
static void
move_on (struct imitation *imitation, uint32_t block, uint32_t index,
         double samples)
{
  const struct executed_function *function = imitation->function;
  const struct machine_function *code = &function->code;
  double *all = imitation->samples, runs = truth (&function->blocks[block]);
  if (index < block_last (&code->blocks[block]))
    {
      all[index] -= samples;
      all[index + 1] += samples;
      return;
    }
  for (size_t i = machine_first_edge_from (code, block);
       runs > 0 && i < arrlenu (code->edges) && code->edges[i].src == block;
       i++)
    {
      double part = samples * truth (&function->edges[i]) / runs;
      all[index] -= part;
      all[code->blocks[code->edges[i].dest].first] += part;
    }
}

/* Return the recorded samples of instruction number INDEX of BLOCK that are
   due to a stall.  */
static double
stall_at (const struct imitation *imitation, uint32_t block, uint32_t index)
{
  const struct executed_function *function = imitation->function;
  double usual = imitation->per_execution * truth (&function->blocks[block]);
  return fmax (function->plain_samples[index] - STALL_THRESHOLD * usual - 1,
               0);
}

static void
fuse (struct imitation *imitation, uint32_t block, uint32_t index)
{
  const struct machine_function *code = &imitation->function->code;
  const struct machine_block *extent = &code->blocks[block];
  if (index == extent->first)
    return;
  const struct instruction *cause = &code->instructions[index - 1];
  double *samples = imitation->samples;
  if (index == extent->first + 1 && !cause->loads)
    {
      double wait = stall_at (imitation, block, index) / 2;
      samples[index] -= wait;
      samples[index - 1] += wait;
    }
  samples[index] *= imitation->class_factors[cost_class_of (
      cause, last_instruction (code, block) + 1)];
  if (index == block_last (extent) && ends_in_fused_jump (code, block))
    move_on (imitation, block, index, samples[index]);
}

static void
imitate_instruction (struct imitation *imitation, enum processor processor,
                     uint32_t block, uint32_t index)
{
  double recorded = imitation->function->plain_samples[index];
  if (processor == PROCESSOR_FUSING)
    fuse (imitation, block, index);
  else if (processor == PROCESSOR_SKIDDING)
    {
      double samples = recorded * random_factor (imitation);
      imitation->samples[index] += samples - recorded;
      move_on (imitation, block, index, SKIDDING_SHARE * samples);
    }
  else if (processor == PROCESSOR_STALLING)
    imitation->samples[index]
        += (STALL_FACTOR - 1) * stall_at (imitation, block, index);
}

static void
imitate_function (struct imitation *imitation, enum processor processor)
{
  struct executed_function *function = imitation->function;
  const struct machine_function *code = &function->code;
  size_t n = arrlenu (code->instructions);
  double *samples = imitation->samples = xmemdup (
      function->plain_samples, n * sizeof (double), n * sizeof (double));
  ARRAY_FOR_EACH (block, code->blocks)
    for (uint32_t i = block->first; i <= block_last (block); i++)
      imitate_instruction (imitation, processor, block - code->blocks, i);
  for (size_t i = 0; i < n; i++)
    function->plain_samples[i]
        = fmax (floor (samples[i] + erand48 (imitation->random)), 0);
  free (samples);
}

static double
samples_per_execution (const struct function_table *table)
{
  double samples = 0, executions = 0;
  ARRAY_FOR_EACH (each, table->functions)
    {
      const struct executed_function *function = *each;
      const struct machine_function *code = &function->code;
      for (uint32_t i = 0;
           function->plain_samples && i < arrlenu (code->instructions); i++)
        {
          samples += function->plain_samples[i];
          executions += truth (&function->blocks[machine_block_of (code, i)]);
        }
    }
  return samples / fmax (executions, 1);
}

void
imitate_processor (struct function_table *table, enum processor processor)
{
  if (processor == PROCESSOR_RECORDED)
    return;
  struct imitation imitation
      = { .per_execution = samples_per_execution (table),
          .random = { 1, 2, arrlenu (table->functions) } };
  for (int i = 0; i < N_COST_CLASSES; i++)
    imitation.class_factors[i] = random_factor (&imitation);
  ARRAY_FOR_EACH (function, table->functions)
    if ((*function)->plain_samples)
      {
        imitation.function = *function;
        imitate_function (&imitation, processor);
      }
}
