/* The names of the AArch64 instructions that are not followed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/cpu.h"

/* The first that matches counts.  Capstone 4 knows few of these.  */
static const struct
{
  uint32_t mask, value;
  const char *name;
} names[] = {
  { 0xffffff60, 0xd53be040, "mrs cntvct_el0" },
  { 0xffffffc0, 0xd53b2400, "mrs rndr" },
  { 0xffffffe0, 0xd5380000, "mrs midr_el1" },
  { 0xfff00000, 0xd5300000, "mrs" },
  { 0xffffffff, 0xd503251f, "chkfeat" },
  { 0xffffffbf, 0xd503211f, "pac" },
  { 0xfffff01f, 0xd503201f, "hint" },
  { 0xfffff8ff, 0xd503407f, "smstart or smstop" },
  { 0xfff80000, 0xd5080000, "sys" },
  { 0xffe00000, 0xd5000000, "msr" },
  { 0xffe0001f, 0xd4200000, "brk" },
  { 0xffff0000, 0x00000000, "udf" },
  { 0xffff0000, 0xdac10000, "pac" },
  { 0xffe0fc00, 0x9ac03000, "pacga" },
  { 0xff200400, 0xf8200400, "ldraa" },
  { 0xffe0f800, 0x9ac01000, "irg or gmi" },
  { 0xbfc00000, 0x91800000, "addg or subg" },
  { 0xff200000, 0xd9200000, "ldg or stg" },
  { 0xfe400000, 0x68000000, "stgp" },
  { 0xfbe00c00, 0x19c00400, "set" },
  { 0xfb200c00, 0x19000400, "cpy" },
  { 0xfe00e000, 0xa4006000, "ldff1" },
  { 0xfe10e000, 0xa410a000, "ldnf1" },
  { 0xfe000000, 0xe4000000, "SVE scatter" },
  { 0xbe000000, 0x84000000, "SVE gather" },
  { 0x1e000000, 0x04000000, "SVE" },
  { 0x9e000000, 0x80000000, "SME" },
  { 0x00000000, 0x00000000, "unknown" },
};

/* The engine's NUMBER is the instruction itself.  */
const char *
cpu_instruction_name (uint32_t number)
{
  size_t i = 0;
  while ((number & names[i].mask) != names[i].value)
    i++;
  return names[i].name;
}
