/* What the recorder knows about each emulated architecture.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/emulate/qemu/target.h"

#include "common/util/base.h"

static bool
is_x86_prefix (unsigned char byte)
{
  static const unsigned char legacy[]
      = { 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3 };
  return (byte & 0xf0) == 0x40 || memchr (legacy, byte, sizeof legacy);
}

static enum guest_transfer
classify_x86_64 (const unsigned char *code, size_t size)
{
  while (size > 0 && is_x86_prefix (*code))
    code++, size--;
  unsigned char second = size > 1 ? code[1] : 0;
  switch (size > 0 ? code[0] : 0)
    {
    case 0x70 ... 0x7f: /* jcc */
    case 0xe0 ... 0xe3: /* loop, jrcxz */
      return TRANSFER_CONDITIONAL;
    case 0x0f:
      return (second & 0xf0) == 0x80 ? TRANSFER_CONDITIONAL : TRANSFER_NONE;
    case 0xe9:
    case 0xeb:
      return TRANSFER_JUMP;
    case 0xe8:
      return TRANSFER_CALL;
    case 0xc2:
    case 0xc3:
      return TRANSFER_RETURN;
    case 0xff: /* The middle bits of ModRM choose the operation.  */
      return ((second & 0x30) == 0x10   ? TRANSFER_CALL
              : (second & 0x30) == 0x20 ? TRANSFER_JUMP
                                        : TRANSFER_NONE);
    default:
      return TRANSFER_NONE;
    }
}

static enum guest_transfer
classify_aarch64 (const unsigned char *code, size_t size)
{
  static const struct
  {
    uint32_t mask, bits;
    enum guest_transfer transfer;
  } patterns[] = {
    { 0xfc000000, 0x14000000, TRANSFER_JUMP },        /* b */
    { 0xfc000000, 0x94000000, TRANSFER_CALL },        /* bl */
    { 0xff000000, 0x54000000, TRANSFER_CONDITIONAL }, /* b.cond */
    { 0x7c000000, 0x34000000, TRANSFER_CONDITIONAL }, /* cbz, tbz... */
    { 0x7e000000, 0x74000000, TRANSFER_CONDITIONAL }, /* cbgt, cbbeq... */
    { 0xfee00000, 0xd6000000, TRANSFER_JUMP },        /* br, braa... */
    { 0xfee00000, 0xd6200000, TRANSFER_CALL },        /* blr, blraa... */
    { 0xfee00000, 0xd6400000, TRANSFER_RETURN },      /* ret, retaa... */
  };
  uint32_t word = 0;
  while (size > 0)
    word = word << 8 | code[--size];
  for (size_t i = 0; i < ARRAY_SIZE (patterns); i++)
    if ((word & patterns[i].mask) == patterns[i].bits)
      return patterns[i].transfer;
  return TRANSFER_NONE;
}

const struct guest_target *
target_find (const char *name)
{
  static const struct guest_target targets[]
      = { { "x86_64", 9, 11, 59, 322, true, classify_x86_64 },
          { "aarch64", 222, 215, 221, 281, false, classify_aarch64 } };
  for (size_t i = 0; i < ARRAY_SIZE (targets); i++)
    if (strcmp (targets[i].name, name) == 0)
      return &targets[i];
  return NULL;
}
