/* The state of an x86-64 thread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_X86_64_CPU_REGISTERS_H
#define AFDO_RECORD_LOOKAHEAD_X86_64_CPU_REGISTERS_H

#include <elf.h>
#include <linux/audit.h>
#include <stdint.h>
#include <sys/user.h>

#define CPU_AUDIT_ARCH AUDIT_ARCH_X86_64
#define CPU_ELF_MACHINE EM_X86_64

/* How far below the stack pointer a function may keep data.  */
#define CPU_RED_ZONE 128

/* The most bytes that come before the jump of a stub in the PLT.  */
#define CPU_PLT_PREFIX 4

/* The engine tells what each step reads and writes exactly enough to follow a
   reading of the clock.  Functions return values in RAX, RDX, XMM0 and XMM1.
 */
#define CPU_FOLLOWS_CLOCK true
#define CPU_RESULT_REGISTERS (1u << 0 | 1u << 2 | 3u << 16)

/* In bytes; a whole number of words.  */
#define CPU_TRAMPOLINE_SIZE 72

/* The components of XSAVE that are followed: x87, SSE, AVX and AVX-512.  In
   the standard layout they lie within this many bytes.  */
#define XSAVE_COMPONENTS 0xe7
#define XSAVE_SIZE 2688

struct cpu_registers
{
  _Alignas(64) uint8_t xsave[XSAVE_SIZE];
  struct user_regs_struct general;
  uint64_t shadow_stack; /* 0 if the thread has none.  */
};

#endif
