/* Decoding instructions, whatever the architecture.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/decoder.h"

#include "converter/binary/internal.h"

struct decoder *
decoder_new (unsigned machine)
{
  return machine == EM_X86_64    ? x86_decoder_new ()
         : machine == EM_AARCH64 ? aarch64_decoder_new ()
                                 : NULL;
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
  uint64_t value
      = relocation->target ? binary->decoder->relocate (
            instruction, effect, relocation->address, relocation->target)
                           : 0;
  if (instruction->target)
    instruction->target = value;
  else if (effect->kind == EFFECT_SUM || effect->kind == EFFECT_LOAD)
    effect->constant = value;
}

uint64_t
decode_unpatched (const struct binary *binary, uint64_t address, uint64_t end,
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

struct effect
effect_of (const struct binary *binary, const struct instruction *instruction)
{
  struct instruction again;
  struct effect effect;
  decode_at (binary, instruction->address,
             instruction->address + instruction->size, &again, &effect);
  return effect;
}

struct instruction_text
instruction_text (const struct binary *binary,
                  const struct instruction *instruction, enum syntax syntax)
{
  const struct loaded_section *section
      = binary_section_at (binary, instruction->address);
  uint64_t base = binary->relocatable ? section->address : 0;
  struct code code
      = { binary_bytes (binary, instruction->address, instruction->size),
          instruction->size, instruction->address - base };
  /* objdump drops leading zeros in fours, and keeps at least one.  */
  int zeros = __builtin_clzll (section->address + section->size - base) / 4;
  return (struct instruction_text){
    .address = code.address,
    .address_width = 16 - (zeros ? (zeros - 1) / 4 * 4 : 0),
    .bytes = code.bytes,
    .text = binary->decoder->format (binary->decoder, code, syntax)
  };
}
