/* Writing the standard part of a profile file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/gcov.h"

#include "common/base.h"
#include "common/histogram.h"

/* An entry of the name table or of the file table.  */
struct entry
{
  const char *text;
  uint32_t index;
  /* For a name: the one file that declares it, if that is known.  */
  const char *file;
  bool file_is_settled;
};

struct table
{
  struct map by_text;
  struct entry **entries;
};

struct writer
{
  struct buffer *file;
  unsigned version;
  struct table names, files;
};

static struct entry *
table_entry (struct table *table, const char *text)
{
  void **slot = map_slot (&table->by_text, text, strlen (text));
  if (!*slot)
    {
      struct entry *entry = XCNEW (struct entry);
      entry->text = text;
      entry->index = arrlenu (table->entries);
      arrput (table->entries, entry);
      *slot = entry;
    }
  return *slot;
}

static void
table_deinit (struct table *table)
{
  ARRAY_FOR_EACH (entry, table->entries)
    free (*entry);
  arrfree (table->entries);
  map_deinit (&table->by_text);
}

/* GCC loses the counts of a function whose file is wrong, and a name has only
   one.  So a name that comes from two files gets none.  */
static void
collect_names (struct table *names, const struct instance *instance)
{
  struct entry *name = table_entry (names, instance->id.name);
  if (instance->id.source && !name->file_is_settled)
    {
      const char *file = lbasename (instance->id.source);
      name->file_is_settled = name->file && strcmp (name->file, file) != 0;
      name->file = name->file_is_settled ? NULL : file;
    }
  ARRAY_FOR_EACH (point, instance->points)
    ARRAY_FOR_EACH (target, point->targets)
      table_entry (names, target->name);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    collect_names (names, *inlined);
}

static void
put_word (struct writer *writer, uint32_t word)
{
  buffer_put_number (writer->file, 4, word);
}

/* GCC's counters are signed.  */
static void
put_counter (struct writer *writer, uint64_t count)
{
  buffer_put_number (writer->file, 8, count > INT64_MAX ? INT64_MAX : count);
}

static void
put_string (struct writer *writer, const char *text)
{
  put_word (writer, strlen (text) + 1);
  buffer_put (writer->file, text, strlen (text) + 1);
}

static void
put_position (struct writer *writer, struct position at)
{
  put_word (writer, (uint32_t)at.line << 16 | at.discriminator);
}

/* Every reader ignores a section's length word.  */
static void
begin_section (struct writer *writer, uint32_t tag)
{
  put_word (writer, tag);
  put_word (writer, 0);
}

static void
put_summary (struct writer *writer, const struct profile *projection)
{
  static const uint32_t cutoffs[]
      = { 10000,  100000, 200000, 300000, 400000, 500000, 600000, 700000,
          800000, 900000, 950000, 990000, 999000, 999900, 999990, 999999 };
  SCOPED (histogram) histogram;
  histogram_init (&histogram, projection);
  uint64_t max_head = 0;
  ARRAY_FOR_EACH (function, projection->functions)
    if ((*function)->entry.of[EVIDENCE_BRANCH] > max_head)
      max_head = (*function)->entry.of[EVIDENCE_BRANCH];

  put_word (writer, GCOV_TAG_SUMMARY);
  put_counter (writer, histogram.total);
  put_counter (writer, histogram.max_count);
  put_counter (writer, max_head);
  put_counter (writer, arrlenu (histogram.counts));
  put_counter (writer, arrlenu (projection->functions));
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
put_names (struct writer *writer)
{
  begin_section (writer, GCOV_TAG_NAMES);
  if (writer->version >= 3)
    {
      ARRAY_FOR_EACH (name, writer->names.entries)
        if ((*name)->file)
          table_entry (&writer->files, (*name)->file);
      put_word (writer, arrlenu (writer->files.entries));
      ARRAY_FOR_EACH (file, writer->files.entries)
        put_string (writer, (*file)->text);
    }
  put_word (writer, arrlenu (writer->names.entries));
  ARRAY_FOR_EACH (name, writer->names.entries)
    {
      put_string (writer, (*name)->text);
      if (writer->version >= 3)
        put_word (writer,
                  (*name)->file
                      ? table_entry (&writer->files, (*name)->file)->index
                      : GCOV_UNKNOWN_FILE);
    }
}

static void
put_line (struct writer *writer, const struct point *point)
{
  put_position (writer, point->at);
  put_word (writer, arrlenu (point->targets));
  put_counter (writer, point->counts.of[EVIDENCE_BRANCH]);
  ARRAY_FOR_EACH (target, point->targets)
    {
      put_word (writer, GCOV_TARGET_KIND);
      put_counter (writer, table_entry (&writer->names, target->name)->index);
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
put_instance (struct writer *writer, const struct instance *instance)
{
  put_word (writer, table_entry (&writer->names, instance->id.name)->index);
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
put_functions (struct writer *writer, const struct profile *projection)
{
  begin_section (writer, GCOV_TAG_FUNCTIONS);
  put_word (writer, arrlenu (projection->functions));
  ARRAY_FOR_EACH (function, projection->functions)
    {
      put_counter (writer, (*function)->entry.of[EVIDENCE_BRANCH]);
      if (writer->version >= 3)
        put_counter (writer, (*function)->first_run);
      put_instance (writer, *function);
    }
}

void
gcov_write (const struct profile *projection, unsigned version,
            struct buffer *file)
{
  static const char empty_working_set[GCOV_WORKING_SET_SIZE];
  struct writer writer = { .file = file, .version = version };
  table_entry (&writer.names, "");
  ARRAY_FOR_EACH (function, projection->functions)
    collect_names (&writer.names, *function);

  put_word (&writer, GCOV_MAGIC);
  put_word (&writer, version);
  put_word (&writer, 0);
  if (version >= 3)
    put_summary (&writer, projection);
  put_names (&writer);
  put_functions (&writer, projection);
  begin_section (&writer, GCOV_TAG_MODULES);
  put_word (&writer, 0);
  put_word (&writer, GCOV_TAG_WORKING_SET);
  put_word (&writer, sizeof empty_working_set / 4);
  buffer_put (file, empty_working_set, sizeof empty_working_set);

  table_deinit (&writer.names);
  table_deinit (&writer.files);
}
