/* Giving all the samples of a file one period.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_EQUAL_PERIODS_H
#define AFDO_RECORD_LOOKAHEAD_EQUAL_PERIODS_H

/* The rate of looking ahead changes, but BOLT and llvm-profgen count every
   sample alike.  So samples of a shorter period are thinned out, and those of
   a longer one repeated.  The first records are held back, to choose a period
   that needs little of either.  */

#include "converter/record/perf-file.h"

/* This marks, until it is written, the sample that has the values of a whole
   path.  Such samples are thinned out among themselves.  */
#define MISC_STARTS_PATH PERF_RECORD_MISC_EXT_RESERVED

/* A zeroed one is ready for a new file.  */
struct period_equalizer
{
  char *held;      /* An stb array of whole records.  */
  uint64_t period; /* 0 until it is chosen.  */
  /* The events that no written sample stands for yet: of the others, and of
     those that start a path.  */
  uint64_t owed[2];
};

/* Add to FILE the record that starts with HEADER, which may be changed.  */
void period_equalizer_write (struct period_equalizer *equalizer,
                             struct perf_file *file,
                             struct perf_event_header *header);

/* Write what is held back, and get ready for a new file.  */
void period_equalizer_finish (struct period_equalizer *equalizer,
                              struct perf_file *file);

void period_equalizer_deinit (struct period_equalizer *equalizer);

#endif
