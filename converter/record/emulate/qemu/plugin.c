/* A QEMU plugin that records taken branches as a processor would.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/record/emulate/qemu/channel.h"
#include "converter/record/emulate/qemu/kernel.h"
#include "converter/record/emulate/qemu/process.h"
#include "converter/record/emulate/qemu/sampler.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int qemu_plugin_version;

/* Older QEMU keeps a record for each page, even of address space that is only
   reserved.  From this size on, that would exhaust the machine's memory.  */
#define HUGE_MAPPING ((uint64_t)1 << 40)

/* A request for more simply fails, as tests of allocation expect.  */
#define ADDRESS_SPACE ((uint64_t)1 << 47)

static const struct guest_target *target;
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

/* Return a name for PATH that will mean the same in the next emulator, or null
   if there is none.  */
static char *
lasting_path (const char *path)
{
  if (strcmp (path, "/proc/self/exe") == 0)
    return xstrdup (program);
  return starts_with (path, "/proc/") ? realpath (path, NULL) : xstrdup (path);
}

/* QEMU would run the new program natively, so start another emulator first.
   If we return, QEMU goes ahead, and any error reaches the program.  */
static void
follow_exec (const char *path, uint64_t argv, uint64_t envp)
{
  channel_flush ();
  if (access (path, F_OK) != 0)
    return;
  AUTO_FREE char *file = lasting_path (path);
  if (!file)
    return;
  AUTO_ARRAY char **arguments = host_vector (argv);
  AUTO_ARRAY char **environment = host_vector (envp);
  struct emulation next = emulation;
  next.seed = sampler_new_seed ();
  SCOPED (launch) launch = { 0 };
  if (launch_init (&launch, &next, file, arguments, environment))
    execve (launch.arguments[0], launch.arguments, launch.environment);
}

/* Likewise for execveat, which is behind fexecve.  */
static void
follow_exec_at (int directory, const char *path, uint64_t argv, uint64_t envp,
                int flags)
{
  channel_flush ();
  struct stat status;
  if (fstatat (directory, path, &status, flags) != 0
      || !S_ISREG (status.st_mode))
    return;
  AUTO_FREE char *file = (*path == '/' || directory == AT_FDCWD
                              ? xstrdup (path)
                              : xasprintf ("/proc/self/fd/%d%s%s", directory,
                                           *path ? "/" : "", path));
  follow_exec (file, argv, envp);
}

static void
refuse_huge_mapping (uint64_t size)
{
  fprintf (stderr,
           "afdo record: error: %s: maps %" PRIu64 " TiB, which this QEMU "
           "cannot emulate; build it without sanitizers, or use QEMU 9 or "
           "later, or --mode lookahead\n",
           program, size / HUGE_MAPPING);
  channel_flush ();
  _exit (EXIT_FAILURE);
}

/* The callbacks leave out the last arguments, which they do not need.  */
static void
on_system_call (unsigned cpu ATTRIBUTE_UNUSED, int64_t number, uint64_t a1,
                uint64_t a2, uint64_t a3, uint64_t a4, uint64_t a5)
{
  if (number == target->execve)
    follow_exec (host_pointer (a1), a2, a3);
  else if (number == target->execveat && a2)
    follow_exec_at (a1, host_pointer (a2), a3, a4, a5);
  else if (number == target->mmap && a2 >= HUGE_MAPPING && a2 < ADDRESS_SPACE
           && emulation.interface < INTERFACE_QEMU_9_0)
    refuse_huge_mapping (a2);
  else if ((number == target->mmap || number == target->munmap) && a1)
    process_forget_code (a1, a2);
}

static void
on_translation (struct qemu_plugin_tb *tb)
{
  if (emulation.is_machine)
    {
      kernel_instrument (tb);
      return;
    }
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
on_system_call_with_id (uint64_t id ATTRIBUTE_UNUSED, unsigned cpu,
                        int64_t number, uint64_t a1, uint64_t a2, uint64_t a3,
                        uint64_t a4, uint64_t a5)
{
  on_system_call (cpu, number, a1, a2, a3, a4, a5);
}

static void
on_translation_with_id (uint64_t id ATTRIBUTE_UNUSED,
                        struct qemu_plugin_tb *tb)
{
  on_translation (tb);
}

static void
register_callbacks (uint64_t id, int version)
{
  qemu_callback translation = (qemu_callback)on_translation;
  qemu_callback system_call = (qemu_callback)on_system_call;
  if (version < INTERFACE_QEMU_11_1)
    {
      translation = (qemu_callback)on_translation_with_id;
      system_call = (qemu_callback)on_system_call_with_id;
    }
  qemu_plugin_register_vcpu_tb_trans_cb (id, translation, NULL);
  qemu_plugin_register_vcpu_syscall_cb (id, system_call, NULL);
  qemu_plugin_register_atexit_cb (
      id, emulation.is_machine ? kernel_finish : channel_flush, NULL);
}

/* QEMU checks our version before it gives us any arguments.  The C library
   gives QEMU's own to constructors.  */
static void __attribute__ ((constructor))
declare_version (int argc, char **argv)
{
  qemu_plugin_version = launch_interface (argc, argv);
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
  if (emulation.is_trial)
    _exit (EXIT_SUCCESS);
  program = lrealpath (emulation.program);
  channel_init (emulation.inbox);
  if (emulation.is_machine)
    kernel_init (target, &emulation);
  else
    {
      process_init (emulation.program);
      sampler_init (target, &emulation);
    }
  register_callbacks (id, info->version);
  return 0;
}
