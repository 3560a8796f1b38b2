/* Writing the text form.  Its plain lines are llvm-profgen's, and the lines
   that begin with "!" say whatever those cannot.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"
#include "common/format/text.h"
#include "common/profile/lines.h"
#include "common/profile/values.h"
#include "common/util/base.h"

const char *const evidence_names[N_EVIDENCES] = { "branch", "timer" };
const char *const point_kind_names[N_POINT_KINDS]
    = { "Code", "Statement", "Test", "Probe", "ExtraStatement", "ExtraTest" };
const char *const instance_kind_names[N_INSTANCE_KINDS]
    = { "inlined", "chosen", "called" };

struct text_writer
{
  const struct profile *profile;
  FILE *stream;
};

static bool
is_mixed (const struct profile *profile)
{
  return (profile->totals[EVIDENCE_BRANCH].scale
          && profile->totals[EVIDENCE_TIMER].scale);
}

void
text_write_value (FILE *stream, const char *text, const char *special)
{
  for (const char *next = text; *next; next++)
    {
      unsigned char c = *next;
      if (c < ' ' || c == '\\' || c == 0x7f || strchr (special, c)
          || (c == ' ' && !next[1]))
        fprintf (stream, "\\x%02x", c);
      else
        putc (c, stream);
    }
}

/* Likewise where TEXT may begin a line, or stand in place of a count.  */
static void
write_escaped (FILE *stream, const char *text, const char *special)
{
  if (*text && strchr (" !#[0123456789", *text))
    fprintf (stream, "\\x%02x", *text++);
  text_write_value (stream, text, special);
}

void
text_write_position (FILE *stream, struct position at)
{
  fprintf (stream, "%" PRId32, at.line);
  if (at.column)
    fprintf (stream, ":%" PRIu32, at.column);
  if (at.discriminator)
    fprintf (stream, ".%" PRIu32, at.discriminator);
}

/* Return AT as llvm-profgen has it, with its offset modulo 65536.  */
static struct position
plain_position (struct position at)
{
  return (struct position){ (uint16_t)at.line, 0, at.discriminator };
}

/* Begin a plain line.  */
static void
write_plain_position (FILE *stream, int depth, struct position at)
{
  fprintf (stream, "%*s", depth, "");
  text_write_position (stream, plain_position (at));
  fputs (": ", stream);
}

static bool
has_plain_position (struct position at)
{
  return at.line == (int16_t)at.line && !at.column;
}

static void
write_key (FILE *stream, int depth, const char *key)
{
  fprintf (stream, "%*s!%s: ", depth, "", key);
}

static void
write_number (FILE *stream, int depth, const char *key, uint64_t number)
{
  if (!number)
    return;
  write_key (stream, depth, key);
  fprintf (stream, "%" PRIu64 "\n", number);
}

static void
write_string (FILE *stream, int depth, const char *key, const char *text)
{
  if (!text)
    return;
  write_key (stream, depth, key);
  write_escaped (stream, text, "");
  putc ('\n', stream);
}

static void
write_counts (const struct text_writer *writer, const struct counts *counts)
{
  if (is_mixed (writer->profile))
    fprintf (writer->stream, "%" PRIu64 "+%" PRIu64,
             counts->of[EVIDENCE_BRANCH], counts->of[EVIDENCE_TIMER]);
  else
    fprintf (writer->stream, "%" PRIu64,
             profile_plain_count (writer->profile, counts));
  if (counts->margin)
    fprintf (writer->stream, "~%" PRIu64, counts->margin);
}

static void
write_point (const struct text_writer *writer, int depth,
             const struct point *point)
{
  FILE *stream = writer->stream;
  write_key (stream, depth, point_kind_names[point->kind]);
  text_write_position (stream, point->at);
  putc (' ', stream);
  write_counts (writer, &point->counts);
  ARRAY_FOR_EACH (target, point->targets)
    {
      putc (' ', stream);
      write_escaped (stream, target->name, " ");
      if (target->unit)
        {
          putc ('@', stream);
          write_escaped (stream, target->unit, " ");
        }
      putc (':', stream);
      write_counts (writer, &target->counts);
    }
  putc ('\n', stream);
}

