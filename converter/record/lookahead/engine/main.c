/* The engine: a confined program that works out what a thread will do.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/engine/channel.h"
#include "converter/record/lookahead/engine/cpu.h"
#include "converter/record/lookahead/engine/follow.h"
#include "converter/record/lookahead/engine/path-end.h"
#include "converter/record/lookahead/engine/sandbox.h"

#include <errno.h>
#include <sys/mman.h>

/* If it cannot start, the exit status is the cause, as in errno.  */
int
main (void)
{
  struct exchange *exchange
      = mmap (NULL, sizeof *exchange, PROT_READ | PROT_WRITE,
              MAP_SHARED | MAP_POPULATE, EXCHANGE_DESCRIPTOR, 0);
  if (exchange == MAP_FAILED || !cpu_init () || !end_paths_at_faults ()
      || !sandbox_enter ())
    return errno;
  while (channel_ask (exchange, MESSAGE_DONE) == MESSAGE_FOLLOW)
    follow (exchange);
  _exit (0);
}
