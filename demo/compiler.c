/* Compile a script to bytecode in one pass, by recursive descent.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bytecode.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct compiler
{
  struct lexer *lexer;
  struct bytecode *code;
  char variables[MAX_INSTRUCTIONS + 1][TOKEN_SIZE];
};

static const struct binary_operator
{
  const char *token;
  int precedence;
  enum opcode opcode;
} operators[] = { { "<", 1, OP_LESS },     { ">", 1, OP_GREATER },
                  { "==", 1, OP_EQUAL },   { "!=", 1, OP_UNEQUAL },
                  { "&", 2, OP_AND },      { "+", 3, OP_ADD },
                  { "-", 3, OP_SUBTRACT }, { "*", 4, OP_MULTIPLY },
                  { "/", 4, OP_DIVIDE },   { "%", 4, OP_REMAINDER },
                  { NULL, 0, OP_STOP } };

static void expression (struct compiler *compiler, int lowest_precedence);

static struct instruction *
emit (struct compiler *compiler, enum opcode opcode, int operand)
{
  struct bytecode *code = compiler->code;
  if (code->n_instructions == MAX_INSTRUCTIONS - 1)
    lexer_fail (compiler->lexer, "a shorter script");
  struct instruction *instruction
      = &code->instructions[code->n_instructions++];
  *instruction
      = (struct instruction){ opcode, operand, compiler->lexer->line };
  return instruction;
}

/* Read a variable's name, and return its index.  */
static int
variable (struct compiler *compiler)
{
  const char *name = compiler->lexer->token;
  if (!isalpha ((unsigned char)name[0]))
    lexer_fail (compiler->lexer, "a name");
  int index = 0;
  while (compiler->variables[index][0]
         && strcmp (compiler->variables[index], name) != 0)
    index++;
  memcpy (compiler->variables[index], name, TOKEN_SIZE);
  lexer_advance (compiler->lexer);
  return index;
}

/* Read a number, and return its index among the constants.  */
static int
constant (struct compiler *compiler)
{
  const char *text = compiler->lexer->token;
  struct value *value
      = &compiler->code->constants[compiler->code->n_constants];
  char *end;
  if (strchr (text, '.'))
    *value = (struct value){ REAL, .real = strtod (text, &end) };
  else
    *value = (struct value){ INTEGER, .integer = strtoll (text, &end, 10) };
  if (*end)
    lexer_fail (compiler->lexer, "a number");
  lexer_advance (compiler->lexer);
  return compiler->code->n_constants++;
}

/* Compile an expression between OPEN and CLOSE, if OPEN comes next.  */
static bool
enclosed (struct compiler *compiler, const char *open, const char *close)
{
  if (!lexer_accept (compiler->lexer, open))
    return false;
  expression (compiler, 1);
  lexer_expect (compiler->lexer, close);
  return true;
}

static void
operand (struct compiler *compiler)
{
  if (isdigit ((unsigned char)compiler->lexer->token[0]))
    emit (compiler, OP_CONSTANT, constant (compiler));
  else if (enclosed (compiler, "[", "]"))
    emit (compiler, OP_LOAD_CELL, 0);
  else if (!enclosed (compiler, "(", ")"))
    emit (compiler, OP_LOAD, variable (compiler));
}

static void
expression (struct compiler *compiler, int lowest_precedence)
{
  operand (compiler);
  const struct binary_operator *op = operators;
  while (op->token)
    if (op->precedence >= lowest_precedence
        && lexer_accept (compiler->lexer, op->token))
      {
        expression (compiler, op->precedence + 1);
        emit (compiler, op->opcode, 0);
        op = operators;
      }
    else
      op++;
}

static void statement (struct compiler *compiler);

/* Compile the condition and the block of an "if" or a "while".  */
static void
conditional (struct compiler *compiler, bool repeats)
{
  int start = compiler->code->n_instructions;
  expression (compiler, 1);
  struct instruction *leave = emit (compiler, OP_JUMP_IF_ZERO, 0);
  lexer_expect (compiler->lexer, "{");
  while (!lexer_accept (compiler->lexer, "}"))
    statement (compiler);
  if (repeats)
    emit (compiler, OP_JUMP, start);
  leave->operand = compiler->code->n_instructions;
}

static void
assignment (struct compiler *compiler)
{
  bool to_cell = enclosed (compiler, "[", "]");
  int index = to_cell ? 0 : variable (compiler);
  lexer_expect (compiler->lexer, "=");
  expression (compiler, 1);
  emit (compiler, to_cell ? OP_STORE_CELL : OP_STORE, index);
}

static void
statement (struct compiler *compiler)
{
  if (lexer_accept (compiler->lexer, "if"))
    conditional (compiler, false);
  else if (lexer_accept (compiler->lexer, "while"))
    conditional (compiler, true);
  else if (lexer_accept (compiler->lexer, "print"))
    {
      expression (compiler, 1);
      emit (compiler, OP_PRINT, 0);
    }
  else
    assignment (compiler);
}

void
compile (struct lexer *lexer, struct bytecode *code)
{
  struct compiler compiler = { .lexer = lexer, .code = code };
  lexer_advance (lexer);
  while (lexer->token[0])
    statement (&compiler);
  emit (&compiler, OP_STOP, 0);
}
