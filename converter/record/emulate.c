/* Record branches without a PMU, by running the command under QEMU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/record.h"

#include "common/base.h"
#include "common/error.h"
#include "converter/child.h"
#include "converter/command.h"
#include "converter/programs.h"
#include "converter/record/launch.h"
#include "converter/record/perf-file.h"
#include "converter/record/records.h"
#include "converter/scratch.h"

#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#define DEFAULT_PERIOD 10007

/* Where the emulated processes send their records.  */
struct inbox
{
  struct scratch directory;
  int socket;
  bool used;
};

static struct error *
inbox_init (struct inbox *inbox)
{
  struct error *err = scratch_init (&inbox->directory);
  if (err)
    return err;
  int directory = open (inbox->directory.path, O_PATH | O_CLOEXEC);
  struct sockaddr_un address = inbox_address (directory);
  inbox->socket = socket (AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (inbox->socket < 0 || bind (inbox->socket, &address, sizeof address) != 0)
    err = error_from_errno (inbox->directory.path, "create a socket");
  close (directory);
  return err;
}

static void
inbox_deinit (struct inbox *inbox)
{
  if (inbox->socket > 0)
    close (inbox->socket);
  scratch_deinit (&inbox->directory);
}

/* Move one datagram to FILE, and return whether there was one.  */
static bool
receive (struct inbox *inbox, struct perf_file *file)
{
  uint64_t datagram[DATAGRAM_SIZE / sizeof (uint64_t)];
  ssize_t size = recv (inbox->socket, datagram, sizeof datagram, MSG_DONTWAIT);
  if (size <= 0)
    return false;
  perf_file_add (file, datagram, size);
  inbox->used = true;
  return true;
}

static void
collect (struct child *child, struct inbox *inbox, struct perf_file *file)
{
  while (!ferror (file->output.stream) && child_wait (child, inbox->socket))
    receive (inbox, file);
  /* Turn away processes that outlive the command, and take what is left.  */
  shutdown (inbox->socket, SHUT_RD);
  while (receive (inbox, file))
    ;
}

static struct error *
prepare_launch (struct launch *launch, const struct record_request *request,
                uint64_t period, const char *inbox)
{
  AUTO_FREE char *program = program_find (request->command[0]);
  const char *name = launch_emulator (program);
  if (!name)
    return error_new ("%s: cannot be emulated; give an x86-64 or AArch64 "
                      "program that is not set-user-ID, or a script whose "
                      "'#!' line names one",
                      program);
  AUTO_FREE char *emulator = program_find (name);
  if (!emulator)
    return error_new ("%s: not found on PATH; install QEMU's user-mode "
                      "emulators (on Debian, the package qemu-user)",
                      name);
  AUTO_FREE char *plugin = program_own_part ("lib/afdo/qemu-branches.so");
  if (access (plugin, R_OK) != 0)
    return error_new ("%s: our QEMU plugin is missing; reinstall gcc-afdo",
                      plugin);

  AUTO_FREE char *directory = lrealpath (dirname (emulator));
  const struct emulation emulation = { .directory = directory,
                                       .plugin = plugin,
                                       .inbox = inbox,
                                       .period = period,
                                       .seed = request->seed,
                                       .stacks = request->stacks };
  if (!launch_init (launch, &emulation, program, request->command, environ))
    return error_from_errno (program, "read");
  command_note ("recording branches under %s, one sample in about %" PRIu64
                " taken branches",
                name, period);
  return NULL;
}

struct error *
record_with_qemu (const struct record_request *request,
                  struct record_result *result)
{
  uint64_t period = request->period ? request->period : DEFAULT_PERIOD;
  /* Released last, since it holds back the signals that would end us.  */
  SCOPED (child) child = { 0 };
  SCOPED (perf_file) file = { 0 };
  SCOPED (inbox) inbox = { 0 };
  SCOPED (launch) launch = { 0 };
  struct error *err
      = perf_file_init (&file, request->output, period, request->stacks);
  if (!err)
    err = inbox_init (&inbox);
  if (!err)
    err = prepare_launch (&launch, request, period, inbox.directory.path);
  const struct child_command command
      = { .argv = launch.arguments,
          .envp = launch.environment,
          .output = file.output.stream == stdout ? STDERR_FILENO : 0 };
  if (!err)
    err = child_init (&child, &command);
  if (err)
    return err;

  child_limit_time (request->duration);
  collect (&child, &inbox, &file);
  if (!inbox.used && !child.interrupted && !child.timed_out)
    return error_new ("%s: QEMU did not start it; if it is for another "
                      "architecture, set QEMU_LD_PREFIX to the root of its "
                      "libraries; otherwise check that QEMU is older than "
                      "9.0 and has plugin support",
                      request->command[0]);
  *result = (struct record_result){ .status = child.status,
                                    .interrupted = child.interrupted,
                                    .counted = true,
                                    .branches = true,
                                    .samples = file.samples };
  err = perf_file_commit (&file);
  if (!err && !request->stop_daemons)
    child_release (&child);
  return err;
}
