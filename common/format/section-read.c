/* Finding, checking and unpacking the blocks of our section.  The file is
   read, not mapped, so that one cut short meanwhile raises no signal.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/section.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <zstd.h>

/* No zstd frame unpacks to more than this many times its size.  */
#define MAX_COMPRESSION_RATIO 32768

struct section_block
{
  uint64_t kind;
  uint64_t end; /* The offset of the next block.  */
  struct cursor contents;
  const char **strings;
  /* Its instances or references.  An instance's tag is 0 once loaded.  */
  struct field *records;
};

static void
section_block_deinit (struct section_block *block)
{
  free ((void *)block->contents.data);
  arrfree (block->strings);
  arrfree (block->records);
}

struct error *
profile_damaged (struct error *err)
{
  if (!err)
    return NULL;
  struct error *whole = error_new (
      "%s; the profile is damaged, so copy or convert it again", err->message);
  error_free (err);
  return whole;
}

/* Take over CUR's error, if it has one, and add the next step.  */
static struct error *
take_error (struct cursor *cur)
{
  struct error *err = profile_damaged (cur->error);
  cur->error = NULL;
  return err;
}

/* Read the SIZE bytes at OFFSET of the file into BYTES, and return a cursor
   over them.  */
static struct cursor
read_at (const struct profile_section *section, uint64_t offset, void *bytes,
         size_t size)
{
  struct cursor cur = { section->path, offset, bytes, size, 0, NULL };
  if (fseeko (section->stream, (off_t)offset, SEEK_SET) != 0
      || fread (bytes, 1, size, section->stream) != size)
    cursor_fail (&cur, "cannot read %zu bytes", size);
  return cur;
}

/* Make the zstd FRAME, whose checksum was right, the data of CONTENTS.  */
static void
unpack (struct profile_section *section, const struct cursor *frame,
        struct cursor *contents)
{
  uint64_t size = ZSTD_getFrameContentSize (frame->data, frame->size);
  void *data = size <= (uint64_t)frame->size * MAX_COMPRESSION_RATIO
                   ? malloc (size + 1)
                   : NULL;
  contents->data = data;
  if (data && section->zstd
      && ZSTD_decompressDCtx (section->zstd, data, size, frame->data,
                              frame->size)
             == size)
    contents->size = size;
  else
    cursor_fail (contents, "a block cannot be unpacked");
}

static void
list_records (struct section_block *block)
{
  struct cursor *cur = &block->contents;
  struct field rest = { .end = cur->size };
  for (struct field field; field_next (cur, &rest, &field);)
    if (field.tag == TAG_INSTANCE || field.tag == TAG_REFERENCE)
      arrput (block->records, field);
    else if (field.tag != TAG_STRING)
      continue;
    else if (field.end > field.start && cur->data[field.end - 1] == '\0')
      arrput (block->strings, (const char *)cur->data + field.start);
    else
      cursor_fail (cur, "a string has no end");
}

/* Read the block at OFFSET of the section.  It is unpacked only if it is of
   the kind WANTED.  */
static struct error *
section_block_init (struct section_block *block,
                    struct profile_section *section, uint64_t offset,
                    enum block_kind wanted)
{
  uint64_t room = section->end - section->start;
  unsigned char bytes[BLOCK_HEADER_SIZE];
  struct cursor header
      = read_at (section, section->start + offset, bytes, sizeof bytes);
  block->contents
      = (struct cursor){ .file = section->path, .base = header.base };
  block->kind = cursor_number (&header, 4, "a block");
  size_t size = cursor_number (&header, 4, "a block");
  uint32_t checksum = cursor_number (&header, 4, "a block");
  block->end = offset + BLOCK_HEADER_SIZE + size;
  if (offset > room || block->end > room)
    cursor_fail (&header, "a block runs past the end");
  if (header.error || block->kind != wanted)
    return take_error (&header);

