/* The state of an AArch64 thread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_AARCH64_CPU_REGISTERS_H
#define AFDO_RECORD_LOOKAHEAD_AARCH64_CPU_REGISTERS_H

#include <elf.h>
#include <linux/audit.h>
#include <stdint.h>
#include <sys/user.h>

#define CPU_AUDIT_ARCH AUDIT_ARCH_AARCH64
#define CPU_ELF_MACHINE EM_AARCH64
#define CPU_RED_ZONE 0

/* The most bytes that come before the jump of a stub in the PLT.  */
#define CPU_PLT_PREFIX 20

/* The engine does not tell which vector registers a step uses, nor where it
   stores.  Functions return values in X0.  */
#define CPU_FOLLOWS_CLOCK false
#define CPU_RESULT_REGISTERS (1u << 0)

/* In bytes; a whole number of words.  */
#define CPU_TRAMPOLINE_SIZE 184

#define SYSTEM_CALL_REGISTER 8
#define TRAMPOLINE_REGISTER 17
#define N_VECTORS 32
#define N_PREDICATES 17 /* The last is the first-fault register.  */
#define MAX_VECTOR_SIZE 256

/* Without SVE, only the first 16 bytes of each of Z exist, and none of P.  */
struct vector_registers
{
  _Alignas(16) uint8_t z[N_VECTORS][MAX_VECTOR_SIZE];
  uint8_t p[N_PREDICATES][MAX_VECTOR_SIZE / 8];
  uint64_t fpsr, fpcr;
  uint32_t size; /* Of a vector of SVE, or 0.  */
};

enum call_stage
{
  CALL_NONE,
  CALL_AHEAD, /* The kernel goes back there, to restart one.  */
  CALL_RETURNED,
  CALL_EXECUTED /* A new program starts.  */
};

struct cpu_registers
{
  struct vector_registers vectors;
  struct user_regs_struct general;
  uint64_t thread_pointer;
  enum call_stage call_stage;
  uint64_t first_argument; /* For CALL_RETURNED.  */
};

/* Return the ADDRESS of code without its signature.  */
static inline uint64_t
strip_signature (uint64_t address)
{
  register uint64_t link __asm__("x30") = address;
  __asm__("hint 7 // xpaclri" : "+r"(link));
  return link;
}

#endif
