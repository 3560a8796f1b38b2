/* Writing our section of a profile file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/section.h"

#include "common/profile/provenance.h"
#include "common/util/base.h"

#include <zstd.h>

/* Larger blocks compress better, and smaller ones are quicker to fetch.  */
#define BLOCK_SIZE_GOAL 8192
#define REFERENCES_PER_BUCKET 128
#define COMPRESSION_LEVEL 5

/* Where a function was written.  */
struct function_place
{
  uint64_t block;
  uint32_t ordinal;
};

struct section_writer
{
  struct buffer *file;
  size_t start; /* Of the section in FILE.  */
  ZSTD_CCtx *zstd;
  struct function_place *places; /* By function.  */
  uint64_t *buckets;

  /* The block being filled.  Its strings come first.  */
  struct buffer strings, records;
  struct map string_numbers; /* By address.  */
  uintptr_t n_strings;
};

static void
section_writer_deinit (struct section_writer *writer)
{
  ZSTD_freeCCtx (writer->zstd);
  arrfree (writer->places);
  arrfree (writer->buckets);
}

/* The offset that the next block will have in the section.  */
static uint64_t
next_offset (const struct section_writer *writer)
{
  return arrlenu (writer->file->bytes) - writer->start;
}

static void
finish_block (struct section_writer *writer, enum block_kind kind)
{
  struct buffer *contents = &writer->strings, *file = writer->file;
  buffer_put (contents, writer->records.bytes,
              arrlenu (writer->records.bytes));
  size_t room = ZSTD_compressBound (arrlenu (contents->bytes));
  AUTO_FREE void *frame = xmalloc (room);
  size_t size
      = ZSTD_compressCCtx (writer->zstd, frame, room, contents->bytes,
                           arrlenu (contents->bytes), COMPRESSION_LEVEL);
  /* With that much room, only memory can run out.  */
  if (ZSTD_isError (size))
    xmalloc_failed (room);

  size_t header = arrlenu (file->bytes);
  buffer_put_number (file, 4, kind);
  buffer_put_number (file, 4, size);
  uint32_t crc = section_checksum (CHECKSUM_SEED, file->bytes + header, 8);
  buffer_put_number (file, 4, section_checksum (crc, frame, size));
  buffer_put (file, frame, size);

  buffer_deinit (&writer->strings);
  buffer_deinit (&writer->records);
  map_deinit (&writer->string_numbers);
  writer->n_strings = 0;
}

static void
put_string (struct section_writer *writer, enum tag tag, const char *text)
{
  if (!text)
    return;
  uintptr_t *number
      = (uintptr_t *)map_slot_pointer (&writer->string_numbers, text);
  if (!*number)
    {
      *number = ++writer->n_strings;
      size_t start = field_begin (&writer->strings, TAG_STRING);
      buffer_put (&writer->strings, text, strlen (text) + 1);
      field_end (&writer->strings, start);
    }
  field_put_number (&writer->records, tag, *number);
}

static void
put_position (struct buffer *records, struct position at)
{
  field_put_number (records, TAG_LINE, (uint32_t)at.line);
  field_put_number (records, TAG_COLUMN, at.column);
  field_put_number (records, TAG_DISCRIMINATOR, at.discriminator);
}

static void
put_counts (struct buffer *records, const struct counts *counts)
{
  field_put_number (records, TAG_BRANCH_COUNT, counts->of[EVIDENCE_BRANCH]);
  field_put_number (records, TAG_TIMER_COUNT, counts->of[EVIDENCE_TIMER]);
  field_put_number (records, TAG_MARGIN, counts->margin);
}

static void
put_point (struct section_writer *writer, const struct point *point)
{
  struct buffer *records = &writer->records;
  size_t start = field_begin (records, TAG_POINT);
  put_position (records, point->at);
  field_put_number (records, TAG_KIND, point->kind);
  put_counts (records, &point->counts);
  ARRAY_FOR_EACH (target, point->targets)
    {
      size_t target_start = field_begin (records, TAG_TARGET);
      put_string (writer, TAG_NAME, target->name);
      put_string (writer, TAG_UNIT, target->unit);
      put_counts (records, &target->counts);
      field_end (records, target_start);
    }
  field_end (records, start);
}

static void
put_value_count (struct buffer *records, const struct value_count *value)
{
  size_t start = field_begin (records, TAG_VALUE_COUNT);
  put_position (records, value->at);
  field_put_number (records, TAG_KIND, value->kind);
  field_put_number (records, TAG_VALUE, value->value);
  put_counts (records, &value->counts);
  field_end (records, start);
}

static void
put_instance (struct section_writer *writer, const struct instance *instance)
{
  struct buffer *records = &writer->records;
  size_t start = field_begin (records, TAG_INSTANCE);
  put_string (writer, TAG_NAME, instance->id.name);
  put_string (writer, TAG_UNIT, instance->id.unit);
  put_string (writer, TAG_SOURCE, instance->id.source);
  field_put_number (records, TAG_DEFINITION_LINE, instance->id.line);
  put_position (records, instance->call);
  field_put_number (records, TAG_KIND, instance->kind);
  put_counts (records, &instance->entry);
  field_put_number (records, TAG_CHECKSUM, instance->checksum);
  field_put_number (records, TAG_SHAPE, instance->shape);
  field_put_number (records, TAG_COMPILER, instance->compiler);
  field_put_number (records, TAG_FIRST_RUN, instance->first_run);
  field_put_number (records, TAG_DIGEST, instance->digest);
  put_string (writer, TAG_FINGERPRINT, instance->fingerprint);
  ARRAY_FOR_EACH (point, instance->points)
    put_point (writer, point);
  ARRAY_FOR_EACH (value, instance->values)
    put_value_count (records, value);
  ARRAY_FOR_EACH (inlined, instance->inlined)
    put_instance (writer, *inlined);
  field_end (records, start);
}

