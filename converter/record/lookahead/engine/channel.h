/* The engine's end of its channel to the recorder.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_CHANNEL_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_CHANNEL_H

#include "converter/record/lookahead/protocol.h"

#include <unistd.h>

/* Send MESSAGE and return the answer.  Exit if the recorder is gone.  */
static inline enum message
channel_ask (enum message message)
{
  uint8_t byte = message;
  if (write (CHANNEL_DESCRIPTOR, &byte, 1) != 1
      || read (CHANNEL_DESCRIPTOR, &byte, 1) != 1)
    _exit (0);
  return byte;
}

#endif
