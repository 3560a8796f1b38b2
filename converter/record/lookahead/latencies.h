/* Measuring how long this machine takes to reach data of each size.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_LATENCIES_H
#define AFDO_RECORD_LOOKAHEAD_LATENCIES_H

/* No table would do: a few megabytes are ten times as far away on a shared
   virtual machine as on a desktop.  */

#include "converter/record/lookahead/protocol.h"

/* Return the latencies as far as they are known.  Start to measure, beside the
   caller, those that a process with RESIDENT bytes of memory needs.  */
struct memory_latencies latencies_for (uint64_t resident);

#endif
