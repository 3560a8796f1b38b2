/* Tests of giving all the samples of a file one period.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/check.h"

#include "common/util/base.h"
#include "converter/record/lookahead/equal-periods.h"
#include "converter/record/records.h"

/* Write N samples of each of the three PERIODS in turn, and check that those
   in the file have one period and stand for the same events.  */
static void
check_phases (const uint64_t periods[3], size_t n)
{
  AUTO_FREE char *bytes = NULL;
  size_t size;
  struct perf_file file = { .output.stream = open_memstream (&bytes, &size) };
  SCOPED (period_equalizer) equalizer = { 0 };
  for (size_t i = 0; i < 3 * n; i++)
    {
      struct sample_record sample
          = { .header = { PERF_RECORD_SAMPLE, 0, sizeof sample },
              .ip = i / n,
              .period = periods[i / n] };
      period_equalizer_write (&equalizer, &file, &sample.header);
    }
  period_equalizer_finish (&equalizer, &file);
  fclose (file.output.stream);

  const struct sample_record *samples = (struct sample_record *)bytes;
  uint64_t events[3] = { 0 }, period = samples->period;
  for (size_t i = 0; i < file.samples; i++)
    events[samples[i].ip] += samples[i].period == period ? period : 0;
  for (size_t i = 0; i < 3; i++)
    CHECK (events[i] + period > n * periods[i]
           && events[i] < n * periods[i] + period);
}

TEST (a_short_recording_keeps_its_weights)
{
  check_phases ((uint64_t[]){ 100, 1700, 1000 }, 100);
}

TEST (so_does_one_whose_rate_changes_late)
{
  check_phases ((uint64_t[]){ 1000, 300, 2500 }, 150000);
}
