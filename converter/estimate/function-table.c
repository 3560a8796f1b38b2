/* The functions of an execution while it is being worked out.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/estimate/function-table.h"

#include "common/profile/name.h"
#include "common/util/base.h"

struct roster_entry
{
  struct executed_function *function; /* Null until it is decoded.  */
  uint64_t *seen_targets;
};

/* Return the function that covers the file offset OFFSET, or null, and set
 *ADDRESS.  */
static const struct symbol *
symbol_at_offset (const struct roster *roster, uint64_t offset,
                  uint64_t *address)
{
  if (offset == OFFSET_OUTSIDE
      || !binary_address_of_offset (roster->binary, offset, address))
    return NULL;
  const struct symbol *symbol = binary_symbol_at (roster->binary, *address);
  return symbol && symbol->hot_part ? symbol->hot_part : symbol;
}

static struct roster_entry *
entry_of (const struct roster *roster, const struct symbol *symbol)
{
  return &roster->entries[symbol - binary_symbols (roster->binary)];
}

/* Whether BRANCH comes from SYMBOL.  Those that come from elsewhere are calls
   and returns, which need not start a block.  */
static bool
comes_from (const struct roster *roster, const struct tally_entry *branch,
            const struct symbol *symbol)
{
  uint64_t source;
  return symbol_at_offset (roster, branch->from, &source) == symbol;
}

void
roster_init (struct roster *roster, struct binary *binary,
             const struct tally_entry *branches)
{
  *roster = (struct roster){
    .binary = binary,
    .entries
    = XCNEWVEC (struct roster_entry, arrlenu (binary_symbols (binary))),
  };
  ARRAY_FOR_EACH (branch, branches)
    {
      uint64_t target;
      const struct symbol *symbol
          = symbol_at_offset (roster, branch->to, &target);
      if (symbol && comes_from (roster, branch, symbol))
        arrput (entry_of (roster, symbol)->seen_targets, target);
    }
}

void
roster_deinit (struct roster *roster)
{
  if (!roster->entries)
    return;
  ARRAY_FOR_EACH (symbol, binary_symbols (roster->binary))
    arrfree (entry_of (roster, symbol)->seen_targets);
  ARRAY_FOR_EACH (function, roster->functions)
    {
      executed_function_deinit (*function);
      free (*function);
    }
  free (roster->entries);
  arrfree (roster->functions);
  arrfree (roster->losses);
}

/* Return the function that starts at ADDRESS, or null.  */
static const struct symbol *
roster_callee (const struct roster *roster, uint64_t address)
{
  const struct symbol *symbol = binary_symbol_at (roster->binary, address);
  return symbol && symbol->address == address && !symbol->hot_part ? symbol
                                                                   : NULL;
}

static void
list_direct_calls (const struct roster *roster,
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
              .callee = roster_callee (roster, instruction->target) };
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
roster_function (struct roster *roster, const struct symbol *symbol)
{
  if (symbol->hot_part)
    symbol = symbol->hot_part;
  struct roster_entry *entry = entry_of (roster, symbol);
  if (entry->function)
    return entry->function;

  struct executed_function *function = XCNEW (struct executed_function);
  machine_function_init (&function->code, roster->binary, symbol,
                         entry->seen_targets);
  function->blocks = zero_counts (arrlenu (function->code.blocks));
  function->edges = zero_counts (arrlenu (function->code.edges));
  list_direct_calls (roster, function);

  entry->function = function;
  arrput (roster->functions, function);
  return function;
}

bool
roster_find (struct roster *roster, uint64_t offset, struct site *site)
{
  uint64_t address;
  const struct symbol *symbol = symbol_at_offset (roster, offset, &address);
  *site = (struct site){ 0 };
  if (!symbol)
    return false;
  site->function = roster_function (roster, symbol);
  ptrdiff_t index = machine_instruction_at (&site->function->code, address);
  site->instruction = index;
  return index >= 0;
}

bool
roster_locate (struct roster *roster, const struct tally_entry *samples,
               enum evidence evidence, struct site *site)
{
  /* mold gives symbols to its stubs, so they may be found.  */
  bool is_stub = binary_offset_is_stub (roster->binary, samples->from);
  if (!is_stub && roster_find (roster, samples->from, site))
    return true;
  if (is_stub)
    roster_lose (roster, NULL, DROP_STUB, evidence, samples->count);
  else if (site->function)
    roster_lose (roster, site->function->code.symbol, DROP_NO_INSTRUCTION,
                 evidence, samples->count);
  else
    roster_lose (roster, NULL, DROP_NO_FUNCTION, evidence, samples->count);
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
roster_lose (struct roster *roster, const struct symbol *symbol,
             enum drop_reason reason, enum evidence evidence, uint64_t count)
{
  struct loss loss = { reason, evidence, symbol, count };
  arrput (roster->losses, loss);
}

static int
compare_losses (const void *left, const void *right)
{
  const struct loss *a = left, *b = right;
  if (a->reason != b->reason)
    return COMPARE (a->reason, b->reason);
  if (a->evidence != b->evidence)
    return COMPARE (a->evidence, b->evidence);
  /* Symbols lie in one array, by address.  */
  return COMPARE ((uintptr_t)a->symbol, (uintptr_t)b->symbol);
}

static struct loss *
sum_losses (struct loss *losses)
{
  struct loss *sums = NULL;
  ARRAY_SORT (losses, compare_losses);
  ARRAY_FOR_EACH (loss, losses)
    if (sums && compare_losses (&arrlast (sums), loss) == 0)
      arrlast (sums).count
          = saturating_add (arrlast (sums).count, loss->count);
    else
      arrput (sums, *loss);
  return sums;
}

static bool
any_count (const struct counts *counts)
{
  return counts->of[EVIDENCE_BRANCH] || counts->of[EVIDENCE_TIMER];
}

static void
add_canonical_name (struct map *names, const struct symbol *symbol)
{
  AUTO_FREE char *name = name_canonical (symbol->name);
  *map_slot_string (names, name) = names;
}

static bool
has_canonical_name (const struct map *names, const struct symbol *symbol)
{
  AUTO_FREE char *name = name_canonical (symbol->name);
  return map_find_string (names, name);
}

static int
compare_calls (const void *left, const void *right)
{
  const struct executed_call *a = left, *b = right;
  if (a->instruction != b->instruction)
    return COMPARE (a->instruction, b->instruction);
  return COMPARE (a->callee->address, b->callee->address);
}

void
roster_finish (struct roster *roster, struct execution *execution)
{
  SCOPED (map) ran = { 0 };
  ARRAY_FOR_EACH (function, roster->functions)
    {
      if ((*function)->first_run || any_count (&(*function)->entry))
        add_canonical_name (&ran, (*function)->code.symbol);
      ARRAY_FOR_EACH (call, (*function)->calls)
        if (any_count (&call->counts))
          add_canonical_name (&ran, call->callee);
    }

  ARRAY_FOR_EACH (symbol, binary_symbols (roster->binary))
    if (!symbol->hot_part && has_canonical_name (&ran, symbol))
      {
        struct executed_function *function = roster_function (roster, symbol);
        arrput (execution->functions, *function);
        *function = (struct executed_function){ 0 };
      }
  execution->losses = sum_losses (roster->losses);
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