static void
write_plain_line (FILE *stream, int depth, struct line *line)
{
  write_plain_position (stream, depth, line->at);
  fprintf (stream, "%" PRIu64, line->count);
  ARRAY_SORT (line->targets, line_target_compare_counts);
  ARRAY_FOR_EACH (target, line->targets)
    {
      putc (' ', stream);
      write_escaped (stream, target->name, " ");
      fprintf (stream, ":%" PRIu64, target->count);
    }
  putc ('\n', stream);
}

/* Whether LINE, which sums up POINT alone, says all that there is to it.  */
static bool
is_plain_point (const struct profile *profile, const struct point *point,
                const struct line *line)
{
  ARRAY_FOR_EACH (target, point->targets)
    if (target->unit || target->counts.margin)
      return false;
  return (point->kind == POINT_CODE && has_plain_position (point->at)
          && arrlen (point->targets) == arrlen (line->targets)
          && !point->counts.margin && !is_mixed (profile));
}

/* Order points as their plain lines are ordered, with probes last.  */
static int
compare_by_line (const void *left, const void *right)
{
  const struct point *a = left, *b = right;
  if ((a->kind == POINT_PROBE) != (b->kind == POINT_PROBE))
    return COMPARE (a->kind == POINT_PROBE, b->kind == POINT_PROBE);
  if (a->at.line != b->at.line)
    return COMPARE (a->at.line, b->at.line);
  if (a->at.discriminator != b->at.discriminator)
    return COMPARE (a->at.discriminator, b->at.discriminator);
  return a->at.column != b->at.column ? COMPARE (a->at.column, b->at.column)
                                      : COMPARE (a->kind, b->kind);
}

static void
write_points (const struct text_writer *writer, int depth,
              const struct instance *instance)
{
  AUTO_ARRAY struct point *points = NULL;
  ARRAY_FOR_EACH (point, instance->points)
    arrput (points, *point);
  ARRAY_SORT (points, compare_by_line);
  SCOPED (lines) lines;
  lines_init (&lines, writer->profile, points, true);

  size_t next = 0, n_points = arrlenu (points);
  ARRAY_FOR_EACH (line, lines.items)
    {
      size_t end = next;
      while (end < n_points && point_is_on_line (&points[end], line->at))
        end++;
      if (has_plain_position (line->at))
        write_plain_line (writer->stream, depth, line);
      if (end == next + 1
          && is_plain_point (writer->profile, &points[next], line))
        next++;
      while (next < end)
        write_point (writer, depth, &points[next++]);
    }
  while (next < n_points)
    write_point (writer, depth, &points[next++]);
}

static void
write_values (const struct text_writer *writer, int depth,
              const struct instance *instance)
{
  for (struct value_histogram histogram = { 0 };
       instance_next_histogram (instance, &histogram);)
    {
      const struct value_count *item = histogram.begin;
      write_key (writer->stream, depth, value_kind_names[item->kind]);
      text_write_position (writer->stream, item->at);
      for (; item != histogram.end; item++)
        {
          AUTO_FREE char *name = value_class_name (item->kind, item->value);
          fprintf (writer->stream, " %s:", name);
          write_counts (writer, &item->counts);
        }
      putc ('\n', writer->stream);
    }
}

/* Write the "!" lines that complete the heading of INSTANCE.  */
static void
write_attributes (const struct text_writer *writer, int depth,
                  const struct instance *instance)
{
  FILE *stream = writer->stream;
  if (!has_plain_position (instance->call))
    {
      write_key (stream, depth, "Call");
      text_write_position (stream, instance->call);
      putc ('\n', stream);
    }
  write_string (stream, depth, "Unit", instance->id.unit);
  write_string (stream, depth, "Source", instance->id.source);
  write_number (stream, depth, "Line", instance->id.line);
  write_number (stream, depth, "Compiler", instance->compiler);
  write_number (stream, depth, "Shape", instance->shape);
  write_number (stream, depth, "FirstRun", instance->first_run);
  write_number (stream, depth, "Digest", instance->digest);
  write_string (stream, depth, "Fingerprint", instance->fingerprint);
  if (instance->entry.margin
      || (profile_plain_count (writer->profile, &instance->entry)
          && (depth > 1 || is_mixed (writer->profile))))
    {
      write_key (stream, depth, "Entry");
      write_counts (writer, &instance->entry);
      putc ('\n', stream);
    }
}

