/* Counting the classes of the values on a path.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/values.h"

#include "converter/record/lookahead/engine/hash.h"

#define INDEX_BITS 12
#define LOOP_BITS 10
#define MAX_CALL_DEPTH 256

static struct branch_path *path;
static const struct block_functions *block_functions;
static uint16_t value_at_hash[1 << INDEX_BITS];
static bool is_muted;

/* Each activation of a function has a number, which rises from path to path.
   That is odd if it began before the path, perhaps in the middle of a loop. */
static uint64_t activations[MAX_CALL_DEPTH], first_activation, last_activation;
static int depth, least_depth;

/* A backward conditional jump, at one depth of calls.  */
static struct loop
{
  uint64_t address, activation;
  int depth;
  uint16_t trips;
  bool saw_entry;
} loops[1 << LOOP_BITS];

static uint64_t *
current_activation (void)
{
  return &activations[(unsigned)depth % MAX_CALL_DEPTH];
}

static void
begin_activation (bool is_older_than_path)
{
  last_activation += 2;
  *current_activation () = last_activation + is_older_than_path;
}

void
values_start (struct exchange *exchange)
{
  path = &exchange->path;
  path->n_values = 0;
  block_functions = &exchange->block_functions;
  depth = least_depth = 0;
  begin_activation (true);
  first_activation = last_activation;
}

/* Two records may count the same, if a third took their place in the index. */
static void
count (uint64_t address, enum value_kind kind, uint64_t value)
{
  if (is_muted)
    return;
  uint32_t key = value_key (kind, value);
  uint16_t *index
      = &value_at_hash[hash_bits (address ^ (uint64_t)key << 40, INDEX_BITS)];
  if (*index < path->n_values && path->values[*index].address == address
      && path->values[*index].key == key)
    path->values[*index].count++;
  else if (path->n_values < MAX_VALUES)
    {
      *index = path->n_values++;
      path->values[*index] = (struct value_record){ address, key, 1 };
    }
}

/* A long loop counts as soon as it is known for one, since the path may end
   before it does.  */
static void
count_trip (const struct cpu_step *step)
{
  struct loop *loop
      = &loops[hash_bits (step->address ^ (uint64_t)depth << 48, LOOP_BITS)];
  uint64_t activation = *current_activation ();
  if (loop->activation >= first_activation
      && (loop->address != step->address || loop->depth != depth))
    return;
  if (loop->activation != activation)
    *loop = (struct loop){ step->address, activation, depth,
                           .saw_entry = activation % 2 == 0 };
  loop->trips++;
  if (loop->trips == MAX_SHORT_TRIPS + 1
      || (!step->taken && loop->saw_entry && loop->trips <= MAX_SHORT_TRIPS))
    count (step->address, VALUE_TRIPS, loop->trips);
  if (!step->taken)
    {
      loop->trips = 0;
      loop->saw_entry = true;
    }
}

static bool
is_block_function (uint64_t address)
{
  const uint64_t *first = block_functions->addresses;
  uint32_t n = block_functions->n;
  for (; n > 1; n -= n / 2)
    first += first[n / 2] <= address ? n / 2 : 0;
  return n && *first == address;
}

/* Return the address of the call that STEP is, or is the stub for.  */
static uint64_t
call_site (const struct cpu_step *step)
{
  if (step->kind != BRANCH_JUMP || !step->slot || !path->n_branches)
    return step->address;
  const struct path_branch *last = &path->branches[path->n_branches - 1];
  return (last->kind != BRANCH_RETURN
                  && step->address - last->to <= CPU_PLT_PREFIX
              ? last->from
              : step->address);
}

static void
observe_transfer (const struct cpu_step *step)
{
  if (step->kind == BRANCH_RETURN)
    {
      if (--depth < least_depth)
        {
          least_depth = depth;
          begin_activation (true);
        }
      return;
    }
  if (is_block_function (step->slot ? step->slot : step->next))
    count (call_site (step), VALUE_SIZE, cpu_third_argument ());
  if (step->kind == BRANCH_CALL)
    {
      depth++;
      begin_activation (false);
    }
}

void
values_observe (const struct cpu_step *step, enum prediction prediction,
                bool is_doubtful)
{
  is_muted = is_doubtful;
  if (prediction != PREDICTION_NONE)
    count (step->address,
           step->role == ROLE_CONDITIONAL_MOVE ? VALUE_MOVE : VALUE_BRANCH,
           prediction == PREDICTION_WRONG);
  if (step->role == ROLE_CONDITIONAL_JUMP)
    {
      if (step->operand <= step->address)
        count_trip (step);
    }
  else if (step->taken)
    observe_transfer (step);
  else if (step->role == ROLE_DIVISION)
    count (step->address, VALUE_DIVISOR, step->operand);
  else if (step->role == ROLE_BLOCK_OPERATION)
    count (step->address, VALUE_INLINE_SIZE, step->operand);
}
