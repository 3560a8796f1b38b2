/* The instructions and control-flow graph of one function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_MACHINE_MACHINE_H
#define AFDO_BINARY_MACHINE_MACHINE_H

#include "common/flow/dominance.h"
#include "converter/binary/binary.h"

/* Where control goes after an instruction.  */
enum control
{
  CONTROL_NEXT,
  CONTROL_CONDITIONAL,
  CONTROL_JUMP,
  CONTROL_INDIRECT_JUMP,
  CONTROL_CALL,
  CONTROL_INDIRECT_CALL,
  CONTROL_RETURN,
  CONTROL_TRAP
};

/* What an instruction does, as far as its cost depends on it.  */
enum operation
{
  OPERATION_NOP,
  OPERATION_MOVE,
  OPERATION_STACK, /* Push and pop.  */
  OPERATION_INTEGER,
  OPERATION_COMPARE,
  OPERATION_MULTIPLY,
  OPERATION_DIVIDE, /* Square roots too.  */
  OPERATION_FLOAT,
  OPERATION_VECTOR,
  OPERATION_CONTROL,
  OPERATION_SLOW /* Atomics, repeated string operations, system calls.  */
};

/* An instruction's part in a run of them that Linux may replace, so that a
   recorded address may lie anywhere in the run.  */
enum patch
{
  PATCH_NONE,
  PATCH_FIRST,
  PATCH_LATER
};

struct instruction
{
  uint64_t address;
  uint64_t target; /* Of a direct jump or call.  */
  uint8_t size;
  enum control control : 8;
  enum operation operation : 8;
  bool loads, stores;
  bool never_returns; /* For a call.  */
  bool fuses;         /* x86 macro-fuses it with a conditional jump.  */
  /* For an operation on vectors, else 0: the bytes of a vector in memory, or
     without one in a register; and of the smallest element that it shows.  */
  uint8_t vector_size, element_size;
  bool resizes_elements;
  enum patch patch : 7;
  bool has_thunk : 1; /* It is an indirect branch by way of one.  */
  /* Equal for those of a function that can run with no branch taken.  */
  uint32_t stretch;
};

/* A call ends a block only if it never returns.  */
struct machine_block
{
  uint32_t first, n_instructions;
  bool padding;     /* Only no-ops, which nothing reaches.  */
  bool landing_pad; /* Nothing in the graph reaches it, as in a handler.  */
  bool may_leave;   /* It ends in a return, a trap, a call that never returns
                       or what may be a tail call.  */
};

struct machine_edge
{
  uint32_t src, dest;
  bool taken; /* By a jump rather than by falling through.  */
  /* It alone repeats a loop, which only the other edge from SRC leaves, but to
     a dead end.  */
  bool controls_loop;
  /* If so, and the loop's bounds are constant, its trips: at least 2.  */
  uint32_t trips;
};

/* A function together with its .cold part.  The arrays are stb arrays;
   instructions and blocks are in address order, and edges in order of SRC.
   An indirect jump has an edge to each entry of its table; where the table is
   unknown, to each block that may be one.  */
struct machine_function
{
  const struct symbol *symbol;
  struct instruction *instructions;
  struct machine_block *blocks;
  struct machine_edge *edges;
  uint32_t entry_block;
};

static inline bool
instruction_is_call (const struct instruction *insn)
{
  return insn->control == CONTROL_CALL
         || insn->control == CONTROL_INDIRECT_CALL;
}

/* Whether INSN is a jump or call that has its target in it.  */
static inline bool
instruction_is_direct (const struct instruction *insn)
{
  return insn->control == CONTROL_CONDITIONAL || insn->control == CONTROL_JUMP
         || insn->control == CONTROL_CALL;
}

static inline bool
instruction_is_indirect (const struct instruction *insn)
{
  return insn->control == CONTROL_INDIRECT_JUMP
         || insn->control == CONTROL_INDIRECT_CALL;
}

/* Whether INSN runs into a conditional jump that lies before END.  It need not
   be one that FUSES with the jump.  */
static inline bool
precedes_conditional (const struct instruction *insn,
                      const struct instruction *end)
{
  return insn->control == CONTROL_NEXT && insn + 1 < end
         && insn[1].control == CONTROL_CONDITIONAL;
}

/* Return the index of the last instruction of BLOCK.  */
static inline uint32_t
block_last (const struct machine_block *block)
{
  return block->first + block->n_instructions - 1;
}

/* Return the last instruction of block number BLOCK of CODE.  */
static inline const struct instruction *
last_instruction (const struct machine_function *code, uint32_t block)
{
  return &code->instructions[block_last (&code->blocks[block])];
}

/* Whether block number BLOCK of CODE ends the program or throws.  */
static inline bool
is_dead_end (const struct machine_function *code, uint32_t block)
{
  const struct instruction *last = last_instruction (code, block);
  return last->never_returns || last->control == CONTROL_TRAP;
}

/* Decode SYMBOL, which is not a cold part.  Blocks also start at the addresses
   in the stb array SEEN_TARGETS, where branches were seen to land.  */
void machine_function_init (struct machine_function *function,
                            const struct binary *binary,
                            const struct symbol *symbol,
                            const uint64_t *seen_targets);
void machine_function_deinit (struct machine_function *function);

/* Return the index of the instruction that starts at ADDRESS, or -1.  */
ptrdiff_t machine_instruction_at (const struct machine_function *function,
                                  uint64_t address);

/* Likewise, but any ADDRESS in a patched instruction stands for that.  */
ptrdiff_t
machine_recorded_instruction (const struct machine_function *function,
                              uint64_t address);

/* Return the index of the block that holds instruction number INDEX.  */
uint32_t machine_block_of (const struct machine_function *function,
                           uint32_t index);

/* Return the index of the first edge from block SRC or a later one.  */
size_t machine_first_edge_from (const struct machine_function *code,
                                uint32_t src);

/* Return the index of the edge that a jump takes from the block of instruction
   number FROM to that of number TO, or -1.  */
ptrdiff_t machine_taken_edge (const struct machine_function *code,
                              uint32_t from, uint32_t to);

void machine_dominance_init (struct dominance *dominance,
                             const struct machine_function *code);

enum syntax
{
  SYNTAX_ATT,
  SYNTAX_INTEL
};

/* An instruction as a listing shows it.  */
struct instruction_text
{
  uint64_t address;  /* Within its section, in a relocatable file.  */
  int address_width; /* The digits that objdump gives that section.  */
  const unsigned char *bytes;
  const char *text; /* Valid until the next call; null if undecodable.  */
};

/* Only x86-64 has more than one SYNTAX.  */
struct instruction_text
instruction_text (const struct binary *binary,
                  const struct instruction *instruction, enum syntax syntax);

#endif
