/* The part of QEMU's plugin interface that we use, in versions 1 to 7.
   Distributions ship no header for it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_QEMU_API_H
#define AFDO_RECORD_EMULATE_QEMU_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

struct qemu_plugin_tb;
struct qemu_plugin_insn;

/* The start of what QEMU tells a plugin about itself.  */
struct qemu_info
{
  const char *target_name;
  int oldest_version, version;
};

enum
{
  QEMU_CALLBACK_NO_REGISTERS = 0,
  QEMU_MEMORY_READ_WRITE = 3
};

/* What a plugin defines.  */
extern int qemu_plugin_version;
int qemu_plugin_install (uint64_t id, const struct qemu_info *info, int argc,
                         char **argv);

/* Version 7 took the plugin's id from the front of these callbacks' arguments,
   and gave DATA to all.  Earlier versions ignore it where they have none.  */
typedef void (*qemu_callback) (void);
void qemu_plugin_register_vcpu_tb_trans_cb (uint64_t id,
                                            qemu_callback callback,
                                            void *data);
void qemu_plugin_register_vcpu_syscall_cb (uint64_t id, qemu_callback callback,
                                           void *data);
void qemu_plugin_register_atexit_cb (uint64_t id, qemu_callback callback,
                                     void *data);

void qemu_plugin_register_vcpu_tb_exec_cb (struct qemu_plugin_tb *tb,
                                           void (*callback) (unsigned cpu,
                                                             void *data),
                                           int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb (struct qemu_plugin_insn *insn,
                                       void (*callback) (unsigned cpu,
                                                         uint32_t access,
                                                         uint64_t address,
                                                         void *data),
                                       int flags, int accesses, void *data);

size_t qemu_plugin_tb_n_insns (const struct qemu_plugin_tb *tb);
struct qemu_plugin_insn *
qemu_plugin_tb_get_insn (const struct qemu_plugin_tb *tb, size_t index);
size_t qemu_plugin_insn_size (const struct qemu_plugin_insn *insn);
uint64_t qemu_plugin_insn_vaddr (const struct qemu_plugin_insn *insn);
/* In user mode, this points into the program's memory, which is linear.  */
void *qemu_plugin_insn_haddr (const struct qemu_plugin_insn *insn);
bool qemu_plugin_mem_is_store (uint32_t access);

#pragma GCC visibility pop

#endif
