/* Run bytecode.  Types are checked as it runs, so most of this file is for
   cases that are rare, though the compiler cannot tell without a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bytecode.h"

#include <inttypes.h>
#include <stdlib.h>

#define N_CELLS 65536

struct machine
{
  const struct instruction *current;
  struct value *top; /* Just above the last value pushed.  */
  struct value stack[MAX_INSTRUCTIONS];
  struct value variables[MAX_INSTRUCTIONS];
  struct value cells[N_CELLS];
};

static _Noreturn void
fail (const struct machine *machine, const char *cause)
{
  fprintf (stderr, "line %d: %s\n", machine->current->line, cause);
  exit (EXIT_FAILURE);
}

/* Store A OPCODE B in RESULT.  Return false if it is no integer.  */
static bool
integer_operation (enum opcode opcode, int64_t a, int64_t b, int64_t *result)
{
  switch (opcode)
    {
    case OP_ADD:
      return !__builtin_add_overflow (a, b, result);
    case OP_SUBTRACT:
      return !__builtin_sub_overflow (a, b, result);
    case OP_MULTIPLY:
      return !__builtin_mul_overflow (a, b, result);
    case OP_DIVIDE:
    case OP_REMAINDER:
      if (b == 0 || (a == INT64_MIN && b == -1))
        return false;
      *result = opcode == OP_DIVIDE ? a / b : a % b;
      return true;
    case OP_AND:
      *result = a & b;
      return true;
    case OP_LESS:
      *result = a < b;
      return true;
    case OP_GREATER:
      *result = a > b;
      return true;
    default:
      *result = (a == b) == (opcode == OP_EQUAL);
      return true;
    }
}

/* Replace the two values on top of the stack with the result of OPCODE.  */
static void
operate (struct machine *machine, enum opcode opcode)
{
  const struct value *b = --machine->top;
  struct value *a = machine->top - 1;
  int64_t result;
  if (a->type == INTEGER && b->type == INTEGER
      && integer_operation (opcode, a->integer, b->integer, &result))
    {
      a->integer = result;
      return;
    }
  *a = real_operation (opcode, *a, *b);
  if (a->type == UNSET)
    fail (machine, "the operator needs integers");
}

static void
copy (struct value *to, const struct value *from)
{
  to->type = from->type;
  to->integer = from->integer;
}

static void
push (struct machine *machine, const struct value *value)
{
  if (value->type == UNSET)
    fail (machine, "the value was never set");
  copy (machine->top++, value);
}

/* Pop an index, and return the cell of memory that it names.  */
static struct value *
pop_cell (struct machine *machine)
{
  const struct value *index = --machine->top;
  if (index->type != INTEGER || index->integer < 0
      || index->integer >= N_CELLS)
    fail (machine, "no such cell");
  return &machine->cells[index->integer];
}

static bool
is_zero (const struct value *value)
{
  return value->type == INTEGER ? value->integer == 0 : value->real == 0;
}

static void
print (const struct value *value)
{
  if (value->type == INTEGER)
    printf ("%" PRId64 "\n", value->integer);
  else
    printf ("%.6f\n", value->real);
}

void
execute (const struct bytecode *code)
{
  static struct machine state;
  struct machine *machine = &state;
  machine->top = machine->stack;
  const struct instruction *next = code->instructions;
  for (;;)
    {
      machine->current = next++;
      int operand = machine->current->operand;
      switch (machine->current->opcode)
        {
        case OP_CONSTANT:
          push (machine, &code->constants[operand]);
          break;
        case OP_LOAD:
          push (machine, &machine->variables[operand]);
          break;
        case OP_STORE:
          copy (&machine->variables[operand], --machine->top);
          break;
        case OP_LOAD_CELL:
          push (machine, pop_cell (machine));
          break;
        case OP_STORE_CELL:
          {
            const struct value *value = --machine->top;
            copy (pop_cell (machine), value);
            break;
          }
        case OP_ADD:
          operate (machine, OP_ADD);
          break;
        case OP_SUBTRACT:
          operate (machine, OP_SUBTRACT);
          break;
        case OP_MULTIPLY:
          operate (machine, OP_MULTIPLY);
          break;
        case OP_LESS:
          operate (machine, OP_LESS);
          break;
        case OP_JUMP:
          next = &code->instructions[operand];
          break;
        case OP_JUMP_IF_ZERO:
          if (is_zero (--machine->top))
            next = &code->instructions[operand];
          break;
        case OP_PRINT:
          print (--machine->top);
          break;
        case OP_STOP:
          return;
        default:
          operate (machine, machine->current->opcode);
        }
    }
}
