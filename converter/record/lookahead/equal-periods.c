/* Giving all the samples of a file one period.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/equal-periods.h"

#include "common/util/base.h"
#include "converter/record/records.h"

/* By then the rate has settled.  */
#define MAX_HELD_BYTES (4 << 20)

static struct perf_event_header *
held_at (const struct period_equalizer *equalizer, size_t offset)
{
  return (struct perf_event_header *)(equalizer->held + offset);
}

/* Return the period that leaves as many samples as are held.  */
static uint64_t
mean_period (const struct period_equalizer *equalizer)
{
  uint64_t sum = 0, n = 0;
  for (size_t i = 0; i < arrlenu (equalizer->held);
       i += held_at (equalizer, i)->size)
    if (held_at (equalizer, i)->type == PERF_RECORD_SAMPLE)
      {
        sum += ((struct sample_record *)held_at (equalizer, i))->period;
        n++;
      }
  return sum > n ? sum / n : 1;
}

static void
write_equalized (struct period_equalizer *equalizer, struct perf_file *file,
                 struct perf_event_header *header)
{
  uint64_t copies = 1;
  if (header->type == PERF_RECORD_SAMPLE)
    {
      struct sample_record *sample = (struct sample_record *)header;
      uint64_t *owed = &equalizer->owed[!!(header->misc & MISC_STARTS_PATH)];
      header->misc &= ~MISC_STARTS_PATH;
      *owed += sample->period;
      sample->period = equalizer->period;
      copies = *owed / equalizer->period;
      *owed %= equalizer->period;
    }
  while (copies-- > 0)
    perf_file_write (file, header);
}

static void
write_held (struct period_equalizer *equalizer, struct perf_file *file)
{
  equalizer->period = mean_period (equalizer);
  equalizer->owed[0] = equalizer->owed[1] = equalizer->period / 2;
  for (size_t i = 0; i < arrlenu (equalizer->held);
       i += held_at (equalizer, i)->size)
    write_equalized (equalizer, file, held_at (equalizer, i));
  arrfree (equalizer->held);
}

void
period_equalizer_write (struct period_equalizer *equalizer,
                        struct perf_file *file,
                        struct perf_event_header *header)
{
  if (equalizer->period)
    write_equalized (equalizer, file, header);
  else
    memcpy (arraddnptr (equalizer->held, header->size), header, header->size);
  if (arrlenu (equalizer->held) >= MAX_HELD_BYTES)
    write_held (equalizer, file);
}

void
period_equalizer_finish (struct period_equalizer *equalizer,
                         struct perf_file *file)
{
  write_held (equalizer, file);
  equalizer->period = 0;
}

void
period_equalizer_deinit (struct period_equalizer *equalizer)
{
  arrfree (equalizer->held);
}
