/* The operands of an AArch64 instruction, from its text.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/machine/operands-aarch64.h"

#include "common/util/base.h"

#include <libiberty/safe-ctype.h>

/* Return the general register that WORD starts with, if any.  */
static place
register_place (const char *word)
{
  if ((*word == 'x' || *word == 'w') && ISDIGIT (word[1]))
    return REGISTER_PLACE (strtoul (word + 1, NULL, 10) % 32);
  return starts_with (word, "sp") && !ISALPHA (word[2]) ? STACK_POINTER
                                                        : NO_PLACE;
}

static bool
is_number (const char *word)
{
  return *word == '#' || ISDIGIT (*word);
}

static uint64_t
number_of (const char *word)
{
  return strtoull (word + (*word == '#'), NULL, 0);
}

/* Whether WORD, such as "lsl #2" or "sxtw", belongs to the operand before.  */
static bool
is_modifier (const char *word)
{
  static const char *const names[]
      = { "lsl", "lsr", "asr", "ror", "msl", "uxt", "sxt", "mul" };
  for (size_t i = 0; i < ARRAY_SIZE (names); i++)
    if (starts_with (word, names[i]))
      return true;
  return false;
}

static void
modify (struct operand *operand, const char *word)
{
  const char *amount = word + strcspn (word, "#,");
  operand->is_signed = starts_with (word, "sxt");
  operand->shift = *amount == '#' ? number_of (amount) : 0;
}

/* Note the arrangement of the vector WORD, as in "v1.4s".  */
static void
read_arrangement (struct operand *operand, const char *word)
{
  static const char letters[] = "bhsd";
  char *end;
  word += strcspn (word, ".,");
  unsigned long lanes = *word == '.' ? strtoul (word + 1, &end, 10) : 0;
  const char *letter = lanes > 1 && *end ? strchr (letters, *end) : NULL;
  size_t element = letter ? 1U << (letter - letters) : 0;
  if (lanes * element == 8 || lanes * element == 16)
    {
      operand->element_size = element;
      operand->vector_size = lanes * element;
    }
}

static struct operand
read_operand (const char *word)
{
  if (*word == '[')
    return (struct operand){ OPERAND_MEMORY,
                             .reg = register_place (word + 1) };
  if (is_number (word))
    return (struct operand){ OPERAND_IMMEDIATE, .value = number_of (word) };
  struct operand operand
      = { .reg = register_place (word), .is_narrow = *word == 'w' };
  operand.kind = operand.reg ? OPERAND_REGISTER : OPERAND_OTHER;
  if (*word == 'v')
    read_arrangement (&operand, word);
  return operand;
}

void
operands_parse (struct operands *operands, const char *text)
{
  *operands = (struct operands){ 0 };
  struct operand *last = NULL;
  bool is_in_address = false;
  for (size_t length; *(text += strspn (text, " ,{")); text += length)
    {
      length = strcspn (text, ",");
      if (last && is_modifier (text))
        modify (last, text);
      else if (is_in_address && is_number (text))
        last->value = number_of (text);
      else if (is_in_address)
        last->index = register_place (text);
      else if (operands->n < MAX_OPERANDS)
        {
          /* What follows an address is added to its base afterwards.  */
          if (last && last->kind == OPERAND_MEMORY)
            last->changes_base = true;
          last = &operands->each[operands->n++];
          *last = read_operand (text);
          is_in_address = last->kind == OPERAND_MEMORY;
        }
      if (is_in_address && memchr (text, ']', length))
        {
          is_in_address = false;
          last->changes_base = memchr (text, '!', length);
        }
    }
}
