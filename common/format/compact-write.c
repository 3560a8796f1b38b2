/* Writing the compact form.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/compact.h"

#include "common/format/profile-file.h"
#include "common/format/text.h"
#include "common/profile/lines.h"
#include "common/profile/values.h"
#include "common/util/base.h"

#include <libiberty/hashtab.h>

#define POSITIONS_PER_LINE 24
#define MEAN_NAMES_PER_LINE 24

/* What divides the parts of a word.  */
#define SPECIAL " =@:"

struct compact_writer
{
  const struct profile *profile;
  FILE *stream;
  struct map fingerprints; /* Those written so far, by their hashes.  */
};

/* A point, and the first one of its instance that has the same count.  */
struct grouped_point
{
  const struct point *point, *leader;
};

static uint64_t
count_of (const struct compact_writer *writer, const struct counts *counts)
{
  return profile_plain_count (writer->profile, counts);
}

static void
write_counts (const struct compact_writer *writer, const struct counts *counts)
{
  fprintf (writer->stream, "%" PRIu64, count_of (writer, counts));
  if (counts->margin)
    fprintf (writer->stream, "~%" PRIu64, counts->margin);
}

static void
write_number (FILE *stream, const char *key, uint64_t number)
{
  if (number)
    fprintf (stream, " %s=%" PRIu64, key, number);
}

static void
write_string (FILE *stream, const char *key, const char *text)
{
  if (!text)
    return;
  fprintf (stream, " %s=", key);
  text_write_value (stream, text, SPECIAL);
}

/* A fingerprint is long, so later copies go by its hash.  */
static void
write_fingerprint (struct compact_writer *writer, const char *fingerprint)
{
  hashval_t hash = iterative_hash (fingerprint, strlen (fingerprint), 0);
  const char **first
      = (const char **)map_slot (&writer->fingerprints, &hash, sizeof hash);
  if (*first && *first != fingerprint)
    return;
  fprintf (writer->stream, " fingerprint=%08x%s", hash, *first ? "" : ":");
  if (!*first)
    text_write_value (writer->stream, fingerprint, " ");
  *first = fingerprint;
}

static void
write_heading (struct compact_writer *writer, const struct instance *instance)
{
  FILE *stream = writer->stream;
  text_write_value (stream, instance->id.name, SPECIAL);
  if (count_of (writer, &instance->entry) || instance->entry.margin)
    {
      fputs (" entry=", stream);
      write_counts (writer, &instance->entry);
    }
  write_string (stream, "source", instance->id.source);
  write_number (stream, "line", instance->id.line);
  write_string (stream, "unit", instance->id.unit);
  if (instance->kind != INSTANCE_INLINED)
    write_string (stream, "context", instance_kind_names[instance->kind]);
  write_number (stream, "gcc", instance->compiler);
  write_number (stream, "shape", instance->shape);
  write_number (stream, "first-run", instance->first_run);
  write_number (stream, "checksum", instance->checksum);
  write_number (stream, "digest", instance->digest);
  if (instance->fingerprint)
    write_fingerprint (writer, instance->fingerprint);
  putc ('\n', stream);
}

static int
compare_grouped (const void *left, const void *right)
{
  const struct grouped_point *a = left, *b = right;
  return a->leader != b->leader ? COMPARE (a->leader, b->leader)
                                : COMPARE (a->point, b->point);
}

/* Return the points of INSTANCE, with those of one count together.  */
static struct grouped_point *
group_points (const struct instance *instance)
{
  struct grouped_point *grouped = NULL;
  SCOPED (map) leaders = { 0 };
  ARRAY_FOR_EACH (point, instance->points)
    {
      void **leader
          = map_slot (&leaders, &point->counts, sizeof point->counts);
      if (!*leader)
        *leader = point;
      arrput (grouped, ((struct grouped_point){ point, *leader }));
    }
  ARRAY_SORT (grouped, compare_grouped);
  return grouped;
}

static void
write_targets (const struct compact_writer *writer, const struct point *point)
{
  FILE *stream = writer->stream;
  ARRAY_FOR_EACH (target, point->targets)
    {
      putc ('=', stream);
      text_write_value (stream, target->name, SPECIAL);
      if (target->unit)
        {
          putc ('@', stream);
          text_write_value (stream, target->unit, SPECIAL);
        }
      uint64_t count = count_of (writer, &target->counts);
      if (count != count_of (writer, &point->counts))
        fprintf (stream, ":%" PRIu64, count);
    }
}