static void
write_kind (FILE *stream, int depth, enum instance_kind kind)
{
  write_key (stream, depth, "Context");
  fprintf (stream, "%s\n", instance_kind_names[kind]);
}

static void
write_instance (const struct text_writer *writer, int depth,
                const struct instance *instance)
{
  FILE *stream = writer->stream;
  if (depth)
    write_plain_position (stream, depth, instance->call);
  write_escaped (stream, instance->id.name, "");
  fprintf (stream, ":%" PRIu64, lines_total (writer->profile, instance));
  if (!depth)
    fprintf (stream, ":%" PRIu64,
             profile_plain_count (writer->profile, &instance->entry));
  putc ('\n', stream);

  if (instance->kind != INSTANCE_INLINED)
    write_kind (stream, depth + 1, instance->kind);
  write_attributes (writer, depth + 1, instance);
  write_points (writer, depth + 1, instance);
  write_values (writer, depth + 1, instance);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    write_instance (writer, depth + 1, *inlined);
  write_number (stream, depth + 1, "CFGChecksum", instance->checksum);
}

/* An instance, and the way to it from its function.  */
struct context_path
{
  const struct instance *instance;
  const struct context_path *caller; /* Null for the function.  */
};

static void
write_path (FILE *stream, const struct context_path *path)
{
  if (path->caller)
    {
      write_path (stream, path->caller);
      putc (':', stream);
      text_write_position (stream, plain_position (path->instance->call));
      fputs (FRAME_SEPARATOR, stream);
    }
  write_escaped (stream, path->instance->id.name, "@");
}

/* Write the instance at PATH, then each sampled one within it, under headings
   such as "[main:1 @ foo]:309:0".  A total is that of the instance's own
   lines.  */
static void
write_context (const struct text_writer *writer,
               const struct context_path *path)
{
  FILE *stream = writer->stream;
  const struct instance *instance = path->instance;
  putc ('[', stream);
  write_path (stream, path);
  fprintf (stream, "]:%" PRIu64 ":%" PRIu64 "\n",
           lines_total (writer->profile,
                        &(struct instance){ .points = instance->points }),
           profile_plain_count (writer->profile, &instance->entry));
  if (path->caller && instance->kind != INSTANCE_CHOSEN)
    write_kind (stream, 1, instance->kind);
  write_attributes (writer, 1, instance);
  write_points (writer, 1, instance);
  write_values (writer, 1, instance);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    if (!instance_was_sampled (writer->profile, *inlined))
      write_instance (writer, 1, *inlined);
  write_number (stream, 1, "CFGChecksum", instance->checksum);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    if (instance_was_sampled (writer->profile, *inlined))
      write_context (writer, &(struct context_path){ *inlined, path });
}

static void
write_origin (FILE *stream, const struct profile_origin *origin)
{
  const char *const keys[] = { "binary", "build-id", "method", "label" };
  const char *const values[]
      = { origin->binary, origin->build_id, origin->method, origin->label };
  fprintf (stream, "!Origin: samples=%" PRIu64, origin->samples);
  for (size_t i = 0; i < ARRAY_SIZE (keys); i++)
    if (values[i])
      {
        fprintf (stream, " %s=", keys[i]);
        /* The label takes the rest of the line.  */
        text_write_value (stream, values[i],
                          i + 1 < ARRAY_SIZE (keys) ? " " : "");
      }
  putc ('\n', stream);
}

void
text_write_heading (FILE *stream, const struct profile *profile,
                    unsigned version)
{
  write_number (stream, 0, "Format", version);
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      const struct evidence_total *total = &profile->totals[kind];
      if (total->scale)
        fprintf (stream,
                 "!Evidence: %s scale=%" PRIu64 " samples=%" PRIu64
                 " events=%" PRIu64 " weight=%" PRIu64 "\n",
                 evidence_names[kind], total->scale, total->samples,
                 total->events, total->scale_sum);
    }
  ARRAY_FOR_EACH (origin, profile->origins)
    write_origin (stream, origin);
}

void
profile_write_text (const struct profile *profile, FILE *stream)
{
  text_write_heading (stream, profile, profile_version (profile));
  const struct text_writer writer = { profile, stream };
  ARRAY_FOR_EACH (function, profile->functions)
    if (profile->has_contexts)
      write_context (&writer, &(struct context_path){ *function, NULL });
    else
      write_instance (&writer, 0, *function);
}
