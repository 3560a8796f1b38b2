/* afdo record: run a command and record where it spends its time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "converter/cmd/subcommand.h"
#include "converter/record/record.h"
#include "converter/util/arguments.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#define MIN_SLOW_DOWN 0.01

static struct record_request request = { .output = "perf.data" };

enum
{
  KEY_MODE = 256,
  KEY_KERNEL,
  KEY_SEED,
  KEY_SLOW_DOWN,
  KEY_DURATION,
  KEY_ROTATE,
  KEY_KEEP
};

static const struct argp_option options[] = {
  { "output", 'o', "FILE", 0, "Write to FILE (default: perf.data)", 0 },
  { "mode", KEY_MODE, "MODE", 0, RECORD_MODES " (default: auto)", 0 },
  { "call-stacks", 'g', NULL, 0, "Record each sample's call stack too", 0 },
  { "period", 'c', "N", 0,
    "Take a sample every N events: taken branches, cycles or nanoseconds", 0 },
  { "frequency", 'F', "N", 0, "Take N samples a second", 0 },
  { "slow-down", KEY_SLOW_DOWN, "PERCENT", 0,
    "Look ahead as often as this slow-down allows (default: 5, or 0.5 with "
    "--pid)",
    0 },
  { "seed", KEY_SEED, "N", 0, "Seed the variation of the emulated period", 0 },
  { "duration", KEY_DURATION, "SECONDS", 0, "Stop after this long", 0 },
  { .doc = "Recording Linux:" },
  { "kernel", KEY_KERNEL, NULL, 0,
    "Sample the kernel in place of user space; with --mode emulate, that of "
    "the machine which COMMAND, a QEMU, boots",
    0 },
  { "binary", 'b', "PATH", 0,
    "That machine's vmlinux, a module, or a directory that has them; may be "
    "repeated",
    0 },
  { .doc = "Recording what is already running:" },
  { "pid", 'p', "PID[,PID...]", 0, "Attach to these processes", 0 },
  { "cgroup", 'G', "NAME", 0, "Record a control group, at a low rate", 0 },
  { "all", 'a', NULL, 0, "Record the whole machine, at a low rate", 0 },
  { "rotate", KEY_ROTATE, "SECONDS", 0,
    "Start a new FILE.TIMESTAMP this often", 0 },
  { "keep", KEY_KEEP, "N", 0, "Keep only the last N of those files", 0 },
  { 0 }
};

static void
check_pids (struct argp_state *state, const char *pids)
{
  AUTO_FREE char *copy = xstrdup (pids);
  for (char *rest = copy; rest;)
    {
      const char *pid = strsep (&rest, ",");
      if (kill ((pid_t)argument_number (state, "--pid", pid, 1, INT32_MAX), 0)
              != 0
          && errno == ESRCH)
        argp_failure (
            state, EXIT_BAD_INPUT, 0,
            "error: --pid %s: no such process; look it up with pgrep", pid);
    }
}

static const char *
find_kernel_conflict (void)
{
  bool has_guest = request.kernel && request.mode == RECORD_EMULATE;
  if (has_guest != (request.guest_binaries != NULL))
    return has_guest ? "--kernel --mode emulate needs -b, to name the guest's "
                       "vmlinux or the directory of its build"
                     : "--binary needs --kernel and --mode emulate";
  if (request.kernel && request.mode == RECORD_LOOKAHEAD)
    return "--kernel conflicts with --mode lookahead";
  return (request.kernel && request.stacks
              ? "--kernel conflicts with --call-stacks"
              : NULL);
}

/* Return what is wrong with the combination of options, or null.  */
static const char *
find_conflict (void)
{
  int targets = !!request.pids + !!request.cgroup + request.system_wide;
  if (targets > 1)
    return "give only one of --pid, --cgroup and --all";
  if (targets == 0 && !request.command)
    return "nothing to record; give a command, --pid, --cgroup or --all";
  if (find_kernel_conflict ())
    return find_kernel_conflict ();
  if (request.period && request.frequency)
    return "--period conflicts with --frequency";
  if (request.slow_down > 0 && (request.period || request.frequency))
    return "--slow-down conflicts with --period and --frequency";
  if (request.keep && !request.rotate)
    return "--keep needs --rotate";
  if (request.rotate && strcmp (request.output, "-") == 0)
    return "--rotate needs a file name for --output";
  if (strcmp (request.output, "-") == 0 && isatty (STDOUT_FILENO))
    return "standard output is a terminal; name a file with -o, or pipe the "
           "recording into 'afdo convert -'";
  if (request.mode == RECORD_LOOKAHEAD && record_is_machine_wide (&request))
    return "--mode lookahead conflicts with --cgroup and --all";
  if (request.mode != RECORD_EMULATE)
    return request.seed ? "--seed needs --mode emulate" : NULL;
  if (targets > 0 || request.rotate || request.frequency)
    return "--mode emulate conflicts with --pid, --cgroup, --all, --rotate "
           "and --frequency";
  return NULL;
}

