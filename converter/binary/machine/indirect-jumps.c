/* Where the indirect jumps of a function go: through the table of a switch or
   of a computed goto, or else to any label whose address is taken.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"
#include "converter/binary/machine/value.h"

/* An address that the function computes or reads.  */
struct address_reference
{
  uint64_t address;
  bool is_switch_table;
};

/* The arrays are stb arrays.  */
struct resolver
{
  struct code_listing *listing;
  struct address_reference *references; /* By address.  */
  uint32_t *pending; /* The jumps whose targets are unknown.  */
};

static void
resolver_deinit (struct resolver *resolver)
{
  arrfree (resolver->references);
  arrfree (resolver->pending);
}

static void
find_references (struct resolver *resolver)
{
  const struct code_listing *listing = resolver->listing;
  /* AArch64 builds an address from a page, in steps that may be far apart.  */
  uint64_t built[N_REGISTER_PLACES] = { 0 };
  ARRAY_FOR_EACH (effect, listing->effects)
    {
      if (effect->kind != EFFECT_SUM && effect->kind != EFFECT_LOAD)
        continue;
      uint64_t base
          = effect->base < N_REGISTER_PLACES ? built[effect->base] : 0;
      uint64_t address = base + effect->constant;
      bool builds = effect->is_page
                    || (base && effect->kind == EFFECT_SUM && !effect->index);
      if (effect->dest && effect->dest < N_REGISTER_PLACES)
        built[effect->dest] = builds ? address : 0;
      if (!effect->is_page && binary_section_at (listing->binary, address))
        arrput (resolver->references,
                (struct address_reference){ .address = address });
    }
  ARRAY_SORT (resolver->references, compare_addresses);
}

/* Set *TARGET to what VALUE is with the entry at ADDRESS.  */
static bool
read_entry (const struct binary *binary, const struct value *value,
            uint64_t address, uint64_t *target)
{
  unsigned size = value->entry_size;
  const unsigned char *bytes = binary_bytes (binary, address, size);
  if (!bytes || size == 0 || size > 8)
    return false;
  uint64_t entry = 0;
  memcpy (&entry, bytes, size);
  entry = le64toh (entry);
  if (value->is_signed && size < 8 && entry >> (8 * size - 1))
    entry |= -1ULL << 8 * size;

  /* Some linkers leave it to the loader to fill in a pointer.  */
  const struct relocation *relocation
      = entry == 0 && (size == 8 || binary->relocatable)
            ? relocation_within (binary, address, 1)
            : NULL;
  if (relocation)
    entry = relocation->target - (size == 8 ? 0 : address);
  *target = value->constant + (entry << value->shift % 64);
  return true;
}

/* Return the instruction at ADDRESS, or -1.  A pointer to the first one is a
   pointer to the function, not to a label.  */
static ptrdiff_t
label_at (const struct code_listing *listing, uint64_t address)
{
  return address == listing->function->symbol->address
             ? -1
             : machine_instruction_at (listing->function, address);
}

/* Cases that cannot happen point to the end of the function, or to its cold
   part, which is empty and has no symbol if it holds nothing else.  */
static bool
is_impossible_case (const struct code_listing *listing, uint64_t target)
{
  const struct symbol *hot = listing->function->symbol, *cold = hot->cold_part;
  return target == hot->address + hot->size
         || (cold && target == cold->address + cold->size);
}

/* Add to *TARGETS the instructions that the table of VALUE leads to.  Short of
   an exact LIMIT, it ends at other data or at an entry that makes no
   sense.  */
static void
read_table (const struct resolver *resolver, const struct value *value,
            struct table_limit limit, uint32_t **targets)
{
  const struct code_listing *listing = resolver->listing;
  uint64_t end = value->table + limit.length * value->entry_size, target;
  size_t next = COUNT_UP_TO (resolver->references, value->table);
  if (!limit.is_exact && next < arrlenu (resolver->references)
      && resolver->references[next].address < end)
    end = resolver->references[next].address;
  for (uint64_t at = value->table;
       at < end && read_entry (listing->binary, value, at, &target);
       at += value->entry_size)
    {
      ptrdiff_t index = label_at (listing, target);
      if (index >= 0)
        arrput (*targets, index);
      else if (!limit.is_exact && !is_impossible_case (listing, target))
        break;
    }
}

/* Add to *TARGETS those that instruction number INDEX computes.  Return
   whether there are any.  */
static bool
add_computed_targets (const struct resolver *resolver, uint32_t index,
                      uint32_t **targets)
{
  const struct effect *effect = &resolver->listing->effects[index];
  ptrdiff_t label = label_at (resolver->listing, effect->constant);
  if (effect->kind == EFFECT_SUM && !effect->base && !effect->index
      && label >= 0)
    {
      arrput (*targets, label);
      return true;
    }
  struct value value;
  if (!value_computed_by (resolver->listing, index, &value) || !value.table)
    return false;
  size_t before = arrlenu (*targets);
  struct table_limit limit = table_limit_at (resolver->listing, value.load);
  /* A computed goto has no range check, and may share its table.  */
  for (size_t i = COUNT_UP_TO (resolver->references, value.table);
       limit.is_exact && i-- > 0
       && resolver->references[i].address == value.table;)
    resolver->references[i].is_switch_table = true;
  read_table (resolver, &value, limit, targets);
  return arrlenu (*targets) > before;
}

