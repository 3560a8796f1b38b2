/* The readers of each kind of recording.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMATS_H
#define AFDO_FORMATS_H

#include "converter/input/collector.h"
#include "converter/input/stream.h"

/* Each *_detect looks at the start of STREAM without moving it.  Each *_read
   passes the whole of it to COLLECTOR.  */

bool perf_data_detect (struct stream *stream);
struct error *perf_data_read (struct collector *collector,
                              struct stream *stream);

#endif
