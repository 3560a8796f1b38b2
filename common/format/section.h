/* Our own section of a profile file, which holds the whole model.  The
   values here are a promise to users: docs/file-format.md describes them.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FORMAT_SECTION_H
#define AFDO_FORMAT_SECTION_H

#include "common/profile/histogram.h"
#include "common/util/fields.h"

#include <stdio.h>

/* The section begins and ends with these bytes.  */
#define SECTION_MAGIC "gcc-afdo"
#define SECTION_MAGIC_SIZE 8

/* That of the footer and the blocks.  New tags, and new kinds of block or
   point, need no new one.  */
#define SECTION_VERSION 1

/* Raise this whenever name_lookup_key changes its results, or the index what
   it lists.  A file whose index follows another rule is read whole.  */
#define SECTION_KEY_RULE 2

#define BLOCK_HEADER_SIZE 12
#define FOOTER_SIZE 36
#define FOOTER_CHECKED_SIZE 24
#define CHECKSUM_SEED UINT32_MAX

enum block_kind
{
  BLOCK_DIRECTORY = 1,
  BLOCK_FUNCTIONS,
  BLOCK_BUCKET
};

/* A tag means the same in every record.  Add new ones at the end.  */
enum tag
{
  /* Fields that hold bytes.  */
  TAG_STRING = 1,
  TAG_INSTANCE,
  TAG_POINT,
  TAG_TARGET,
  TAG_EVIDENCE,
  TAG_REFERENCE,

  /* Numbers of instances, points and targets.  */
  TAG_NAME,
  TAG_UNIT,
  TAG_SOURCE,
  TAG_DEFINITION_LINE,
  TAG_LINE,
  TAG_COLUMN,
  TAG_DISCRIMINATOR,
  TAG_KIND,
  TAG_BRANCH_COUNT,
  TAG_TIMER_COUNT,
  TAG_CHECKSUM,
  TAG_SHAPE,
  TAG_COMPILER,
  TAG_FIRST_RUN,

  /* Numbers of references.  */
  TAG_HASH,
  TAG_BLOCK,
  TAG_ORDINAL,

  /* Numbers of the directory and of its evidence.  */
  TAG_SAMPLES,
  TAG_EVENTS,
  TAG_SCALE,
  TAG_SCALE_SUM,
  TAG_MAX_COUNT,
  TAG_TOTAL,
  TAG_COUNT_AT_99,
  TAG_COUNT_AT_99_9,
  TAG_KEY_RULE,
  TAG_BUCKET,
  TAG_PROBES,

  /* Those of version 2, which the first release skips.  */
  TAG_VERSION,
  TAG_DIGEST,
  TAG_FINGERPRINT,
  TAG_VALUE_COUNT, /* It holds bytes.  */
  TAG_VALUE,
  TAG_ID,
  TAG_ORIGIN, /* It holds bytes.  */
  TAG_BUILD_ID,
  TAG_METHOD,
  TAG_LABEL,
  TAG_MARGIN,

  N_TAGS
};

/* Continue the checksum CRC over SIZE more bytes.  */
uint32_t section_checksum (uint32_t crc, const void *bytes, size_t size);

/* The hashes under which the index lists the functions for a lookup KEY, those
   that hold its inlined instances, and those of the source file PATH.  */
uint32_t section_key_hash (const char *key);
uint32_t section_holder_hash (const char *key);
uint32_t section_file_hash (const char *path);

/* The buckets of the index share out the hashes evenly, and in order.  */
static inline size_t
section_bucket (uint32_t hash, size_t n_buckets)
{
  return (uint64_t)hash * n_buckets >> 32;
}

/* One entry of the index, before it is written.  */
struct section_reference
{
  uint32_t hash;
  size_t function; /* An index into the profile's functions.  */
};

/* Return the index of PROFILE, sorted by hash and function.  */
struct section_reference *section_references (const struct profile *profile);

/* Append the section for the sorted PROFILE to FILE, the standard part.  */
void section_write (const struct profile *profile, struct buffer *file);

/* A section that is open for reading.  A zeroed one is closed.  */
struct profile_section
{
  char *path;
  FILE *stream;        /* Not owned.  */
  uint64_t start, end; /* In the file.  END is where the footer begins.  */
  uint32_t checksum;   /* Of the file up to END.  */
  uint64_t *buckets;   /* Their offsets; null without a usable index.  */
  struct map block_at; /* The blocks read so far, by offset.  */
  struct section_block **blocks;
  struct ZSTD_DCtx_s *zstd;
};

/* Turn ERR, a reader's complaint or null, into the error for a damaged
   file.  */
struct error *profile_damaged (struct error *err);

/* Whether the seekable STREAM ends as a section does.  */
bool section_is_present (FILE *stream);

/* Open the section of STREAM, and read PROFILE's totals and SUMMARY.  */
struct error *section_init (struct profile_section *section, const char *path,
                            FILE *stream, struct profile *profile,
                            struct profile_summary *summary);

/* Add to PROFILE the functions listed under HASH that it lacks.  */
struct error *section_load (struct profile_section *section, uint32_t hash,
                            struct profile *profile);

/* Check the whole file, and add every function to PROFILE.  */
struct error *section_load_all (struct profile_section *section,
                                struct profile *profile);

void section_deinit (struct profile_section *section);

/* Add to PROFILE the origin in RECORD, whose names index STRINGS.  */
void section_decode_origin (struct cursor *cur, struct field record,
                            const char *const *strings,
                            struct profile *profile);

/* Likewise for a function.  */
void section_decode_function (struct cursor *cur, struct field record,
                              const char *const *strings,
                              struct profile *profile);

#endif
