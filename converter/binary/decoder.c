/* Decoding instructions, whatever the architecture.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/decoder.h"

#include "converter/binary/internal.h"

struct decoder *
decoder_new (unsigned machine)
{
  return machine == EM_X86_64 ? x86_decoder_new () : NULL;
}

void
decoder_free (struct decoder *decoder)
{
  if (decoder && decoder->deinit)
    decoder->deinit (decoder);
  free (decoder);
}

/* In a kernel module, the addresses in an instruction are still missing.  */
static void
relocate (const struct binary *binary, struct instruction *instruction,
          struct effect *effect)
{
  const struct relocation *relocation
      = relocation_within (binary, instruction->address, instruction->size);
  if (!relocation)
    return;
  uint64_t end = instruction->address + instruction->size;
  uint64_t target = relocation->target;
  /* A missing displacement makes an instruction point to its own end.  */
  if (target && binary->decoder->relative_to_end
      && (instruction->target == end || effect->constant == end))
    target += end - relocation->address;
  if (instruction->target)
    instruction->target = target;
  else
    effect->constant = target;
}

uint64_t
decode_at (const struct binary *binary, uint64_t address, uint64_t end,
           struct instruction *instruction, struct effect *effect)
{
  struct code code = { binary_bytes (binary, address, end - address),
                       end - address, address };
  *instruction = (struct instruction){ .address = address };
  *effect = (struct effect){ 0 };
  binary->decoder->decode (binary->decoder, code, instruction, effect);
  if (binary->relocatable)
    relocate (binary, instruction, effect);
  return address + instruction->size;
}
