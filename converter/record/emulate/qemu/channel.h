/* The stream of records from one emulated process.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_EMULATE_QEMU_CHANNEL_H
#define AFDO_RECORD_EMULATE_QEMU_CHANNEL_H

#include "converter/record/emulate/protocol.h"

/* Send records to the socket in DIRECTORY.  */
void channel_init (const char *directory);

/* Queue the record that starts with HEADER.  Any thread may call these.  */
void channel_put (const struct perf_event_header *header);
void channel_flush (void);

#endif
