/* Having a stopped thread make one more system call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/trampoline.h"

#include "common/util/base.h"
#include "converter/record/lookahead/vdso.h"

#include <sys/mman.h>
#include <sys/ptrace.h>

#define STACK_ALIGNMENT 16

static bool
write_words (pid_t tid, uint64_t address, const void *words, size_t size)
{
  for (size_t done = 0; done < size; done += sizeof (long))
    {
      long word;
      memcpy (&word, (const char *)words + done, sizeof word);
      if (ptrace (PTRACE_POKEDATA, tid, address + done, word) != 0)
        return false;
    }
  return true;
}

uint64_t
trampoline_push (struct tracee *tracee, const void *words, size_t size)
{
  uint64_t top = cpu_stack_pointer (&tracee->registers) - CPU_RED_ZONE;
  uint64_t address = (top - tracee->pushed - size) & -STACK_ALIGNMENT;
  tracee->pushed = top - address;
  return (memory_allows (tracee->memory, address, size, PROT_WRITE)
                  && write_words (tracee->tid, address, words, size)
              ? address
              : 0);
}

/* Return where the code belongs, or 0 if the process has no vDSO.  */
static uint64_t
code_address (const struct memory *memory)
{
  const struct region *vdso = vdso_region (memory);
  return vdso ? vdso->end - sizeof cpu_trampoline_code : 0;
}

/* Return the address of the code, or 0 if it has no room.  */
static uint64_t
place_code (const struct tracee *tracee)
{
  static const uint8_t unused[2 * sizeof cpu_trampoline_code];
  const size_t size = sizeof cpu_trampoline_code;
  uint8_t found[sizeof unused];
  uint64_t code = code_address (tracee->memory);
  return (
      code && memory_read (tracee->memory, code - size, found, sizeof found)
              && (memcmp (found + size, cpu_trampoline_code, size) == 0
                  || (memcmp (found, unused, sizeof found) == 0
                      && write_words (tracee->tid, code, cpu_trampoline_code,
                                      size)))
          ? code
          : 0);
}

bool
trampoline_enter (struct tracee *tracee, const struct continuation *rest)
{
  struct trampoline_frame frame
      = { .expected = rest->expected ? rest->expected : UINT64_MAX,
          .next = { rest->next[0], rest->next[1] },
          .result = tracee->call.result,
          .program_counter = cpu_program_counter (&tracee->registers),
          .stack_pointer = cpu_stack_pointer (&tracee->registers),
          .number = rest->call.number };
  memcpy (frame.arguments, tracee->call.arguments, sizeof frame.arguments);
  uint64_t code = place_code (tracee);
  uint64_t address = code ? trampoline_push (tracee, &frame, sizeof frame) : 0;
  if (address)
    cpu_enter_trampoline (tracee->tid, &tracee->registers, &rest->call, code,
                          address);
  return address;
}

/* Otherwise each pause in a long transfer would add a frame.  */
bool
trampoline_leave (struct tracee *tracee)
{
  uint64_t offset = cpu_program_counter (&tracee->registers)
                    - code_address (tracee->memory);
  struct trampoline_frame frame;
  if (tracee->call.result <= 0 || offset >= sizeof cpu_trampoline_code
      || !memory_read (tracee->memory, cpu_stack_pointer (&tracee->registers),
                       &frame, sizeof frame))
    return false;
  tracee->call.result = frame.result += tracee->call.result;
  memcpy (tracee->call.arguments, frame.arguments, sizeof frame.arguments);
  cpu_leave_trampoline (tracee->tid, &tracee->registers, &frame);
  return true;
}