  AUTO_FREE void *packed = xmalloc (size);
  struct cursor frame
      = read_at (section, header.base + BLOCK_HEADER_SIZE, packed, size);
  uint32_t crc = section_checksum (CHECKSUM_SEED, bytes, 8);
  if (!frame.error && section_checksum (crc, packed, size) != checksum)
    cursor_fail (&frame, "a block has the wrong checksum");
  if (frame.error)
    return take_error (&frame);
  unpack (section, &frame, &block->contents);
  list_records (block);
  return take_error (&block->contents);
}

/* Set *RESULT to the block at OFFSET, which must be of the given KIND.  */
static struct error *
find_block (struct profile_section *section, uint64_t offset,
            enum block_kind kind, struct section_block **result)
{
  void **slot = map_slot (&section->block_at, &offset, sizeof offset);
  if (!*slot)
    {
      struct section_block *block = XCNEW (struct section_block);
      arrput (section->blocks, block);
      struct error *err = section_block_init (block, section, offset, kind);
      if (err)
        return err;
      *slot = block;
    }
  *result = *slot;
  if ((*result)->kind != kind)
    cursor_fail (&(*result)->contents, "a block is of the wrong kind");
  return take_error (&(*result)->contents);
}

bool
section_is_present (FILE *stream)
{
  char magic[SECTION_MAGIC_SIZE];
  return (fseeko (stream, -SECTION_MAGIC_SIZE, SEEK_END) == 0
          && fread (magic, sizeof magic, 1, stream) == 1
          && memcmp (magic, SECTION_MAGIC, sizeof magic) == 0
          && ftello (stream) >= FOOTER_SIZE);
}

static struct error *
read_footer (struct profile_section *section, uint64_t *directory)
{
  unsigned char bytes[FOOTER_SIZE];
  fseeko (section->stream, -FOOTER_SIZE, SEEK_END);
  section->end = ftello (section->stream);
  struct cursor cur = read_at (section, section->end, bytes, sizeof bytes);
  section->start = cursor_number (&cur, 8, "the footer");
  *directory = cursor_number (&cur, 8, "the footer");
  section->checksum = cursor_number (&cur, 4, "the footer");
  uint32_t version = cursor_number (&cur, 4, "the footer");
  uint32_t checksum = cursor_number (&cur, 4, "the footer");
  if (!cur.error
      && checksum
             != section_checksum (CHECKSUM_SEED, bytes, FOOTER_CHECKED_SIZE))
    cursor_fail (&cur, "the footer has the wrong checksum");
  if (!cur.error && version != SECTION_VERSION)
    return error_new ("%s: its gcc-afdo section has version %" PRIu32
                      ", not %d; use a newer gcc-afdo",
                      section->path, version, SECTION_VERSION);
  if (section->start > section->end)
    cursor_fail (&cur, "the section begins after its end");
  return take_error (&cur);
}

static void
read_evidence (struct cursor *cur, struct field record,
               struct profile *profile)
{
  uint64_t numbers[N_TAGS];
  field_numbers (cur, record, numbers, N_TAGS);
  if (numbers[TAG_KIND] < N_EVIDENCES)
    profile->totals[numbers[TAG_KIND]]
        = (struct evidence_total){ .samples = numbers[TAG_SAMPLES],
                                   .events = numbers[TAG_EVENTS],
                                   .scale = numbers[TAG_SCALE],
                                   .scale_sum = numbers[TAG_SCALE_SUM] };
}

static struct error *
read_directory (struct profile_section *section, struct section_block *block,
                struct profile *profile, struct profile_summary *summary)
{
  struct cursor *cur = &block->contents;
  struct field record = { .end = cur->size };
  uint64_t numbers[N_TAGS];
  field_numbers (cur, record, numbers, N_TAGS);
  summary->max_count = numbers[TAG_MAX_COUNT];
  summary->n_probes = numbers[TAG_PROBES];
  summary->total = numbers[TAG_TOTAL];
  summary->count_at_99 = numbers[TAG_COUNT_AT_99];
  summary->count_at_99_9 = numbers[TAG_COUNT_AT_99_9];
  profile->stored_id = numbers[TAG_ID] ? numbers[TAG_ID] : section->checksum;
  for (struct field field; field_next (cur, &record, &field);)
    if (field.tag == TAG_EVIDENCE)
      read_evidence (cur, field, profile);
    else if (field.tag == TAG_ORIGIN)
      section_decode_origin (cur, field, block->strings, profile);
    else if (field.tag == TAG_BUCKET
             && numbers[TAG_KEY_RULE] == SECTION_KEY_RULE)
      arrput (section->buckets, field.number);
  return take_error (cur);
}

