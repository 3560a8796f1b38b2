/* The functions of an execution while it is being worked out.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/function-table.h"

#include "common/util/base.h"
#include "converter/binary/machine/patches.h"

struct function_table_entry
{
  struct executed_function *function; /* Null until it is decoded.  */
  uint64_t *seen_targets;
};

/* Return the function that covers the file offset OFFSET, or null, and set
 *ADDRESS.  */
static const struct symbol *
symbol_at_offset (const struct function_table *table, uint64_t offset,
                  uint64_t *address)
{
  if (offset == OFFSET_OUTSIDE
      || !binary_address_of_offset (table->binary, offset, address))
    return NULL;
  const struct symbol *symbol = binary_symbol_at (table->binary, *address);
  return symbol ? symbol_function (symbol) : NULL;
}

static struct function_table_entry *
entry_of (const struct function_table *table, const struct symbol *symbol)
{
  return &table->entries[symbol - binary_symbols (table->binary)];
}

void
function_table_init (struct function_table *table, struct binary *binary,
                     const struct tally_entry *branches)
{
  *table = (struct function_table){
    .binary = binary,
    .entries = XCNEWVEC (struct function_table_entry,
                         arrlenu (binary_symbols (binary))),
  };
  ARRAY_FOR_EACH (branch, branches)
    {
      uint64_t source, target;
      const struct symbol *symbol
          = symbol_at_offset (table, branch->to, &target);
      /* Calls and returns from elsewhere need not start a block.  */
      if (symbol && symbol_at_offset (table, branch->from, &source) == symbol)
        arrput (entry_of (table, symbol)->seen_targets, target);
    }
}

void
executed_function_deinit (struct executed_function *function)
{
  machine_function_deinit (&function->code);
  arrfree (function->blocks);
  arrfree (function->edges);
  arrfree (function->calls);
  arrfree (function->values);
  free (function->plain_samples);
}

void
function_table_deinit (struct function_table *table)
{
  if (!table->entries)
    return;
  ARRAY_FOR_EACH (symbol, binary_symbols (table->binary))
    arrfree (entry_of (table, symbol)->seen_targets);
  ARRAY_FOR_EACH (function, table->functions)
    {
      executed_function_deinit (*function);
      free (*function);
    }
  free (table->entries);
  arrfree (table->functions);
  arrfree (table->losses);
}

/* Return the function that starts at ADDRESS, or null.  */
static const struct symbol *
function_starting_at (const struct function_table *table, uint64_t address)
{
  const struct symbol *symbol = binary_symbol_at (table->binary, address);
  return symbol && symbol->address == address && !symbol->hot_part ? symbol
                                                                   : NULL;
}

static void
list_direct_calls (const struct function_table *table,
                   struct executed_function *function)
{
  const struct machine_function *code = &function->code;
  ARRAY_FOR_EACH (instruction, code->instructions)
    {
      bool jumps = instruction->control == CONTROL_JUMP
                   || instruction->control == CONTROL_CONDITIONAL;
      if (!jumps && instruction->control != CONTROL_CALL)
        continue;
      struct executed_call call
          = { .instruction = instruction - code->instructions,
              .callee = function_starting_at (table, instruction->target) };
      /* A jump to the function's own start is a loop.  */
      if (call.callee && !(jumps && call.callee == code->symbol))
        arrput (function->calls, call);
    }
}

static struct counts *
zero_counts (size_t length)
{
  struct counts *counts = NULL;
  for (size_t i = 0; i < length; i++)
    arrput (counts, (struct counts){ 0 });
  return counts;
}

struct executed_function *
function_table_get (struct function_table *table, const struct symbol *symbol)
{
  symbol = symbol_function (symbol);
  struct function_table_entry *entry = entry_of (table, symbol);
  if (entry->function)
    return entry->function;

  struct executed_function *function = XCNEW (struct executed_function);
  machine_function_init (&function->code, table->binary, symbol,
                         entry->seen_targets);
  function->blocks = zero_counts (arrlenu (function->code.blocks));
  function->edges = zero_counts (arrlenu (function->code.edges));
  list_direct_calls (table, function);

  entry->function = function;
  arrput (table->functions, function);
  return function;
}

void
function_table_borrow (struct function_table *table,
                       struct executed_function *function)
{
  entry_of (table, function->code.symbol)->function = function;
}

bool
function_table_find (struct function_table *table, uint64_t offset,
                     struct site *site)
{
  uint64_t address;
  const struct symbol *symbol = symbol_at_offset (table, offset, &address);
  *site = (struct site){ 0 };
  if (!symbol)
    return false;
  site->function = function_table_get (table, symbol);
  ptrdiff_t index
      = machine_recorded_instruction (&site->function->code, address);
  site->instruction = index;
  return index >= 0;
}

bool
function_table_locate (struct function_table *table,
                       const struct tally_entry *samples,
                       enum evidence evidence, struct site *site)
{
  /* mold gives symbols to its stubs, so they may be found.  */
  bool is_stub = binary_offset_is_stub (table->binary, samples->from);
  if (!is_stub && function_table_find (table, samples->from, site))
    return true;
  if (is_stub)
    function_table_drop (table, NULL, DROP_STUB, evidence, samples->count);
  else if (binary_offset_is_in_thunk (table->binary, samples->from))
    function_table_drop (table, NULL, DROP_THUNK, evidence, samples->count);
  else if (site->function)
    function_table_drop (table, site->function->code.symbol,
                         DROP_NO_INSTRUCTION, evidence, samples->count);
  else
    function_table_drop (table, NULL, DROP_NO_FUNCTION, evidence,
                         samples->count);
  return false;
}

void
executed_function_credit (struct executed_function *function,
                          const struct tally_entry *samples)
{
  function->samples = saturating_add (function->samples, samples->count);
  uint64_t rank = saturating_add (samples->first_sample, 1);
  if (!function->first_run || rank < function->first_run)
    function->first_run = rank;
}

void
function_table_drop (struct function_table *table, const struct symbol *symbol,
                     enum drop_reason reason, enum evidence evidence,
                     uint64_t count)
{
  struct loss loss = { reason, evidence, symbol, count };
  arrput (table->losses, loss);
}

static int
compare_calls (const void *left, const void *right)
{
  const struct executed_call *a = left, *b = right;
  if (a->instruction != b->instruction)
    return COMPARE (a->instruction, b->instruction);
  return COMPARE (a->callee->address, b->callee->address);
}

struct executed_call *
executed_call_to (struct executed_function *caller, uint32_t instruction,
                  const struct symbol *callee)
{
  struct executed_call call = { .instruction = instruction, .callee = callee };
  size_t n = arrlenu (caller->calls);
  size_t index
      = PARTITION_POINT (i, n, compare_calls (&caller->calls[i], &call) < 0);
  if (index == n || compare_calls (&caller->calls[index], &call) != 0)
    arrins (caller->calls, index, call);
  return &caller->calls[index];
}

bool
sites_run_straight (struct site first, struct site last)
{
  return first.function == last.function
         && first.instruction <= last.instruction
         && site_instruction (first)->stretch
                == site_instruction (last)->stretch;
}
