/* The registers of a stopped x86-64 thread.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/cpu.h"

#include <Zydis/Zydis.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#define CODE_SEGMENT_64 0x33
#define EFLAGS_RESUME (1 << 16)

/* From the kernel: NT_X86_SHSTK and ERESTARTNOHAND.  */
#define SHADOW_STACK_REGISTERS 0x204
#define RESTART_UNLESS_HANDLED 514

static bool
read_register_set (pid_t tid, long set, void *data, size_t size)
{
  return ptrace (PTRACE_GETREGSET, tid, set, &(struct iovec){ data, size })
         == 0;
}

bool
cpu_read_registers (pid_t tid, struct cpu_registers *registers)
{
  if (!read_register_set (tid, SHADOW_STACK_REGISTERS,
                          &registers->shadow_stack,
                          sizeof registers->shadow_stack))
    registers->shadow_stack = 0;
  return (ptrace (PTRACE_GETREGS, tid, NULL, &registers->general) == 0
          && registers->general.cs == CODE_SEGMENT_64
          && read_register_set (tid, NT_X86_XSTATE, registers->xsave,
                                sizeof registers->xsave));
}

uint64_t
cpu_program_counter (const struct cpu_registers *registers)
{
  return registers->general.rip;
}

uint64_t
cpu_stack_pointer (const struct cpu_registers *registers)
{
  return registers->general.rsp;
}

size_t
cpu_dwarf_registers (const struct cpu_registers *registers,
                     uint64_t values[MAX_DWARF_REGISTERS])
{
  const struct user_regs_struct *r = &registers->general;
  const uint64_t ordered[] = { r->rax, r->rdx, r->rcx, r->rbx, r->rsi, r->rdi,
                               r->rbp, r->rsp, r->r8,  r->r9,  r->r10, r->r11,
                               r->r12, r->r13, r->r14, r->r15, r->rip };
  memcpy (values, ordered, sizeof ordered);
  return sizeof ordered / sizeof *ordered;
}

uint64_t
cpu_code_address (uint64_t word)
{
  return word;
}

bool
cpu_leaves_system_call (const struct cpu_registers *registers,
                        struct system_call *call)
{
  const struct user_regs_struct *r = &registers->general;
  *call
      = (struct system_call){ (long)r->orig_rax,
                              { r->rdi, r->rsi, r->rdx, r->r10, r->r8, r->r9 },
                              (int64_t)r->rax };
  /* The number stays while the kernel moves the thread to a handler, or back
     to repeat the call.  An exec clears RCX.  */
  return (call->number >= 0
          && (r->rcx == r->rip
              || (r->rcx == 0
                  && (call->number == SYS_execve
                      || call->number == SYS_execveat))));
}

/* A fault sets this flag, so that the instruction can be tried again.  */
bool
cpu_leaves_fault (const struct cpu_registers *registers)
{
  return registers->general.eflags & EFLAGS_RESUME;
}

bool
cpu_restart_system_call (pid_t tid, const struct cpu_registers *registers)
{
  struct user_regs_struct r = registers->general;
  r.rax = -RESTART_UNLESS_HANDLED;
  ptrace (PTRACE_SETREGS, tid, NULL, &r);
  return true;
}

/* A system call leaves its return address in RCX and the flags in R11.  */
const uint8_t cpu_trampoline_code[CPU_TRAMPOLINE_SIZE] = {
  0x0f, 0x05,                   /* 0: syscall */
  0x48, 0x85, 0xc0,             /* test %rax, %rax */
  0x79, 0x02,                   /* jns 1f */
  0x31, 0xc0,                   /* xor %eax, %eax */
  0x48, 0x01, 0x44, 0x24, 0x18, /* 1: add %rax, result(%rsp) */
  0x48, 0x39, 0x04, 0x24,       /* cmp %rax, expected(%rsp) */
  0x75, 0x19,                   /* jne 2f */
  0x48, 0x83, 0x0c, 0x24, 0xff, /* orq $-1, expected(%rsp) */
  0x48, 0x8b, 0x74, 0x24, 0x08, /* mov next(%rsp), %rsi */
  0x48, 0x8b, 0x54, 0x24, 0x10, /* mov next+8(%rsp), %rdx */
  0x48, 0x8b, 0x44, 0x24, 0x60, /* mov number(%rsp), %rax */
  0x41, 0x53, 0x9d,             /* push %r11; popf */
  0xeb, 0xd3,                   /* jmp 0b */
  0x48, 0x83, 0xc4, 0x18,       /* 2: add $result, %rsp */
  0x41, 0x53, 0x9d,             /* push %r11; popf */
  0x58, 0x5f, 0x5e, 0x5a,       /* pop %rax; pop %rdi; pop %rsi; pop %rdx */
  0x41, 0x5a, 0x41, 0x58,       /* pop %r10; pop %r8 */
  0x41, 0x59, 0x59, 0x5c,       /* pop %r9; pop %rcx; pop %rsp */
  0x3e, 0xff, 0xe1              /* notrack jmp *%rcx */
};

static void
set_arguments (struct user_regs_struct *r, const uint64_t arguments[6])
{
  r->rdi = arguments[0];
  r->rsi = arguments[1];
  r->rdx = arguments[2];
  r->r10 = arguments[3];
  r->r8 = arguments[4];
  r->r9 = arguments[5];
}

void
cpu_enter_trampoline (pid_t tid, const struct cpu_registers *registers,
                      const struct system_call *call, uint64_t code,
                      uint64_t frame)
{
  struct user_regs_struct r = registers->general;
  set_arguments (&r, call->arguments);
  r.orig_rax = -1;
  r.rax = call->number;
  r.rip = code;
  r.rsp = frame;
  ptrace (PTRACE_SETREGS, tid, NULL, &r);
}

void
cpu_leave_trampoline (pid_t tid, struct cpu_registers *registers,
                      const struct trampoline_frame *frame)
{
  struct user_regs_struct *r = &registers->general;
  set_arguments (r, frame->arguments);
  r->rax = frame->result;
  r->rip = r->rcx = frame->program_counter;
  r->rsp = frame->stack_pointer;
  ptrace (PTRACE_SETREGS, tid, NULL, r);
}

const char *
cpu_instruction_name (uint32_t number)
{
  return (number <= ZYDIS_MNEMONIC_MAX_VALUE ? ZydisMnemonicGetString (number)
                                             : NULL);
}
