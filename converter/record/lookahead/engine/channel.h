/* The engine's end of its channel to the recorder.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_CHANNEL_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_CHANNEL_H

#include "converter/record/lookahead/protocol.h"

#include <unistd.h>

/* Some hundred microseconds.  */
#define MAX_POLLS 400000

/* Send MESSAGE and return the answer.  Exit if the recorder is gone.  */
static inline enum message
channel_ask (struct exchange *exchange, enum message message)
{
  uint8_t byte = message;
  if (exchange->engine_polls && message != MESSAGE_DONE)
    mailbox_open (&exchange->to_engine);
  if (!mailbox_put (&exchange->to_recorder, byte)
      && write (CHANNEL_DESCRIPTOR, &byte, 1) != 1)
    _exit (0);
  for (int i = 0; i < MAX_POLLS && mailbox_is_open (&exchange->to_engine); i++)
    continue;
  byte = mailbox_close (&exchange->to_engine);
  if (!byte && read (CHANNEL_DESCRIPTOR, &byte, 1) != 1)
    _exit (0);
  return byte;
}

#endif
