/* Changing in a line table what libdw would refuse or misread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* The linker leaves the rows of discarded code at address 0 or -1, from where
   they can reach into real code, and libdw sorts them in among its rows.  And
   libdw refuses a whole table for one column or discriminator that is wider
   than its own fields.  So step over the opcodes, and change such operands in
   place.  Reading the rows, and reporting damage, is left to libdw.  */

#include "converter/binary/internal.h"

#include "common/util/cursor.h"
#include "common/util/error.h"

#include <dwarf.h>

#define LIBDW_MAX_COLUMN 0xffff
#define LIBDW_DISCRIMINATOR_MASK 0xffffff

/* As the top byte of an address, this puts it far from any code.  */
#define FAR_AWAY 0x40

#define LEB_BITS 7
#define LEB_MORE 0x80

struct line_program
{
  const struct binary *binary;
  struct cursor cur;
  unsigned char *bytes; /* The data of CUR.  */
  unsigned opcode_base;
  const unsigned char *n_operands; /* Of each standard opcode, from 1.  */
  enum
  {
    SEQUENCE_UNPLACED,
    SEQUENCE_KEPT,
    SEQUENCE_DISCARDED
  } sequence;
};

static uint64_t
take (struct line_program *program, size_t size)
{
  return cursor_number (&program->cur, size, "a field");
}

static uint64_t
take_leb (struct line_program *program)
{
  uint64_t value = 0, byte = LEB_MORE;
  for (unsigned shift = 0; byte & LEB_MORE; shift += LEB_BITS)
    {
      byte = take (program, 1);
      if (shift < 64)
        value |= (byte & ~LEB_MORE) << shift;
    }
  return value;
}

/* Replace the number that was just read from START with the smaller VALUE.  */
static void
rewrite_leb (struct line_program *program, size_t start, uint64_t value)
{
  for (size_t i = start; i < program->cur.pos; i++, value >>= LEB_BITS)
    program->bytes[i] = (program->bytes[i] & LEB_MORE) | (value % LEB_MORE);
}

/* Leave PROGRAM at its first opcode, and make it end with its last.  */
static void
read_header (struct line_program *program)
{
  struct cursor *cur = &program->cur;
  uint64_t length = take (program, 4);
  size_t offset_size = length == DWARF3_LENGTH_64_BIT ? 8 : 4;
  if (offset_size == 8)
    length = take (program, 8);
  if (length < cur->size - cur->pos)
    cur->size = cur->pos + length;
  uint64_t version = take (program, 2);
  if (version >= 5)
    cursor_take (cur, 2, "the sizes of addresses");
  uint64_t header_length = take (program, offset_size);
  size_t start = cur->pos;
  cursor_take (cur, version >= 4 ? 5 : 4, "the parameters of special opcodes");
  program->opcode_base = take (program, 1);
  program->n_operands
      = cursor_take (cur, program->opcode_base - 1, "the standard opcodes");
  cursor_take (cur, header_length - (cur->pos - start), "the names of files");
}

static void
fix_up_address (struct line_program *program)
{
  uint64_t address = take (program, 8);
  if (program->sequence == SEQUENCE_UNPLACED)
    program->sequence
        = (binary_is_code (program->binary, address) ? SEQUENCE_KEPT
                                                     : SEQUENCE_DISCARDED);
  if (program->sequence == SEQUENCE_DISCARDED && !program->cur.error)
    program->bytes[program->cur.pos - 1] = FAR_AWAY;
}

static void
fix_up_extended (struct line_program *program)
{
  uint64_t length = take_leb (program);
  size_t start = program->cur.pos;
  uint64_t opcode = take (program, 1);
  if (opcode == DW_LNE_end_sequence)
    program->sequence = SEQUENCE_UNPLACED;
  else if (opcode == DW_LNE_set_address)
    fix_up_address (program);
  else if (opcode == DW_LNE_set_discriminator)
    {
      /* The high bits number the copies of a block, which add up anyway.  */
      uint64_t value = take_leb (program);
      if (value > LIBDW_DISCRIMINATOR_MASK)
        rewrite_leb (program, start + 1, value & LIBDW_DISCRIMINATOR_MASK);
    }
  cursor_take (&program->cur, length - (program->cur.pos - start), "operands");
}

static void
fix_up_instruction (struct line_program *program)
{
  uint64_t opcode = take (program, 1);
  size_t operands = program->cur.pos;
  if (opcode >= program->opcode_base)
    return;
  if (opcode == 0)
    fix_up_extended (program);
  else if (opcode == DW_LNS_fixed_advance_pc)
    take (program, 2);
  else if (opcode != DW_LNS_set_column)
    for (int i = 0; i < program->n_operands[opcode - 1]; i++)
      take_leb (program);
  else if (take_leb (program) > LIBDW_MAX_COLUMN)
    rewrite_leb (program, operands, 0);
}

void
fix_up_line_table (struct binary *binary, Dwarf_Die *top)
{
  const struct elf_file *file = binary_debug_file (binary);
  Dwarf_Attribute found;
  Dwarf_Word offset;
  if (dwarf_cu_getdwarf (top->cu) != file->dwarf
      || dwarf_formudata (dwarf_attr (top, DW_AT_stmt_list, &found), &offset))
    return;
  void **done = map_slot (&binary->fixed_line_tables, &offset, sizeof offset);
  if (*done)
    return;
  *done = binary;
  Elf_Data *tables = elf_getdata (elf_file_debug_section (file, "line"), NULL);
  if (!tables || offset >= tables->d_size)
    return;

  unsigned char *bytes = (unsigned char *)tables->d_buf + offset;
  struct line_program program = {
    .binary = binary,
    .cur = { file->path, .data = bytes, .size = tables->d_size - offset },
    .bytes = bytes,
  };
  read_header (&program);
  while (!program.cur.error && program.cur.pos < program.cur.size)
    fix_up_instruction (&program);
  error_free (program.cur.error);
}
