/* What the recorder knows about each emulated architecture.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_QEMU_TARGET_H
#define AFDO_RECORD_EMULATE_QEMU_TARGET_H

#include <stdbool.h>
#include <stddef.h>

enum guest_transfer
{
  TRANSFER_NONE,
  TRANSFER_CONDITIONAL,
  TRANSFER_JUMP,
  TRANSFER_CALL,
  TRANSFER_RETURN
};

struct guest_target
{
  const char *name;                   /* As QEMU spells it.  */
  int mmap, munmap, execve, execveat; /* System call numbers.  */
  bool calls_push; /* A call stores its return address on the stack.  */
  /* Say how the instruction in the SIZE bytes at CODE transfers control.  */
  enum guest_transfer (*classify) (const unsigned char *code, size_t size);
};

/* Return the target called NAME, or null.  */
const struct guest_target *target_find (const char *name);

#endif
