/* Whether AArch64 code needs the register that the trampoline changes.
   SPDX-License-Identifier: GPL-3.0-or-later  */

/* That is X17, which the ABI lets a linker's veneer change in any call.  So it
   is dead if no instruction names it before the next call or return.  */

#include "converter/record/lookahead/aarch64/liveness.h"

#include "converter/record/lookahead/aarch64/encoding.h"
#include "converter/record/lookahead/protocol.h"

#include <errno.h>
#include <sys/ptrace.h>

#define MAX_INSTRUCTIONS 256

struct flow
{
  uint32_t mask, value;
  uint8_t fields; /* Those that may name a register.  */
  bool goes_on;
  uint8_t target_low, target_width;
};

/* The first that matches counts.  */
static const struct flow flows[] = {
  { 0xffc003ff, 0xf94003f1, 0, false, 0, 0 },           /* ldr x17, [sp, N] */
  { 0xfc000000, 0x14000000, 0, false, 0, 26 },          /* b */
  { 0xfc000000, 0x94000000, 0, false, 0, 0 },           /* bl */
  { 0xff000000, 0x54000000, 0, true, 5, 19 },           /* b.cond */
  { 0x7e000000, 0x34000000, RD, true, 5, 19 },          /* cbz */
  { 0x7e000000, 0x36000000, RD, true, 5, 14 },          /* tbz */
  { 0xfe600000, 0xd6200000, RN, false, 0, 0 },          /* blr */
  { 0xfe600000, 0xd6400000, RN, false, 0, 0 },          /* ret */
  { 0xffe0001f, 0xd4200000, 0, false, 0, 0 },           /* brk */
  { 0xfe000000, 0xd4000000, RD, true, 0, 0 },           /* svc, mrs */
  { 0x1f000000, 0x10000000, RD, true, 0, 0 },           /* adrp */
  { 0x1f800000, 0x12800000, RD, true, 0, 0 },           /* movz */
  { 0x1f800000, 0x13800000, RD | RN | RM, true, 0, 0 }, /* extr */
  { 0x1c000000, 0x10000000, RD | RN, true, 0, 0 }, /* add with a constant */
  { 0x3b000000, 0x39000000, RD | RN, true, 0, 0 }, /* ldr at a constant */
  { 0x3b200000, 0x38000000, RD | RN, true, 0, 0 },
  { 0x3a000000, 0x28000000, RD | RN | RA, true, 0, 0 },         /* ldp */
  { 0xbfa07c00, 0x08207c00, RD | RN | RM | PAIRS, true, 0, 0 }, /* casp */
  { 0, 0, RD | RN | RA | RM, true, 0, 0 }
};

/* Any other branch, such as that of a switch, leads who knows where.  */
static bool
is_unknown_branch (uint32_t code, const struct flow *flow)
{
  return !flow->mask && field (code, 26, 3) == 5;
}

struct worklist
{
  size_t n;
  uint64_t addresses[MAX_INSTRUCTIONS + 2];
};

static void
reach (struct worklist *list, uint64_t address)
{
  for (size_t i = 0; i < list->n; i++)
    if (list->addresses[i] == address)
      return;
  list->addresses[list->n++] = address;
}

bool
scratch_is_dead (pid_t tid, uint64_t address)
{
  struct worklist list = { 1, { address } };
  for (size_t i = 0; i < list.n; i++)
    {
      address = list.addresses[i];
      errno = 0;
      uint32_t code = ptrace (PTRACE_PEEKTEXT, tid, address, NULL);
      const struct flow *flow = flows;
      while ((code & flow->mask) != flow->value)
        flow++;
      if (errno || list.n > MAX_INSTRUCTIONS || is_unknown_branch (code, flow)
          || named_registers (code, flow->fields) >> TRAMPOLINE_REGISTER & 1)
        return false;
      if (flow->goes_on)
        reach (&list, address + INSTRUCTION_SIZE);
      if (flow->target_width)
        reach (&list, address
                          + INSTRUCTION_SIZE
                                * signed_field (code, flow->target_low,
                                                flow->target_width));
    }
  return true;
}