struct error *
section_init (struct profile_section *section, const char *path, FILE *stream,
              struct profile *profile, struct profile_summary *summary)
{
  *section = (struct profile_section){ .path = xstrdup (path),
                                       .stream = stream,
                                       .zstd = ZSTD_createDCtx () };
  uint64_t offset;
  struct section_block *directory;
  struct error *err = read_footer (section, &offset);
  if (!err)
    err = find_block (section, offset, BLOCK_DIRECTORY, &directory);
  return err ? err : read_directory (section, directory, profile, summary);
}

static struct error *
load_function (struct section_block *block, uint64_t ordinal,
               struct profile *profile)
{
  if (ordinal >= arrlenu (block->records))
    cursor_fail (&block->contents, "the index names a missing function");
  else if (block->records[ordinal].tag == TAG_INSTANCE)
    {
      block->records[ordinal].tag = 0;
      section_decode_function (&block->contents, block->records[ordinal],
                               block->strings, profile);
    }
  return take_error (&block->contents);
}

struct error *
section_load (struct profile_section *section, uint32_t hash,
              struct profile *profile)
{
  struct section_block *bucket, *block;
  struct error *err = find_block (
      section,
      section->buckets[section_bucket (hash, arrlenu (section->buckets))],
      BLOCK_BUCKET, &bucket);
  for (size_t i = 0; !err && i < arrlenu (bucket->records); i++)
    {
      uint64_t numbers[N_TAGS];
      field_numbers (&bucket->contents, bucket->records[i], numbers, N_TAGS);
      err = take_error (&bucket->contents);
      if (err || numbers[TAG_HASH] > hash)
        break;
      if (numbers[TAG_HASH] < hash)
        continue;
      err = find_block (section, numbers[TAG_BLOCK], BLOCK_FUNCTIONS, &block);
      if (!err)
        err = load_function (block, numbers[TAG_ORDINAL], profile);
    }
  return err;
}

static struct error *
check_whole_file (const struct profile_section *section)
{
  unsigned char bytes[BUFSIZ];
  struct cursor cur = { .file = section->path };
  uint32_t crc = CHECKSUM_SEED;
  for (uint64_t done = 0; done < section->end && !cur.error; done += cur.size)
    {
      uint64_t left = section->end - done;
      cur = read_at (section, done, bytes, left < BUFSIZ ? left : BUFSIZ);
      crc = section_checksum (crc, bytes, cur.size);
    }
  cur.base = section->end;
  if (crc != section->checksum)
    cursor_fail (&cur, "the file has the wrong checksum");
  return take_error (&cur);
}

struct error *
section_load_all (struct profile_section *section, struct profile *profile)
{
  struct error *err = check_whole_file (section);
  uint64_t offset = SECTION_MAGIC_SIZE;
  while (!err && offset < section->end - section->start)
    {
      SCOPED (section_block) block = { 0 };
      err = section_block_init (&block, section, offset, BLOCK_FUNCTIONS);
      for (size_t i = 0; !err && i < arrlenu (block.records); i++)
        err = load_function (&block, i, profile);
      offset = block.end;
    }
  return err;
}

void
section_deinit (struct profile_section *section)
{
  ARRAY_FOR_EACH (block, section->blocks)
    {
      section_block_deinit (*block);
      free (*block);
    }
  arrfree (section->blocks);
  arrfree (section->buckets);
  map_deinit (&section->block_at);
  ZSTD_freeDCtx (section->zstd);
  free (section->path);
  *section = (struct profile_section){ 0 };
}
