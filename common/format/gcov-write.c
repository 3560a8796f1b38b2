/* Writing the standard part of a profile file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/gcov.h"

#include "common/profile/histogram.h"
#include "common/util/base.h"

/* The name table or the file table.  */
struct table
{
  const char **texts;
  struct map numbers; /* By text: its index plus 1.  */
};

struct gcov_writer
{
  struct buffer *file;
  unsigned version;
  struct table names, files;
};

/* Return the index of TEXT, which is added if it is missing.  */
static uint32_t
table_index (struct table *table, const char *text)
{
  uintptr_t *number = (uintptr_t *)map_slot_string (&table->numbers, text);
  if (!*number)
    {
      arrput (table->texts, text);
      *number = arrlenu (table->texts);
    }
  return *number - 1;
}

static void
table_deinit (struct table *table)
{
  arrfree (table->texts);
  map_deinit (&table->numbers);
}

static void
collect_names (struct table *names, const struct instance *instance)
{
  table_index (names, instance->id.name);
  ARRAY_FOR_EACH (point, instance->points)
    ARRAY_FOR_EACH (target, point->targets)
      table_index (names, target->name);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    collect_names (names, *inlined);
}

static void
put_word (struct gcov_writer *writer, uint32_t word)
{
  buffer_put_number (writer->file, 4, word);
}

/* GCC's counters are signed.  */
static void
put_counter (struct gcov_writer *writer, uint64_t count)
{
  buffer_put_number (writer->file, 8, count > INT64_MAX ? INT64_MAX : count);
}

static void
put_string (struct gcov_writer *writer, const char *text)
{
  put_word (writer, strlen (text) + 1);
  buffer_put (writer->file, text, strlen (text) + 1);
}

static void
put_position (struct gcov_writer *writer, struct position at)
{
  put_word (writer, (uint32_t)at.line << 16 | at.discriminator);
}

/* Every reader ignores a section's length word.  */
static void
begin_section (struct gcov_writer *writer, uint32_t tag)
{
  put_word (writer, tag);
  put_word (writer, 0);
}

static void
put_summary (struct gcov_writer *writer, const struct profile *profile)
{
  static const uint32_t cutoffs[]
      = { 10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
          800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999 };
  SCOPED (histogram) histogram;
  histogram_init (&histogram, profile);
  uint64_t max_head = 0;
  ARRAY_FOR_EACH (function, profile->functions)
    if ((*function)->entry.of[EVIDENCE_BRANCH] > max_head)
      max_head = (*function)->entry.of[EVIDENCE_BRANCH];

  put_word (writer, GCOV_TAG_SUMMARY);
  put_counter (writer, histogram.total);
  put_counter (writer, histogram.max_count);
  put_counter (writer, max_head);
  put_counter (writer, arrlenu (histogram.counts));
  put_counter (writer, arrlenu (profile->functions));
  put_counter (writer, ARRAY_SIZE (cutoffs));
  for (size_t i = 0; i < ARRAY_SIZE (cutoffs); i++)
    {
      size_t taken;
      put_word (writer, cutoffs[i]);
      put_counter (writer, histogram_cutoff (&histogram, cutoffs[i], &taken));
      put_counter (writer, taken);
    }
}

static void
put_files (struct gcov_writer *writer, const struct projection *projection)
{
  ARRAY_FOR_EACH (name, writer->names.texts)
    if (projection_file (projection, *name))
      table_index (&writer->files, projection_file (projection, *name));
  put_word (writer, arrlenu (writer->files.texts));
  ARRAY_FOR_EACH (file, writer->files.texts)
    put_string (writer, *file);
}

static void
put_names (struct gcov_writer *writer, const struct projection *projection)
{
  begin_section (writer, GCOV_TAG_NAMES);
  if (writer->version >= 3)
    put_files (writer, projection);
  put_word (writer, arrlenu (writer->names.texts));
  ARRAY_FOR_EACH (name, writer->names.texts)
    {
      const char *file = projection_file (projection, *name);
      put_string (writer, *name);
      if (writer->version >= 3)
        put_word (writer, file ? table_index (&writer->files, file)
                               : GCOV_UNKNOWN_FILE);
    }
}

static void
put_line (struct gcov_writer *writer, const struct point *point)
{
  put_position (writer, point->at);
  put_word (writer, arrlenu (point->targets));
  put_counter (writer, point->counts.of[EVIDENCE_BRANCH]);
  ARRAY_FOR_EACH (target, point->targets)
    {
      put_word (writer, GCOV_TARGET_KIND);
      put_counter (writer, table_index (&writer->names, target->name));
      put_counter (writer, target->counts.of[EVIDENCE_BRANCH]);
    }
}

/* GCC 12 keeps only the last record of a line, so that is the largest.  */
static int
compare_records (const void *left, const void *right)
{
  const struct point *a = left, *b = right;
  uint64_t count_a = a->counts.of[EVIDENCE_BRANCH];
  uint64_t count_b = b->counts.of[EVIDENCE_BRANCH];
  return a->at.line == b->at.line && count_a != count_b
             ? COMPARE (count_a, count_b)
             : position_compare (&a->at, &b->at);
}

static void
put_instance (struct gcov_writer *writer, const struct instance *instance)
{
  put_word (writer, table_index (&writer->names, instance->id.name));
  put_word (writer, arrlenu (instance->points));
  put_word (writer, arrlenu (instance->inlined));

  AUTO_ARRAY struct point *records = NULL;
  ARRAY_FOR_EACH (point, instance->points)
    arrput (records, *point);
  ARRAY_SORT (records, compare_records);
  ARRAY_FOR_EACH (record, records)
    put_line (writer, record);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    {
      put_position (writer, (*inlined)->call);
      put_instance (writer, *inlined);
    }
}

static void
put_functions (struct gcov_writer *writer, const struct profile *profile)
{
  begin_section (writer, GCOV_TAG_FUNCTIONS);
  put_word (writer, arrlenu (profile->functions));
  ARRAY_FOR_EACH (function, profile->functions)
    {
      put_counter (writer, (*function)->entry.of[EVIDENCE_BRANCH]);
      if (writer->version >= 3)
        put_counter (writer, (*function)->first_run);
      put_instance (writer, *function);
    }
}

void
gcov_write (const struct projection *projection, struct buffer *file)
{
  static const char empty_working_set[GCOV_WORKING_SET_SIZE];
  const struct profile *profile = &projection->profile;
  unsigned version = projection->gcc_major < FIRST_GCC_OF_VERSION_3 ? 2 : 3;
  struct gcov_writer writer = { .file = file, .version = version };
  table_index (&writer.names, "");
  ARRAY_FOR_EACH (function, profile->functions)
    collect_names (&writer.names, *function);

  put_word (&writer, GCOV_MAGIC);
  put_word (&writer, version);
  put_word (&writer, 0);
  if (version >= 3)
    put_summary (&writer, profile);
  put_names (&writer, projection);
  put_functions (&writer, profile);
  begin_section (&writer, GCOV_TAG_MODULES);
  put_word (&writer, 0);
  put_word (&writer, GCOV_TAG_WORKING_SET);
  put_word (&writer, sizeof empty_working_set / 4);
  buffer_put (file, empty_working_set, sizeof empty_working_set);

  table_deinit (&writer.names);
  table_deinit (&writer.files);
}
