/* Having an AArch64 thread repeat or finish a system call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/cpu.h"

#include "converter/record/lookahead/aarch64/liveness.h"
#include "converter/record/lookahead/aarch64/register-set.h"

#include <signal.h>
#include <string.h>
#include <sys/syscall.h>

/* From the kernel: NT_ARM_GCS.  */
#define GUARDED_STACK_REGISTERS 0x410

/* What lies below the frame while the trampoline looks for signs of a handler.
   The kernel puts X29 and X30 at the top of a signal's frame.  */
struct preamble
{
  uint64_t frame_record[2];
  stack_t alternate; /* The stack pointer is here.  */
  _Alignas(16) uint64_t arguments[2];
};

_Static_assert(sizeof (struct preamble) == 16 + 48
                   && offsetof (struct trampoline_frame, result) == 24
                   && offsetof (struct trampoline_frame, number) == 96
                   && CPU_TRAMPOLINE_SIZE == 184,
               "as in the code");

/* It starts with a call of sigaltstack, and leaves the flags alone.  */
__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        ".globl cpu_trampoline_code\n"
        ".hidden cpu_trampoline_code\n"
        "cpu_trampoline_code:\n"
        "   svc 0\n"
        /* If a handler has run, on either stack, the result stands.  */
        "   ldr x0, [sp]\n"
        "   ldr x1, [sp, 16]\n"
        "   cbz x1, 1f\n"
        "   add x0, x0, x1\n"
        "   and x0, x0, -16\n"
        "   ldp x0, x1, [x0, -16]\n"
        "   eor x0, x0, x29\n"
        "   eor x1, x1, x30\n"
        "   orr x0, x0, x1\n"
        "   cbz x0, 3f\n"
        "1: ldr x0, [sp, -8]\n"
        "   cbnz x0, 3f\n"
        "   ldp x0, x1, [sp, 32]\n"
        "   add sp, sp, 48\n"
        /* After a failure, go back to the program's own call.  */
        "   ldr x8, [sp, 24]\n" /* result */
        "   tbz x8, 63, 2f\n"
        "   ldp x1, x17, [sp, 80]\n" /* program_counter, stack_pointer */
        "   sub x1, x1, 4\n"
        "   b 5f\n"
        "2: ldr x8, [sp, 96]\n" /* number */
        "   svc 0\n"
        "   bic x0, x0, x0, asr 63\n"
        "   ldr x1, [sp, 24]\n"
        "   add x1, x1, x0\n"
        "   str x1, [sp, 24]\n"
        "   ldr x1, [sp]\n" /* expected */
        "   eor x0, x0, x1\n"
        "   cbnz x0, 4f\n"
        "   mov x0, -1\n"
        "   str x0, [sp]\n"
        "   ldp x1, x2, [sp, 8]\n" /* next */
        "   ldr x0, [sp, 32]\n"    /* arguments */
        "   b 2b\n"
        "3: add sp, sp, 48\n"
        "4: ldr x0, [sp, 24]\n"
        "   ldr x17, [sp, 88]\n"
        "   ldr x1, [sp, 80]\n"
        /* Nothing that is still needed may be below the stack pointer.  */
        "5: ldr x8, [sp, 96]\n"
        "   str x1, [x17, -16]\n"
        "   ldp x1, x2, [sp, 40]\n"
        "   ldp x3, x4, [sp, 56]\n"
        "   ldr x5, [sp, 72]\n"
        "   sub sp, x17, 16\n"
        "   ldr x17, [sp], 16\n"
        "   ret x17\n"
        ".org cpu_trampoline_code + 184\n"
        ".popsection");

/* Only the trampoline can tell whether the failure came from a handler.  */
bool
cpu_restart_system_call (pid_t tid __attribute__ ((unused)),
                         const struct cpu_registers *registers
                         __attribute__ ((unused)))
{
  return false;
}

/* A call preserves every register but X0, and going back takes one.  */
static bool
can_return (pid_t tid, const struct cpu_registers *registers)
{
  uint64_t guards = 0;
  read_register_set (tid, GUARDED_STACK_REGISTERS, &guards, sizeof guards);
  return (!guards
          && (registers->call_stage == CALL_EXECUTED
              || scratch_is_dead (tid, registers->general.pc)));
}

static bool
write_preamble (pid_t tid, uint64_t address, const struct system_call *call)
{
  struct preamble preamble
      = { .arguments = { call->arguments[0], call->arguments[1] } };
  struct iovec from = { &preamble, sizeof preamble };
  struct iovec to = { (void *)address, sizeof preamble };
  return process_vm_writev (tid, &from, 1, &to, 1, 0) == sizeof preamble;
}

void
cpu_enter_trampoline (pid_t tid, const struct cpu_registers *registers,
                      const struct system_call *call, uint64_t code,
                      uint64_t frame)
{
  uint64_t preamble = frame - sizeof (struct preamble);
  if (!can_return (tid, registers) || !write_preamble (tid, preamble, call))
    return;
  struct user_regs_struct r = registers->general;
  memcpy (r.regs, call->arguments, sizeof call->arguments);
  r.regs[SYSTEM_CALL_REGISTER] = SYS_sigaltstack;
  r.regs[0] = 0;
  r.regs[1] = r.sp = preamble + offsetof (struct preamble, alternate);
  r.pc = code;
  write_register_set (tid, NT_PRSTATUS, &r, sizeof r);
}

void
cpu_leave_trampoline (pid_t tid, struct cpu_registers *registers,
                      const struct trampoline_frame *frame)
{
  struct user_regs_struct *r = &registers->general;
  memcpy (r->regs, frame->arguments, sizeof frame->arguments);
  r->regs[0] = frame->result;
  r->pc = frame->program_counter;
  r->sp = frame->stack_pointer;
  write_register_set (tid, NT_PRSTATUS, r, sizeof *r);
}
