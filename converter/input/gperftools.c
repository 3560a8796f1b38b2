/* Reading pprof's older format, which the libprofiler of gperftools writes:
   call stacks in 64-bit words, and then the text of /proc/self/maps.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/error.h"
#include "converter/input/formats.h"
#include "converter/input/text-words.h"

#define WORD ((size_t)8)
#define HEADER_SIZE (5 * WORD)
#define PERIOD_AT (3 * WORD)
#define NANOSECONDS_PER_MICROSECOND 1000

bool
gperftools_detect (struct stream *stream)
{
  static const unsigned char start[PERIOD_AT] = { [WORD] = 3 };
  struct cursor header = stream_peek (stream, HEADER_SIZE);
  return (header.size == HEADER_SIZE
          && memcmp (header.data, start, sizeof start) == 0);
}

/* Tally the leaf of each stack, up to the one that ends them.  */
static struct error *
read_stacks (struct stream *stream, struct tally *leaves)
{
  for (uint64_t rank = 0;; rank++)
    {
      struct cursor cur = stream_peek (stream, 3 * WORD);
      uint64_t count = cursor_number (&cur, WORD, "a sample");
      uint64_t depth = cursor_number (&cur, WORD, "a sample");
      uint64_t leaf = depth ? cursor_number (&cur, WORD, "a sample") : 0;
      if (count > MAX_STATED_COUNT)
        cursor_fail (&cur, "a count is above the limit of 2^48");
      uint64_t end = saturating_add (cur.base + 2 * WORD,
                                     saturating_multiply (depth, WORD));
      if (!cur.error && !stream_seek (stream, end))
        cursor_fail (&cur, "a sample is cut short");
      if (cur.error || count == 0)
        return stream_damaged (cur.error);
      tally_add (leaves, leaf, leaf,
                 &(struct tally_increment){ count, 0, rank });
    }
}

static const char *
next_word (const char *text)
{
  return skip_blanks (text + strcspn (text, " \t"));
}

/* Apply LINE if it is "START-END r-xp OFFSET DEVICE INODE PATH".  */
static void
apply_mapping (struct collector *collector, const char *line)
{
  struct mmap_event event = { 0 };
  uint64_t end;
  line = skip_blanks (line);
  if (!take_hex (&line, &event.start) || !take_text (&line, "-")
      || !take_hex (&line, &end) || !take_text (&line, " r-xp ")
      || !take_hex (&line, &event.offset))
    return;
  const char *path = next_word (next_word (skip_blanks (line)));
  event.size = end - event.start;
  event.path = *path ? path : "//anon";
  collector_map (collector, &event);
}

static int
compare_first_samples (const void *left, const void *right)
{
  const struct tally_entry *a = left, *b = right;
  return COMPARE (a->first_sample, b->first_sample);
}

struct error *
gperftools_read (struct collector *collector, struct stream *stream)
{
  struct cursor header = stream_peek (stream, HEADER_SIZE);
  header.pos = PERIOD_AT;
  uint64_t period
      = saturating_multiply (cursor_number (&header, WORD, "the header"),
                             NANOSECONDS_PER_MICROSECOND);
  collector->unit = PERIOD_NANOSECONDS;
  stream_advance (stream, HEADER_SIZE);

  SCOPED (tally) tally = { 0 };
  SCOPED (text_lines) lines = stream_lines (stream);
  lines.error = read_stacks (stream, &tally);
  for (const char *line; !lines.error && (line = text_lines_next (&lines));)
    {
      apply_mapping (collector, line);
      lines.error = collector_check_limits (collector);
    }

  AUTO_ARRAY struct tally_entry *leaves = tally_take (&tally);
  ARRAY_SORT (leaves, compare_first_samples);
  ARRAY_FOR_EACH (leaf, leaves)
    {
      struct sample sample
          = { .address = leaf->from,
              .count = leaf->count,
              .events = saturating_multiply (leaf->count, period) };
      collector_add_sample (collector, &sample);
    }
  return lines.error;
}
