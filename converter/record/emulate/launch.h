/* The command line that runs a program under QEMU with our plugin.
   "afdo record" uses it for the first program, and the plugin for each exec.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_LAUNCH_H
#define AFDO_RECORD_EMULATE_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

/* The versions of QEMU's plugin interface that we can declare.  From each on,
   QEMU refuses plugins that declare the one before.  */
enum
{
  INTERFACE_QEMU_7_2 = 1,
  INTERFACE_QEMU_9_0 = 2,
  INTERFACE_QEMU_11_1 = 7
};

/* What each emulated process hands on to the next.  */
struct emulation
{
  const char *directory; /* Where the emulators are.  */
  const char *plugin;
  const char *program; /* The emulated one; set by emulation_parse.  */
  const char *inbox;   /* The directory of the socket for records.  */
  uint64_t period, seed;
  int interface;
  bool stacks;
  bool is_machine; /* QEMU emulates a whole one, whose kernel is recorded.  */
  bool is_trial;   /* Exit with status 0 as soon as the plugin is accepted.  */
};

/* Set EMULATION from the plugin's arguments.  */
void emulation_parse (struct emulation *emulation, int argc, char **argv);

/* Return the interface named on QEMU's own command line, or 0.  */
int launch_interface (int argc, char **argv);

/* Return the name of the emulator for the program or script at PATH.  Return
   null if there is none, or if only the kernel can run PATH properly.  */
const char *launch_emulator (const char *path);

/* Null-terminated stb arrays of strings, which it owns.  */
struct launch
{
  char **arguments, **environment;
};

/* Prepare the emulated form of "execve (PATH, ARGV, ENVP)".  Return false if
   PATH has no emulator.  */
bool launch_init (struct launch *launch, const struct emulation *emulation,
                  const char *path, char *const *argv, char *const *envp);

/* Likewise for ARGV, which starts the emulator of a machine at PATH.  */
void launch_init_machine (struct launch *launch,
                          const struct emulation *emulation, const char *path,
                          char *const *argv, char *const *envp);

void launch_deinit (struct launch *launch);

#endif
