/* Turning the addresses of a recorded binary into offsets in its file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/rebase.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/binary/module-layout.h"
#include "converter/input/tally.h"

/* Recorded addresses count from ADDRESS in BINARY, or from the start of a
   module's LAYOUT.  */
struct origin
{
  const struct binary *binary;
  uint64_t address;
  bool is_module;
  const struct placed_code *layout;
};

static uint64_t
offset_in_module (const struct placed_code *layout, uint64_t position)
{
  size_t n
      = PARTITION_POINT (i, arrlenu (layout), layout[i].position <= position);
  const struct placed_code *code = n ? &layout[n - 1] : NULL;
  return (code && position - code->position < code->size
              ? code->offset + (position - code->position)
              : OFFSET_OUTSIDE);
}

static void
rebase_address (const struct origin *origin, uint64_t *address)
{
  if (origin->is_module)
    *address = offset_in_module (origin->layout, *address);
  else if (*address == OFFSET_OUTSIDE
           || !binary_offset_of_address (origin->binary,
                                         origin->address + *address, address))
    *address = OFFSET_OUTSIDE;
}

static void
rebase_tally (const struct origin *origin, struct tally_entry **entries)
{
  ARRAY_FOR_EACH (entry, *entries)
    {
      rebase_address (origin, &entry->from);
      rebase_address (origin, &entry->to);
    }
  tally_sort (entries);
}

static void
rebase_all (const struct origin *origin, struct recorded_binary *samples)
{
  rebase_tally (origin, &samples->addresses);
  rebase_tally (origin, &samples->ranges);
  rebase_tally (origin, &samples->branches);
  for (size_t i = 0; i < RETPOLINE_EXITS; i++)
    rebase_tally (origin, &samples->retpolines[i]);
  rebase_tally (origin, &samples->stack_addresses);
  ARRAY_FOR_EACH (offset, samples->stacks.offsets)
    rebase_address (origin, offset);
}

struct error *
rebase_to_file_offsets (struct recorded_binary *samples,
                        const struct binary *binary)
{
  struct origin origin = { .binary = binary };
  const char *symbol = (samples->origin == ORIGIN_KERNEL_TEXT    ? "_text"
                        : samples->origin == ORIGIN_KERNEL_STEXT ? "_stext"
                                                                 : NULL);
  if (symbol && !binary_address_of_name (binary, symbol, &origin.address))
    return error_new ("%s: no symbol %s, so the kernel's samples cannot be "
                      "placed; give -b the unstripped vmlinux",
                      binary_path (binary), symbol);

  /* A module is neither mapped from its file nor linked to an address, so all
     but text samples, which name no binary, count from its first code.  */
  bool is_text_samples
      = samples->origin == ORIGIN_FILE && !samples->path && !samples->build_id;
  AUTO_ARRAY struct placed_code *layout = NULL;
  origin.is_module
      = !symbol && !is_text_samples && binary_module_layout (binary, &layout);
  origin.layout = layout;
  if (symbol || origin.is_module || samples->origin == ORIGIN_LINK)
    rebase_all (&origin, samples);
  samples->origin = ORIGIN_FILE;
  return NULL;
}
