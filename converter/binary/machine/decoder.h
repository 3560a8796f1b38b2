/* Decoding instructions, whatever the architecture.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_DECODER_H
#define AFDO_BINARY_MACHINE_DECODER_H

#include "common/profile/outcome.h"
#include "converter/binary/machine/machine.h"

/* Somewhere that holds a value: nowhere, a general register, or a slot of the
   stack frame.  */
typedef uint32_t place;
#define NO_PLACE 0
#define REGISTER_PLACE(number) ((place)(number) + 1)
#define N_REGISTER_PLACES 64
#define SLOT_PLACE(offset) (0x80000000 | (place)(offset))

enum effect_kind
{
  EFFECT_OTHER,
  EFFECT_SUM,     /* DEST = BASE + (INDEX << SHIFT) + CONSTANT.  */
  EFFECT_LOAD,    /* DEST = the SIZE bytes at that address.  */
  EFFECT_MASK,    /* DEST keeps only bits of CONSTANT.  */
  EFFECT_STEP,    /* DEST += CONSTANT, other than by an addition.  */
  EFFECT_CLEAR,   /* DEST = 0, other than by a move.  */
  EFFECT_COMPARE, /* BASE, or else memory, is compared with CONSTANT.  */
  EFFECT_COMPARE_PLACES, /* BASE is compared with INDEX.  */
  EFFECT_IF_EQUAL,       /* A jump on that condition.  */
  EFFECT_IF_UNEQUAL,
  EFFECT_RANGE_CHECK, /* A jump if above, or if not above, unsigned.  */
  EFFECT_FILLER       /* What pads code for alignment.  */
};

/* As much of what an instruction computes as it takes to follow an address to
   an indirect jump.  For such a jump or call, it describes the target.  */
struct effect
{
  enum effect_kind kind : 8;
  uint8_t shift, size;
  bool is_signed;  /* The loaded value, or the INDEX of a sum, is extended.  */
  bool is_page;    /* CONSTANT is the upper part of an address.  */
  bool sets_flags; /* Those that tell equality.  */
  bool sets_carry; /* It may leave the others alone.  */
  /* What the flags then compare with.  A jump has one if it reads none.  */
  struct comparand comparand;
  enum compare_op jumps_if;
  place dest, base, index;
  uint64_t constant;
  /* An access to memory may also add ADVANCE to the register ADVANCED.  */
  place advanced;
  int32_t advance;
  uint64_t written; /* Bit N is set if the register place N changes.  */
};

/* SIZE bytes, at least one, that lie at ADDRESS.  */
struct code
{
  const unsigned char *bytes;
  size_t size;
  uint64_t address;
};

/* Each architecture extends this with its own state.  */
struct decoder
{
  /* Fill in the zeroed *INSTRUCTION and *EFFECT from the start of CODE.  What
     cannot be decoded becomes an instruction of the smallest size.  */
  void (*decode) (struct decoder *decoder, struct code code,
                  struct instruction *instruction, struct effect *effect);
  /* Return the target of INSTRUCTION, or if it has none the constant of
     EFFECT, once the FIELD in it is relocated to TARGET.  */
  uint64_t (*relocate) (const struct instruction *instruction,
                        const struct effect *effect, uint64_t field,
                        uint64_t target);
  /* Return the text of the first instruction, valid until the next call; or
     null if it cannot be decoded.  */
  const char *(*format) (struct decoder *decoder, struct code code,
                         enum syntax syntax);
  /* Release what the extension holds.  It may be null.  */
  void (*deinit) (struct decoder *decoder);
};

/* Return a decoder for the ELF machine MACHINE, or null if there is none.  */
struct decoder *decoder_new (unsigned machine);
void decoder_free (struct decoder *decoder);

struct decoder *x86_decoder_new (void);
struct decoder *aarch64_decoder_new (void);

/* Decode the instruction of BINARY at ADDRESS, which is in its code and ends
   by END.  Return the address of the next one.  */
uint64_t decode_at (const struct binary *binary, uint64_t address,
                    uint64_t end, struct instruction *instruction,
                    struct effect *effect);

/* Likewise, but just as the file has it; see patches.h.  */
uint64_t decode_unpatched (const struct binary *binary, uint64_t address,
                           uint64_t end, struct instruction *instruction,
                           struct effect *effect);

/* Return the effect of the INSTRUCTION of BINARY, by decoding it again.  */
struct effect effect_of (const struct binary *binary,
                         const struct instruction *instruction);

/* Whether CALL, which has EFFECT, is known to go to a function that never
   returns.  */
bool call_never_returns (const struct binary *binary,
                         const struct instruction *call,
                         const struct effect *effect);

#endif
