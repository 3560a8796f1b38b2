/* The samples that fell in one binary, tallied by file offset.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/recorded-binary.h"

static bool
totals_compatible (const struct sample_total *a, const struct sample_total *b)
{
  return (!a->samples == !b->samples && !a->events == !b->events
          && a->unit == b->unit && a->precise == b->precise
          && a->trace == b->trace && a->looked_ahead == b->looked_ahead);
}

bool
recorded_binary_compatible (const struct recorded_binary *a,
                            const struct recorded_binary *b)
{
  return (a->origin == b->origin && totals_compatible (&a->plain, &b->plain)
          && totals_compatible (&a->with_branches, &b->with_branches));
}

static void
add_total (struct sample_total *to, const struct sample_total *from)
{
  to->samples += from->samples;
  to->events = saturating_add (to->events, from->events);
}

void
recorded_binary_add (struct recorded_binary *to,
                     const struct recorded_binary *from)
{
  add_total (&to->plain, &from->plain);
  add_total (&to->with_branches, &from->with_branches);
  to->own_stacks += from->own_stacks;
  tally_merge (&to->addresses, from->addresses);
  tally_merge (&to->ranges, from->ranges);
  tally_merge (&to->branches, from->branches);
  tally_merge (&to->values, from->values);
  for (size_t i = 0; i < RETPOLINE_EXITS; i++)
    tally_merge (&to->retpolines[i], from->retpolines[i]);
  tally_merge (&to->times, from->times);
  tally_merge (&to->stack_addresses, from->stack_addresses);
  stack_store_merge (&to->stacks, &from->stacks);
}

struct recorded_binary
recorded_binary_sum (const struct recorded_binary *parts)
{
  struct recorded_binary sum = { 0 };
  ARRAY_FOR_EACH (part, parts)
    recorded_binary_add (&sum, part);
  return sum;
}

struct tally_entry *
recorded_binary_all_addresses (const struct recorded_binary *binary)
{
  struct tally_entry *addresses = NULL;
  tally_merge (&addresses, binary->addresses);
  tally_merge (&addresses, binary->stack_addresses);
  return addresses;
}

void
recorded_binary_rescale (struct recorded_binary *binary)
{
  tally_rescale_by_period (&binary->addresses);
  tally_rescale_by_period (&binary->ranges);
  tally_rescale_by_period (&binary->branches);
  tally_rescale_by_period (&binary->values);
}

void
recorded_binary_deinit (struct recorded_binary *binary)
{
  free (binary->path);
  free (binary->build_id);
  arrfree (binary->addresses);
  arrfree (binary->ranges);
  arrfree (binary->branches);
  arrfree (binary->values);
  for (size_t i = 0; i < RETPOLINE_EXITS; i++)
    arrfree (binary->retpolines[i]);
  arrfree (binary->times);
  arrfree (binary->stack_addresses);
  stack_store_deinit (&binary->stacks);
}

const char *
recorded_binary_method (const struct recorded_binary *binary)
{
  if (binary->with_branches.samples)
    return binary->with_branches.looked_ahead ? "lookahead" : "branch";
  return binary->plain.trace == TRACE_NONE ? "timer" : "trace";
}

bool
path_is_anonymous (const char *path)
{
  static const char *const prefixes[]
      = { "//anon",  "/anon_hugepage",  "/dev/zero",     "[anon",
          "/memfd:", "/dev/hugepages/", "/mnt/hugetlbfs" };
  for (size_t i = 0; i < ARRAY_SIZE (prefixes); i++)
    if (starts_with (path, prefixes[i]))
      return true;
  return false;
}

bool
recorded_binary_is_user_file (const struct recorded_binary *binary)
{
  /* Not [vdso] and its like, nor the map in which a JIT names its code.  */
  const char *path = binary->path;
  return (
      !path
      || (binary->origin != ORIGIN_MODULE && *path != '['
          && !path_is_anonymous (path)
          && !(starts_with (path, "/tmp/perf-") && ends_with (path, ".map"))));
}
