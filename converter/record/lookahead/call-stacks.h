/* Call stacks, from the unwind tables of the program.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_CALL_STACKS_H
#define AFDO_RECORD_LOOKAHEAD_CALL_STACKS_H

#include "converter/record/lookahead/cpu.h"
#include "converter/record/lookahead/images.h"
#include "converter/record/lookahead/memory.h"

#include <elfutils/libdwfl.h>

#define MAX_CALLERS 126
#define STACK_COPY_SIZE 65536

/* A zeroed one is ready for use.  */
struct stack_reader
{
  /* What libdw knows of the last few sets of code regions.  */
  struct code_tables
  {
    Dwfl *dwfl;
    uint32_t code_hash;
  } tables[16];

  const struct cpu_registers *registers;
  size_t size;
  uint8_t copy[STACK_COPY_SIZE]; /* From the stack pointer upwards.  */
};

/* Copy the stack of a stopped thread, so that it can go on while that is
   unwound.  REGISTERS must last until then.  */
void stack_reader_copy (struct stack_reader *reader, struct memory *memory,
                        const struct cpu_registers *registers);

/* Return the return addresses in the copy as an stb array, outermost first. */
uint64_t *stack_reader_unwind (struct stack_reader *reader,
                               const struct memory *memory,
                               struct images *images);

void stack_reader_deinit (struct stack_reader *reader);

/* Bring such an array *CALLERS to the moment after BRANCH.  */
void callers_follow (uint64_t **callers, const struct path_branch *branch);

#endif
