/* How often each machine block ran.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ESTIMATE_EXECUTION_H
#define AFDO_ESTIMATE_EXECUTION_H

#include "common/profile/profile.h"
#include "converter/binary/machine/machine.h"
#include "converter/estimate/timer/model.h"
#include "converter/input/recording.h"

/* All arrays here are stb arrays.  */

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

struct executed_function
{
  struct machine_function code;
  struct counts entry;
  struct counts *blocks; /* One for each of CODE's blocks.  */
  struct counts *edges;  /* One for each of CODE's edges.  */
  struct executed_call *calls;
  uint64_t samples;   /* Plain samples and ranges in it.  */
  uint64_t first_run; /* 1 + the rank of its first sample; 0 without one.  */
};

struct loss
{
  enum drop_reason reason;
  enum evidence evidence;
  const struct symbol *symbol; /* Null if there is none.  */
  uint64_t count;
};

struct execution
{
  struct evidence_total totals[N_EVIDENCES];
  /* By address: the functions that ran, and all their clones.  */
  struct executed_function *functions;
  struct loss *losses;
  struct timer_model timer_model; /* Set if there are plain samples.  */
};

/* Work out from SAMPLES how often the code of BINARY ran.  */
void execution_init (struct execution *execution, struct binary *binary,
                     const struct recorded_binary *samples);
void execution_deinit (struct execution *execution);

void executed_function_deinit (struct executed_function *function);

#endif
