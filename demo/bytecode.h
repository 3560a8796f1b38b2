/* The compiled form of a script, for a stack machine.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DEMO_BYTECODE_H
#define DEMO_BYTECODE_H

#include "lexer.h"

#include <stdint.h>

/* No instruction pushes more than one value, and no statement leaves any, so
   this also bounds the stack, the constants and the variables.  */
#define MAX_INSTRUCTIONS 4096

struct value
{
  enum
  {
    UNSET,
    INTEGER,
    REAL
  } type;
  union
  {
    int64_t integer;
    double real;
  };
};

enum opcode
{
  OP_CONSTANT,
  OP_LOAD,
  OP_STORE,
  OP_LOAD_CELL,
  OP_STORE_CELL,
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_REMAINDER,
  OP_AND,
  OP_LESS,
  OP_GREATER,
  OP_EQUAL,
  OP_UNEQUAL,
  OP_JUMP,
  OP_JUMP_IF_ZERO,
  OP_PRINT,
  OP_STOP
};

struct instruction
{
  enum opcode opcode;
  int operand; /* The index of a constant, variable or instruction.  */
  int line;
};

struct bytecode
{
  struct instruction instructions[MAX_INSTRUCTIONS];
  struct value constants[MAX_INSTRUCTIONS];
  int n_instructions, n_constants;
};

/* Compile the script that LEXER reads into the empty CODE.  */
void compile (struct lexer *lexer, struct bytecode *code);

/* Return LEFT OPCODE RIGHT, or an unset value if that needs integers.  */
struct value real_operation (enum opcode opcode, struct value left,
                             struct value right);

void execute (const struct bytecode *code);

#endif