static error_t
parse_option (int key, char *arg, struct argp_state *state)
{
  switch (key)
    {
    case 'o':
      request.output = arg;
      break;
    case KEY_MODE:
      if (!record_parse_mode (arg, &request.mode))
        argp_error (state, "--mode takes " RECORD_MODES ", not '%s'", arg);
      break;
    case 'g':
      request.stacks = true;
      break;
    case KEY_KERNEL:
      request.kernel = true;
      break;
    case 'b':
      arrput (request.guest_binaries, arg);
      break;
    case 'c':
      request.period = argument_number (state, "--period", arg, 1, INT32_MAX);
      break;
    case 'F':
      request.frequency
          = argument_number (state, "--frequency", arg, 1, INT32_MAX);
      break;
    case KEY_SLOW_DOWN:
      request.slow_down = argument_percentage (state, "--slow-down", arg);
      if (request.slow_down < MIN_SLOW_DOWN)
        argp_error (state, "--slow-down takes at least %g, not '%s'",
                    MIN_SLOW_DOWN, arg);
      break;
    case KEY_SEED:
      request.seed = argument_number (state, "--seed", arg, 0, INT32_MAX);
      break;
    case KEY_DURATION:
      request.duration = argument_seconds (state, "--duration", arg);
      break;
    case 'p':
      request.pids = arg;
      break;
    case 'G':
      request.cgroup = arg;
      break;
    case 'a':
      request.system_wide = true;
      break;
    case KEY_ROTATE:
      request.rotate = argument_number (state, "--rotate", arg, 1, INT32_MAX);
      break;
    case KEY_KEEP:
      request.keep = argument_number (state, "--keep", arg, 1, INT32_MAX);
      break;
    case ARGP_KEY_ARGS:
      request.command = state->argv + state->next;
      break;
    case ARGP_KEY_SUCCESS:
      if (find_conflict ())
        argp_error (state, "%s", find_conflict ());
      if (request.pids)
        check_pids (state, request.pids);
      break;
    default:
      return ARGP_ERR_UNKNOWN;
    }
  return 0;
}

static struct error *
run (void)
{
  struct record_result result = { 0 };
  struct error *err = record (&request, &result);
  if (!err && result.status != EXIT_SUCCESS)
    exit (result.status);
  return err;
}

const struct subcommand record_command = {
  "record", "Run a command and record where it spends its time",
  .argp
  = { options, parse_option,
      .args_doc = "[--] COMMAND [ARGUMENT...]\n--pid=PID\n--cgroup=NAME\n"
                  "--all",
      .doc = "Record a program for 'afdo convert', with the best evidence "
             "that this machine offers."
             "\vThe exit status is the command's." },
  .argp_flags = ARGP_IN_ORDER, .run = run
};