static void
write_functions (struct section_writer *writer, const struct profile *profile)
{
  uint32_t ordinal = 0;
  ARRAY_FOR_EACH (function, profile->functions)
    {
      arrput (writer->places,
              ((struct function_place){ next_offset (writer), ordinal++ }));
      put_instance (writer, *function);
      if (arrlen (writer->strings.bytes) + arrlen (writer->records.bytes)
              >= BLOCK_SIZE_GOAL
          || function == &arrlast (profile->functions))
        {
          finish_block (writer, BLOCK_FUNCTIONS);
          ordinal = 0;
        }
    }
}

static void
put_reference (struct section_writer *writer,
               const struct section_reference *reference)
{
  struct buffer *records = &writer->records;
  const struct function_place *place = &writer->places[reference->function];
  size_t start = field_begin (records, TAG_REFERENCE);
  field_put_number (records, TAG_HASH, reference->hash);
  field_put_number (records, TAG_BLOCK, place->block);
  field_put_number (records, TAG_ORDINAL, place->ordinal);
  field_end (records, start);
}

static void
write_index (struct section_writer *writer, const struct profile *profile)
{
  AUTO_ARRAY struct section_reference *references
      = section_references (profile);
  size_t n_references = arrlenu (references), next = 0;
  size_t n_buckets = n_references / REFERENCES_PER_BUCKET + 1;
  for (size_t bucket = 0; bucket < n_buckets; bucket++)
    {
      while (next < n_references
             && section_bucket (references[next].hash, n_buckets) == bucket)
        put_reference (writer, &references[next++]);
      arrput (writer->buckets, next_offset (writer));
      finish_block (writer, BLOCK_BUCKET);
    }
}

static void
put_origin (struct section_writer *writer, const struct profile_origin *origin)
{
  size_t start = field_begin (&writer->records, TAG_ORIGIN);
  put_string (writer, TAG_NAME, origin->binary);
  put_string (writer, TAG_BUILD_ID, origin->build_id);
  put_string (writer, TAG_METHOD, origin->method);
  put_string (writer, TAG_LABEL, origin->label);
  field_put_number (&writer->records, TAG_SAMPLES, origin->samples);
  field_end (&writer->records, start);
}

static void
write_directory (struct section_writer *writer, const struct profile *profile)
{
  struct buffer *records = &writer->records;
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      const struct evidence_total *total = &profile->totals[kind];
      size_t start = field_begin (records, TAG_EVIDENCE);
      field_put_number (records, TAG_KIND, kind);
      field_put_number (records, TAG_SAMPLES, total->samples);
      field_put_number (records, TAG_EVENTS, total->events);
      field_put_number (records, TAG_SCALE, total->scale);
      field_put_number (records, TAG_SCALE_SUM, total->scale_sum);
      field_end (records, start);
    }
  ARRAY_FOR_EACH (origin, profile->origins)
    put_origin (writer, origin);
  field_put_number (records, TAG_ID, profile_hash (profile));

  struct profile_summary summary;
  profile_summarize (profile, &summary);
  field_put_number (records, TAG_MAX_COUNT, summary.max_count);
  field_put_number (records, TAG_TOTAL, summary.total);
  field_put_number (records, TAG_COUNT_AT_99, summary.count_at_99);
  field_put_number (records, TAG_COUNT_AT_99_9, summary.count_at_99_9);
  field_put_number (records, TAG_PROBES, summary.n_probes);
  field_put_number (records, TAG_VERSION, profile_version (profile));
  field_put_number (records, TAG_KEY_RULE, SECTION_KEY_RULE);
  ARRAY_FOR_EACH (bucket, writer->buckets)
    field_put_number (records, TAG_BUCKET, *bucket);
  finish_block (writer, BLOCK_DIRECTORY);
}

static void
write_footer (struct buffer *file, uint64_t start, uint64_t directory)
{
  size_t footer = arrlenu (file->bytes);
  buffer_put_number (file, 8, start);
  buffer_put_number (file, 8, directory);
  buffer_put_number (file, 4,
                     section_checksum (CHECKSUM_SEED, file->bytes, footer));
  buffer_put_number (file, 4, SECTION_VERSION);
  buffer_put_number (file, 4,
                     section_checksum (CHECKSUM_SEED, file->bytes + footer,
                                       FOOTER_CHECKED_SIZE));
  buffer_put (file, SECTION_MAGIC, SECTION_MAGIC_SIZE);
}

void
section_write (const struct profile *profile, struct buffer *file)
{
  SCOPED (section_writer) writer = { .file = file,
                                     .start = arrlenu (file->bytes),
                                     .zstd = ZSTD_createCCtx () };
  buffer_put (file, SECTION_MAGIC, SECTION_MAGIC_SIZE);
  write_functions (&writer, profile);
  write_index (&writer, profile);
  uint64_t directory = next_offset (&writer);
  write_directory (&writer, profile);
  write_footer (file, writer.start, directory);
}
