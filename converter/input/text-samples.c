/* Reading google/autofdo's text sample files: three lists, each led by its
   length, of ranges, addresses and branches by file offset.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/formats.h"

#include "common/util/error.h"
#include "common/util/params.h"
#include "converter/input/text-words.h"

#define DETECTION_WINDOW ((size_t)64 << 10)

enum list
{
  LIST_RANGES,
  LIST_ADDRESSES,
  LIST_BRANCHES,
  N_LISTS
};

static const struct
{
  const char *name, *separator, *example;
} lists[N_LISTS] = { { "ranges", "-", "1120-114d:100" },
                     { "addresses", NULL, "1126:30" },
                     { "branches", "->", "1020->1120:95" } };

static bool
parse_length (const char *line, uint64_t *length)
{
  line = skip_blanks (line);
  return take_decimal (&line, length) && !*line;
}

static bool
parse_entry (const char *line, enum list list, struct tally_entry *entry)
{
  line = skip_blanks (line);
  if (!take_hex (&line, &entry->from))
    return false;
  entry->to = entry->from;
  if (lists[list].separator
      && !(take_text (&line, lists[list].separator)
           && take_hex (&line, &entry->to)))
    return false;
  return take_text (&line, ":") && take_decimal (&line, &entry->count)
         && !*line;
}

static bool
is_entry (const char *line)
{
  struct tally_entry entry;
  for (int list = 0; list < N_LISTS; list++)
    if (parse_entry (line, list, &entry))
      return true;
  return false;
}

bool
text_samples_detect (struct stream *stream)
{
  struct cursor start = stream_peek (stream, DETECTION_WINDOW);
  SCOPED (text_lines) lines = text_lines_of_cursor (&start);
  int n_empty_lists = 0;
  for (const char *line; (line = text_lines_read (&lines));)
    {
      if (is_entry (line))
        return true;
      n_empty_lists += strcmp (line, "0") == 0;
    }
  error_free (lines.error);
  return n_empty_lists == N_LISTS;
}

/* Return the next line that is not blank, or null.  */
static const char *
next_line (struct text_lines *lines)
{
  const char *line;
  do
    line = text_lines_next (lines);
  while (line && !*line);
  return line;
}

/* Return the length that leads LIST.  A header may stand above the first.  */
static uint64_t
read_length (struct text_lines *lines, enum list list)
{
  const char *line;
  uint64_t length;
  while ((line = next_line (lines)))
    if (parse_length (line, &length))
      return length;
    else if (list != LIST_RANGES || is_entry (line))
      break;
  text_lines_fail (lines, lines->number,
                   "expected the number of %s; each of the three lists must "
                   "be led by its length",
                   lists[list].name);
  return 0;
}

/* Add LIST to TALLY, and return the sum of its counts.  */
static uint64_t
read_list (struct text_lines *lines, enum list list, struct tally *tally)
{
  uint64_t total = 0;
  for (uint64_t left = read_length (lines, list); left && !lines->error;
       left--)
    {
      const char *line = next_line (lines);
      struct tally_entry entry;
      if (!line || !parse_entry (line, list, &entry))
        text_lines_fail (lines, lines->number,
                         "expected %" PRIu64 " more %s, such as %s; correct "
                         "the line or the length of the list",
                         left, lists[list].name, lists[list].example);
      else if (entry.count > MAX_STATED_COUNT)
        text_lines_fail (lines, lines->number,
                         "the count is above the limit of 2^48; scale the "
                         "counts down");
      else if (entry.count)
        {
          tally_add (tally, entry.from, entry.to,
                     &(struct tally_increment){ .count = entry.count });
          total = saturating_add (total, entry.count);
        }
    }
  return total;
}

/* Only remarks may follow the last list.  */
static void
check_end (struct text_lines *lines)
{
  uint64_t length;
  bool has_length = false;
  for (const char *line; (line = next_line (lines));)
    if (is_entry (line))
      text_lines_fail (lines, lines->number,
                       has_length
                           ? "a fourth list; give each file apart, or add "
                             "them up with sample_merger"
                           : "more branches than the list's length says; "
                             "correct it");
    else
      has_length |= parse_length (line, &length);
}

struct error *
text_samples_read (struct collector *collector, struct stream *stream)
{
  SCOPED (text_lines) lines = stream_lines (stream);
  struct mapped_file *file
      = collector_file (collector, NULL, NULL, ORIGIN_FILE);
  uint64_t ranges = read_list (&lines, LIST_RANGES, &file->ranges);
  uint64_t samples = read_list (&lines, LIST_ADDRESSES, &file->addresses);
  read_list (&lines, LIST_BRANCHES, &file->branches);
  check_end (&lines);

  struct amount *total = &collector->recording->total;
  total->samples += samples;
  if (ranges && !collector->options->ignore_branches)
    {
      total->ranges += ranges;
      file->binary.own_stacks = samples;
      collector->stacks = file->binary.with_branches.samples
          = samples ? samples : 1 + ranges / params.ranges_per_sample;
    }
  else
    {
      file->binary.plain.samples = samples;
      tally_deinit (&file->ranges);
      tally_deinit (&file->branches);
    }
  return lines.error;
}
