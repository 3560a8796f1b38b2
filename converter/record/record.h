/* Record a program with the best evidence that the machine offers.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_RECORD_H
#define AFDO_RECORD_RECORD_H

#include <stdbool.h>
#include <stdint.h>

#define RECORD_MODES "auto, branch, lookahead, timer or emulate"

enum record_mode
{
  RECORD_AUTO,
  RECORD_BRANCH,
  RECORD_LOOKAHEAD,
  RECORD_TIMER,
  RECORD_EMULATE
};

/* Zero stands for the default of each number.  */
struct record_request
{
  enum record_mode mode;
  const char *output;
  bool stacks;
  bool kernel; /* Sample that, in place of user space.  */
  /* To emulate a kernel: an stb array of its files or their directories.  */
  const char **guest_binaries;
  uint64_t period, frequency, seed;
  double duration;  /* In seconds.  */
  double slow_down; /* The percentage that looking ahead may cost.  */

  /* What to record.  With any of the others, COMMAND may be null, and only
     says how long to go on.  */
  char *const *command;
  const char *pids, *cgroup;
  bool system_wide;
  bool stop_daemons; /* Even those that COMMAND leaves at its normal end.  */

  /* Start a new file every ROTATE seconds, and keep the last KEEP.  */
  uint64_t rotate, keep;
};

struct record_result
{
  int status; /* The command's.  */
  bool interrupted;
  bool counted;  /* SAMPLES is known.  */
  bool branches; /* The samples have branch records.  */
  uint64_t samples;
};

/* Set *MODE to the one called NAME, and return whether there is one.  */
bool record_parse_mode (const char *name, enum record_mode *mode);

/* Carry out REQUEST, saying on standard error how, and what came of it.  */
struct error *record (const struct record_request *request,
                      struct record_result *result);

/* Find out, without recording, whether REQUEST can be carried out: at all, by
   perf, or by looking ahead.  */
struct error *record_check (const struct record_request *request);
struct error *record_check_perf (const struct record_request *request);
struct error *record_check_lookahead (const struct record_request *request);

/* The ways in which record works.  */
struct error *record_with_lookahead (const struct record_request *request,
                                     struct record_result *result);
struct error *record_with_perf (const struct record_request *request,
                                struct record_result *result);
struct error *record_with_qemu (const struct record_request *request,
                                struct record_result *result);

static inline bool
record_is_machine_wide (const struct record_request *request)
{
  return request->system_wide || request->cgroup;
}

#endif
