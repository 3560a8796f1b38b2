/* Record branches without a PMU, by running the command under QEMU.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/record.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/record/emulate/inbox.h"
#include "converter/record/emulate/launch.h"
#include "converter/util/command.h"
#include "converter/util/programs.h"

#include <libgen.h>
#include <unistd.h>

#define DEFAULT_PERIOD 10007

static uint64_t
period_of (const struct record_request *request)
{
  return request->period ? request->period : DEFAULT_PERIOD;
}

/* The QEMU that can run a command.  */
struct emulator
{
  const char *name;
  char *program, *path, *plugin;
  char *directory;
  int interface;
};

static struct error *
find_machine_emulator (struct emulator *emulator)
{
  emulator->name = lbasename (emulator->program);
  emulator->path = xstrdup (emulator->program);
  return (starts_with (emulator->name, "qemu-")
              ? NULL
              : error_new ("%s: not QEMU; with --kernel, give the command of "
                           "qemu-system-x86_64 or qemu-system-aarch64 that "
                           "boots the machine",
                           emulator->program));
}

static struct error *
find_program_emulator (struct emulator *emulator)
{
  emulator->name = launch_emulator (emulator->program);
  if (!emulator->name)
    return error_new ("%s: cannot be emulated; give an x86-64 or AArch64 "
                      "program that is not set-user-ID, or a script whose "
                      "'#!' line names one",
                      emulator->program);
  emulator->path = program_find (emulator->name);
  if (!emulator->path)
    return error_new ("%s: not found on PATH; install QEMU's user-mode "
                      "emulators with plugin support (on Debian 12, the "
                      "package qemu-user), or use --mode lookahead",
                      emulator->name);
  return NULL;
}

static struct error *
emulator_find (struct emulator *emulator, const struct record_request *request)
{
  emulator->program = program_find (request->command[0]);
  struct error *err = (request->kernel ? find_machine_emulator (emulator)
                                       : find_program_emulator (emulator));
  if (err)
    return err;
  AUTO_FREE char *path = xstrdup (emulator->path);
  emulator->directory = lrealpath (dirname (path));
  emulator->plugin = program_own_part ("lib/afdo/qemu-branches.so");
  if (access (emulator->plugin, R_OK) != 0)
    return error_new ("%s: our QEMU plugin is missing; reinstall gcc-afdo",
                      emulator->plugin);
  return NULL;
}

static void
emulator_deinit (struct emulator *emulator)
{
  free (emulator->program);
  free (emulator->path);
  free (emulator->plugin);
  free (emulator->directory);
}

/* Prepare to record REQUEST into INBOX, or for a trial if that is null.  */
static struct error *
prepare_launch (struct launch *launch, const struct emulator *emulator,
                const struct record_request *request, const char *inbox)
{
  const struct emulation emulation = { .directory = emulator->directory,
                                       .plugin = emulator->plugin,
                                       .inbox = inbox ? inbox : "",
                                       .period = period_of (request),
                                       .seed = request->seed,
                                       .interface = emulator->interface,
                                       .stacks = request->stacks,
                                       .is_machine = request->kernel,
                                       .is_trial = !inbox };
  if (request->kernel)
    launch_init_machine (launch, &emulation, emulator->path, request->command,
                         environ);
  else if (!launch_init (launch, &emulation, emulator->program,
                         request->command, environ))
    return error_from_errno (emulator->program, "read");
  return NULL;
}

static struct error *
explain_refusal (const struct emulator *emulator, const char *complaint,
                 const struct record_request *request)
{
  const char *other_way = request->kernel ? "" : "use --mode lookahead, or ";
  if (strstr (complaint, "unknown option 'plugin'")
      || strstr (complaint, "-plugin: invalid option"))
    return error_new ("%s: this QEMU was built without plugins, so it cannot "
                      "record; %sput a QEMU that was configured with "
                      "--enable-plugins first on PATH",
                      emulator->path, other_way);
  return error_new ("%s: does not load our plugin; %sput QEMU 7.2 to 11 with "
                    "plugin support first on PATH%s%s",
                    emulator->path, other_way, *complaint ? "\n" : "",
                    complaint);
}

/* QEMU does not tell which interfaces it accepts until it has accepted one, so
   try each.  */
static struct error *
choose_interface (struct emulator *emulator,
                  const struct record_request *request)
{
  static const int interfaces[]
      = { INTERFACE_QEMU_7_2, INTERFACE_QEMU_9_0, INTERFACE_QEMU_11_1 };
  for (size_t i = 0;; i++)
    {
      emulator->interface = interfaces[i];
      SCOPED (launch) trial = { 0 };
      struct error *err = prepare_launch (&trial, emulator, request, NULL);
      if (err)
        return err;
      int status;
      AUTO_FREE char *complaint = program_capture (
          (const char *const *)trial.arguments, trial.environment, &status);
      if (status == 0)
        return NULL;
      /* Any other complaint would only be hidden by the next trial's.  */
      if (!strstr (complaint, "API version")
          || i + 1 == ARRAY_SIZE (interfaces))
        return explain_refusal (emulator, complaint, request);
    }
}

/* Fail unless what REQUEST names has run.  */
static struct error *
check_run (const struct record_request *request, const struct inbox *inbox,
           const struct child *child)
{
  if (inbox->guest)
    return guest_kernel_finish (inbox->guest, request->command[0]);
  if (!inbox->used && !child->interrupted && !child->timed_out)
    return error_new ("%s: QEMU did not start it; if it is for another "
                      "architecture, set QEMU_LD_PREFIX to the root of its "
                      "libraries",
                      request->command[0]);
  return NULL;
}

struct error *
record_with_qemu (const struct record_request *request,
                  struct record_result *result)
{
  uint64_t period = period_of (request);
  SCOPED (emulator) emulator = { 0 };
  /* Released last, since it holds back the signals that would end us.  */
  SCOPED (child) child = { 0 };
  SCOPED (perf_file) file = { .is_of_kernel = request->kernel };
  SCOPED (guest_kernel) guest = { 0 };
  SCOPED (inbox) inbox = { .guest = request->kernel ? &guest : NULL };
  SCOPED (launch) launch = { 0 };
  struct error *err = emulator_find (&emulator, request);
  if (!err && request->kernel)
    err = guest_kernel_init (&guest, request->guest_binaries);
  if (!err)
    err = choose_interface (&emulator, request);
  if (!err)
    err = perf_file_init (&file, request->output, period,
                          request->stacks ? PERF_SAMPLE_CALLCHAIN : 0);
  if (!err)
    err = inbox_init (&inbox);
  if (!err)
    err = prepare_launch (&launch, &emulator, request, inbox.directory.path);
  if (!err)
    command_note ("recording branches under %s, one sample in about %" PRIu64
                  " taken branches",
                  emulator.name, period);
  const struct child_command command
      = { .argv = launch.arguments,
          .envp = launch.environment,
          .output = file.output.stream == stdout ? STDERR_FILENO : 0 };
  if (!err)
    err = child_init (&child, &command);
  if (err)
    return err;

  child_limit_time (request->duration);
  inbox_collect (&inbox, &child, &file);
  if (!ferror (file.output.stream)
      && (err = check_run (request, &inbox, &child)))
    return err;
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
