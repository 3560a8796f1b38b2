/* Reading a recording of any kind, and the readers of each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_FORMATS_H
#define AFDO_INPUT_FORMATS_H

#include "converter/input/collector.h"
#include "converter/input/stream.h"

/* The largest count or period that a recording may state.  */
#define MAX_STATED_COUNT (UINT64_C (1) << 48)

/* Add the file PATH, of whatever kind, to RECORDING.  "-" is standard
   input.  A folder stands for the recordings in it.  */
struct error *recording_read (struct recording *recording, const char *path,
                              const struct recording_options *options);

/* Each *_detect looks at the start of STREAM without moving it.  Each *_read
   passes the whole of it to COLLECTOR.  */

bool perf_data_detect (struct stream *stream);
struct error *perf_data_read (struct collector *collector,
                              struct stream *stream);

bool gperftools_detect (struct stream *stream);
struct error *gperftools_read (struct collector *collector,
                               struct stream *stream);

bool text_samples_detect (struct stream *stream);
struct error *text_samples_read (struct collector *collector,
                                 struct stream *stream);

/* These are for any other text, and for any other binary file.  */
struct error *perf_script_read (struct collector *collector,
                                struct stream *stream);
struct error *pprof_read (struct collector *collector, struct stream *stream);

/* Return the error for a STREAM of no known kind.  N_LINES is 0 unless it is
   text.  */
struct error *not_a_recording (const struct stream *stream, uint64_t n_lines);

#endif
