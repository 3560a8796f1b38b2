/* A QEMU plugin that records taken branches as a processor would.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/base.h"
#include "converter/record/qemu/channel.h"
#include "converter/record/qemu/process.h"
#include "converter/record/qemu/sampler.h"

#include <unistd.h>

/* QEMU refuses a plugin whose version it does not support.  */
int qemu_plugin_version = 1;

/* QEMU keeps a record for each page, even of address space that is only
   reserved.  From this size on, that would exhaust the machine's memory.  */
#define HUGE_MAPPING ((uint64_t)1 << 40)

/* A request for more simply fails, as tests of allocation expect.  */
#define ADDRESS_SPACE ((uint64_t)1 << 47)

static const struct target *target;
static struct emulation emulation;

/* The real path of the emulated program.  */
static char *program;

/* Where QEMU keeps the program's address 0.  */
static uintptr_t guest_base;

static void *
host_pointer (uint64_t address)
{
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  return (void *)(guest_base + address);
}

/* Return the program's null-terminated vector at ADDRESS as an stb array.  */
static char **
host_vector (uint64_t address)
{
  char **vector = NULL;
  if (address)
    for (const uint64_t *item = host_pointer (address); *item; item++)
      arrput (vector, host_pointer (*item));
  arrput (vector, NULL);
  return vector;
}

/* Return a name for PATH that will mean the same in the next emulator.  */
static char *
lasting_path (const char *path)
{
  if (strcmp (path, "/proc/self/exe") == 0)
    return xstrdup (program);
  return starts_with (path, "/proc/") ? lrealpath (path) : xstrdup (path);
}

/* QEMU would run the new program natively, so start another emulator first.
   If we return, QEMU goes ahead, and any error reaches the program.  */
static void
follow_exec (uint64_t path, uint64_t argv, uint64_t envp)
{
  channel_flush ();
  if (access (host_pointer (path), F_OK) != 0)
    return;
  AUTO_FREE char *file = lasting_path (host_pointer (path));
  AUTO_ARRAY char **arguments = host_vector (argv);
  AUTO_ARRAY char **environment = host_vector (envp);
  struct emulation next = emulation;
  next.seed = sampler_new_seed ();
  SCOPED (launch) launch = { 0 };
  if (launch_init (&launch, &next, file, arguments, environment))
    execve (launch.arguments[0], launch.arguments, launch.environment);
}

static void
refuse_huge_mapping (uint64_t size)
{
  fprintf (stderr,
           "afdo record: error: %s: maps %" PRIu64 " TiB, which QEMU "
           "cannot emulate; build it without sanitizers, or use another "
           "--mode\n",
           program, size / HUGE_MAPPING);
  channel_flush ();
  _exit (EXIT_FAILURE);
}

static void
on_system_call (uint64_t id ATTRIBUTE_UNUSED, unsigned cpu ATTRIBUTE_UNUSED,
                int64_t number, uint64_t a1, uint64_t a2, uint64_t a3,
                uint64_t a4 ATTRIBUTE_UNUSED, uint64_t a5 ATTRIBUTE_UNUSED,
                uint64_t a6 ATTRIBUTE_UNUSED, uint64_t a7 ATTRIBUTE_UNUSED,
                uint64_t a8 ATTRIBUTE_UNUSED)
{
  if (number == target->execve)
    follow_exec (a1, a2, a3);
  else if (number == target->mmap && a2 >= HUGE_MAPPING && a2 < ADDRESS_SPACE)
    refuse_huge_mapping (a2);
  else if ((number == target->mmap || number == target->munmap) && a1)
    process_forget_code (a1, a2);
}

static void
on_translation (uint64_t id ATTRIBUTE_UNUSED, struct qemu_plugin_tb *tb)
{
  const struct qemu_plugin_insn *first = qemu_plugin_tb_get_insn (tb, 0);
  uint64_t address = qemu_plugin_insn_vaddr (first);
  uintptr_t host_address = (uintptr_t)qemu_plugin_insn_haddr (first);
  if (host_address)
    {
      guest_base = host_address - address;
      process_note_code (address, host_address);
    }
  sampler_instrument (tb);
}

static void
on_program_exit (uint64_t id ATTRIBUTE_UNUSED, void *data ATTRIBUTE_UNUSED)
{
  channel_flush ();
}

int
qemu_plugin_install (uint64_t id, const struct qemu_info *info, int argc,
                     char **argv)
{
  target = target_find (info->target_name);
  emulation_parse (&emulation, argc, argv);
  if (!target || emulation.period == 0)
    {
      fputs ("this plugin is for 'afdo record --mode emulate'\n", stderr);
      return 1;
    }
  program = lrealpath (emulation.program);
  channel_init (emulation.inbox);
  process_init (emulation.program);
  sampler_init (target, &emulation);
  qemu_plugin_register_vcpu_tb_trans_cb (id, on_translation);
  qemu_plugin_register_vcpu_syscall_cb (id, on_system_call);
  qemu_plugin_register_atexit_cb (id, on_program_exit, NULL);
  return 0;
}
