/* The registers of a stopped AArch64 thread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/cpu.h"

#include "converter/record/lookahead/aarch64/register-set.h"
#include "converter/record/lookahead/aarch64/system-call.h"

#include <asm/ptrace.h>
#include <signal.h>
#include <string.h>

#define LINK_REGISTER 30

/* From the kernel: NT_ARM_SSVE.  */
#define STREAMING_REGISTERS 0x40b

/* Vectors of SVE that are no more than those of Advanced SIMD are left out of
   its register set.  */
static void
read_scalable_vectors (pid_t tid, struct vector_registers *vectors)
{
  union
  {
    struct user_sve_header header;
    uint8_t bytes[SVE_PT_SVE_OFFSET
                  + SVE_PT_SVE_SIZE (MAX_VECTOR_SIZE / SVE_VQ_BYTES, 0)];
  } set;
  if (!read_register_set (tid, NT_ARM_SVE, &set, sizeof set))
    return;
  size_t size = vectors->size = set.header.vl, units = size / SVE_VQ_BYTES;
  if (!(set.header.flags & SVE_PT_REGS_SVE))
    return;
  for (int i = 0; i < N_VECTORS; i++)
    memcpy (vectors->z[i], set.bytes + SVE_PT_SVE_ZREG_OFFSET (units, i),
            size);
  for (int i = 0; i < N_PREDICATES; i++)
    memcpy (vectors->p[i], set.bytes + SVE_PT_SVE_PREG_OFFSET (units, i),
            size / 8);
}

static bool
read_vectors (pid_t tid, struct vector_registers *vectors)
{
  struct user_fpsimd_struct set;
  if (!read_register_set (tid, NT_FPREGSET, &set, sizeof set))
    return false;
  *vectors = (struct vector_registers){ .fpsr = set.fpsr, .fpcr = set.fpcr };
  for (int i = 0; i < N_VECTORS; i++)
    memcpy (vectors->z[i], &set.vregs[i], sizeof set.vregs[i]);
  read_scalable_vectors (tid, vectors);
  return true;
}

/* In that mode of SME, instructions mean something else.  */
static bool
is_streaming (pid_t tid)
{
  struct user_sve_header header;
  return (read_register_set (tid, STREAMING_REGISTERS, &header, sizeof header)
          && header.flags & SVE_PT_REGS_SVE);
}

bool
cpu_read_registers (pid_t tid, struct cpu_registers *registers)
{
  /* A 32-bit thread has a shorter set.  */
  if (read_register_set (tid, NT_PRSTATUS, &registers->general,
                         sizeof registers->general)
          != sizeof registers->general
      || !read_register_set (tid, NT_ARM_TLS, &registers->thread_pointer,
                             sizeof registers->thread_pointer)
      || is_streaming (tid) || !read_vectors (tid, &registers->vectors))
    return false;
  registers->call_stage = find_call_stage (tid, registers);
  return true;
}

uint64_t
cpu_program_counter (const struct cpu_registers *registers)
{
  return registers->general.pc;
}

uint64_t
cpu_stack_pointer (const struct cpu_registers *registers)
{
  return registers->general.sp;
}

size_t
cpu_dwarf_registers (const struct cpu_registers *registers,
                     uint64_t values[MAX_DWARF_REGISTERS])
{
  const struct user_regs_struct *r = &registers->general;
  memcpy (values, r->regs, sizeof r->regs);
  values[LINK_REGISTER] = strip_signature (r->regs[LINK_REGISTER]);
  values[LINK_REGISTER + 1] = r->sp;
  return LINK_REGISTER + 2;
}

uint64_t
cpu_code_address (uint64_t word)
{
  return strip_signature (word);
}

/* A fault leaves no trace in the registers.  */
bool
cpu_leaves_fault (const struct cpu_registers *registers
                  __attribute__ ((unused)))
{
  return false;
}
