/* Running one instruction natively, on the copied registers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_STUB_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_X86_64_STUB_H

#include <Zydis/Zydis.h>
#include <stdbool.h>
#include <stdint.h>

typedef void stub_function (void);

/* Prepare, while system calls are allowed.  Return whether that worked.  */
bool stubs_init (void);

/* Whether there is no room for another stub until all are discarded.  */
bool stubs_are_full (void);
void stubs_discard (void);

/* Return a stub for DECODED, which is at CODE and uses the general REGISTERS,
   one bit for each, other than in an address.  If HAS_MEMORY, the stub finds
   that operand through state.operand.  */
stub_function *stub_make (const ZydisDecodedInstruction *decoded,
                          const uint8_t *code, unsigned registers,
                          bool has_memory);

/* A stub saves no register, and the call must spare the red zone.  */
static inline void
stub_run (stub_function *stub)
{
  __asm__ volatile("lea -128(%%rsp), %%rsp\n\t"
                   "push %%rbp\n\t"
                   "call *%0\n\t"
                   "pop %%rbp\n\t"
                   "lea 128(%%rsp), %%rsp"
                   : "+a"(stub)
                   :
                   : "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10",
                     "r11", "r12", "r13", "r14", "r15", "cc", "memory");
}

#endif
