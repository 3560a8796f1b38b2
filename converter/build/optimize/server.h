/* Running a server for as long as a load runs against it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_SERVER_H
#define AFDO_BUILD_OPTIMIZE_SERVER_H

#include "converter/build/step.h"

struct server_steps
{
  /* START may stay in the foreground, or leave a daemon.  READY is tried until
     it succeeds.  STOP may have no command.  */
  struct shell_step start, ready, stop;
  double ready_seconds;
  const char *holder_file; /* For our own use.  */
};

/* Both of these stop the server however they end.  */

/* Record the server, but not LOAD, into the file OUTPUT.  MODE and PERIOD are
   as for "afdo record"; PERIOD may be 0.  */
struct error *server_record (const struct server_steps *steps,
                             const struct shell_step *load, const char *output,
                             const char *mode, uint64_t period);

/* Set *TIMES to how long LOAD takes, and to the processor time of the server
   meanwhile.  */
struct error *server_time (const struct server_steps *steps,
                           const struct shell_step *load,
                           struct step_times *times);

#endif