/* Write the points from FIRST on that share its count and position, as one
   word.  Return the next, or END.  */
static const struct grouped_point *
write_word (const struct compact_writer *writer,
            const struct grouped_point *first, const struct grouped_point *end)
{
  putc (' ', writer->stream);
  text_write_position (writer->stream, first->point->at);
  const struct grouped_point *item = first;
  for (; item != end && item->leader == first->leader
         && position_compare (&item->point->at, &first->point->at) == 0;
       item++)
    putc (COMPACT_POINT_LETTERS[item->point->kind], writer->stream);
  write_targets (writer, first->point);
  return item;
}

static void
write_points (const struct compact_writer *writer, int depth,
              const struct instance *instance)
{
  AUTO_ARRAY struct grouped_point *grouped = group_points (instance);
  if (!grouped)
    return;
  const struct grouped_point *end = grouped + arrlen (grouped);
  for (const struct grouped_point *item = grouped; item != end;)
    {
      const struct point *leader = item->leader;
      fprintf (writer->stream, "%*s", depth, "");
      write_counts (writer, &leader->counts);
      for (int n = 0;
           n < POSITIONS_PER_LINE && item != end && item->leader == leader;
           n++)
        item = write_word (writer, item, end);
      putc ('\n', writer->stream);
    }
}

static void
write_values (const struct compact_writer *writer, int depth,
              const struct instance *instance)
{
  FILE *stream = writer->stream;
  if (!instance->values)
    return;
  fprintf (stream, "%*svalues", depth, "");
  for (struct value_histogram histogram = { 0 };
       instance_next_histogram (instance, &histogram);)
    {
      const struct value_count *item = histogram.begin;
      fprintf (stream, "%s %s ", item == instance->values ? "" : ";",
               value_kind_names[item->kind]);
      text_write_position (stream, item->at);
      for (; item != histogram.end; item++)
        {
          AUTO_FREE char *name = value_class_name (item->kind, item->value);
          fprintf (stream, " %s:%" PRIu64, name,
                   count_of (writer, &item->counts));
        }
    }
  putc ('\n', stream);
}

static void
write_instance (struct compact_writer *writer, int depth,
                const struct instance *instance)
{
  write_heading (writer, instance);
  write_points (writer, depth, instance);
  write_values (writer, depth, instance);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    {
      fprintf (writer->stream, "%*sinline ", depth, "");
      text_write_position (writer->stream, (*inlined)->call);
      putc (' ', writer->stream);
      write_instance (writer, depth + 1, *inlined);
    }
}

static int
compare_by_unit (const void *left, const void *right)
{
  const struct identity *a = left, *b = right;
  int order = strcmp (a->unit ? a->unit : "", b->unit ? b->unit : "");
  return order ? order : strcmp (a->name, b->name);
}

/* A name alone decides whether it begins a line, so that a new one changes no
   other line.  */
static bool
begins_line (const struct identity *id, const struct identity *first)
{
  return (id == first || id->unit != id[-1].unit
          || iterative_hash (id->name, strlen (id->name), 0)
                     % MEAN_NAMES_PER_LINE
                 == 0);
}

static void
write_unsampled (FILE *stream, struct identity *functions)
{
  ARRAY_SORT (functions, compare_by_unit);
  ARRAY_FOR_EACH (id, functions)
    {
      if (begins_line (id, functions))
        {
          fputs (id == functions ? "unsampled " : "\nunsampled ", stream);
          text_write_value (stream, id->unit ? id->unit : COMPACT_NO_UNIT,
                            SPECIAL);
        }
      putc (' ', stream);
      text_write_value (stream, id->name, SPECIAL);
    }
  if (functions)
    putc ('\n', stream);
}

void
profile_write_compact (const struct profile *profile, FILE *stream)
{
  struct compact_writer writer = { .profile = profile, .stream = stream };
  AUTO_ARRAY struct identity *unsampled = NULL;
  text_write_heading (stream, profile, PROFILE_VERSION);
  fputs ("!Form: compact\n", stream);
  ARRAY_FOR_EACH (function, profile->functions)
    if (instance_was_sampled (profile, *function))
      {
        fputs ("function ", stream);
        write_instance (&writer, 1, *function);
      }
    else
      arrput (unsampled, (*function)->id);
  write_unsampled (stream, unsampled);
  map_deinit (&writer.fingerprints);
}