/* Link JUMP to those of TARGETS that are new.  Return whether any was.  */
static bool
add_jumps (struct code_listing *listing, uint32_t jump, uint32_t *targets)
{
  uint32_t **known = &listing->links[jump].targets;
  size_t n_known = arrlenu (*known);
  ARRAY_SORT (targets, compare_uint32);
  ARRAY_FOR_EACH (target, targets)
    if ((target == targets || *target != target[-1])
        && !(n_known
             && bsearch (target, *known, n_known, sizeof *target,
                         compare_uint32)))
      listing_add_jump (listing, jump, *target);
  ARRAY_SORT (*known, compare_uint32);
  return arrlenu (*known) > n_known;
}

/* Return the instructions that compute the target of JUMP.  There are several
   where the compiler has merged jumps.  */
static uint32_t *
target_definitions (const struct code_listing *listing, uint32_t jump)
{
  const struct effect *effect = &listing->effects[jump];
  if (effect->kind == EFFECT_SUM)
    return definitions_reaching (listing, jump, effect->base);
  uint32_t *itself = NULL;
  arrput (itself, jump);
  return itself;
}

/* Add to *TARGETS the entries of the tables of JUMP.  Return whether all of
   them were found.  */
static bool
find_table_targets (const struct resolver *resolver, uint32_t jump,
                    uint32_t **targets)
{
  AUTO_ARRAY uint32_t *definitions
      = target_definitions (resolver->listing, jump);
  bool complete = definitions;
  ARRAY_FOR_EACH (definition, definitions)
    if (!add_computed_targets (resolver, *definition, targets))
      complete = false;
  return complete;
}

/* Each table that is found opens paths to the jumps in its cases.  */
static void
resolve_tables (struct resolver *resolver)
{
  for (bool grew = true; grew;)
    {
      grew = false;
      size_t kept = 0;
      ARRAY_FOR_EACH (jump, resolver->pending)
        {
          AUTO_ARRAY uint32_t *targets = NULL;
          if (!find_table_targets (resolver, *jump, &targets))
            resolver->pending[kept++] = *jump;
          grew |= add_jumps (resolver->listing, *jump, targets);
        }
      arrsetlen (resolver->pending, kept);
    }
}

static bool
is_unreached (const struct code_listing *listing, uint32_t index)
{
  return !listing->links[index].sources && !listing_falls_into (listing, index)
         && listing->function->instructions[index].address
                != listing->function->symbol->address;
}

/* Return the labels whose addresses the function takes, itself or in arrays,
   and those of SEEN_TARGETS that nothing else explains.  */
static uint32_t *
taken_labels (const struct resolver *resolver, const uint64_t *seen_targets)
{
  const struct code_listing *listing = resolver->listing;
  uint32_t *labels = NULL;
  ARRAY_FOR_EACH (reference, resolver->references)
    {
      ptrdiff_t index = label_at (listing, reference->address);
      struct value array = { .table = reference->address, .entry_size = 8 };
      if (index >= 0)
        arrput (labels, index);
      else if (!reference->is_switch_table)
        read_table (resolver, &array,
                    (struct table_limit){ .length = MAX_TABLE_LENGTH },
                    &labels);
    }
  ARRAY_FOR_EACH (address, seen_targets)
    {
      ptrdiff_t index = machine_instruction_at (listing->function, *address);
      if (index >= 0 && is_unreached (listing, index))
        arrput (labels, index);
    }
  return labels;
}

/* Whether the target of JUMP comes from an addition, as that of a tail call
   does not.  */
static bool
adds_offset (const struct code_listing *listing, uint32_t jump)
{
  AUTO_ARRAY uint32_t *definitions = target_definitions (listing, jump);
  ARRAY_FOR_EACH (definition, definitions)
    {
      const struct effect *effect = &listing->effects[*definition];
      if (effect->kind == EFFECT_SUM && effect->base && effect->index)
        return true;
    }
  return false;
}

static void
resolve_by_guessing (const struct resolver *resolver,
                     const uint64_t *seen_targets)
{
  struct code_listing *listing = resolver->listing;
  AUTO_ARRAY uint32_t *labels = taken_labels (resolver, seen_targets);
  AUTO_ARRAY uint32_t *cases = NULL;
  ARRAY_FOR_EACH (label, labels)
    arrput (cases, *label);
  for (uint32_t i = 0; i < arrlenu (listing->links); i++)
    if (is_unreached (listing, i) && !listing->links[i].padding)
      arrput (cases, i);

  ARRAY_FOR_EACH (jump, resolver->pending)
    {
      bool is_switch = cases && adds_offset (listing, *jump);
      add_jumps (listing, *jump, is_switch ? cases : labels);
      listing->links[*jump].may_leave = !is_switch;
    }
}

void
resolve_indirect_jumps (struct code_listing *listing,
                        const uint64_t *seen_targets)
{
  SCOPED (resolver) resolver = { .listing = listing };
  for (uint32_t i = 0; i < arrlenu (listing->links); i++)
    if (listing->function->instructions[i].control == CONTROL_INDIRECT_JUMP)
      arrput (resolver.pending, i);
  if (!resolver.pending)
    return;
  find_references (&resolver);
  resolve_tables (&resolver);
  if (arrlen (resolver.pending))
    resolve_by_guessing (&resolver, seen_targets);
}
