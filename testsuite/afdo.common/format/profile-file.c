/* Tests of profile files: round trips, damage, and reading by key.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/gcov.h"
#include "common/format/section.h"
#include "common/profile/name.h"
#include "testsuite/support/check.h"
#include "testsuite/support/profiles.h"

#include <zstd.h>

static void check_same_instance (const struct instance *a,
                                 const struct instance *b);

static void
check_same_instances (struct instance *const *a, struct instance *const *b)
{
  CHECK_EQ (arrlen (a), arrlen (b));
  for (size_t i = 0; i < arrlenu (a); i++)
    check_same_instance (a[i], b[i]);
}

static void
check_same_counts (const struct counts *a, const struct counts *b)
{
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    CHECK_EQ (a->of[kind], b->of[kind]);
}

static void
check_same_point (const struct point *a, const struct point *b)
{
  CHECK_EQ (position_compare (&a->at, &b->at), 0);
  CHECK_EQ (a->kind, b->kind);
  check_same_counts (&a->counts, &b->counts);
  CHECK_EQ (arrlen (a->targets), arrlen (b->targets));
  for (size_t i = 0; i < arrlenu (a->targets); i++)
    {
      const struct call_target *x = &a->targets[i], *y = &b->targets[i];
      CHECK_STR (x->name, y->name);
      CHECK_STR (x->unit ? x->unit : "(none)", y->unit ? y->unit : "(none)");
      check_same_counts (&x->counts, &y->counts);
    }
}

static void
check_same_instance (const struct instance *a, const struct instance *b)
{
  CHECK_STR (a->id.name, b->id.name);
  CHECK_EQ (identity_compare (&a->id, &b->id), 0);
  CHECK_EQ (position_compare (&a->call, &b->call), 0);
  check_same_counts (&a->entry, &b->entry);
  CHECK_EQ (a->checksum, b->checksum);
  CHECK_EQ (a->shape, b->shape);
  CHECK_EQ (a->digest, b->digest);
  CHECK (!a->fingerprint == !b->fingerprint);
  CHECK (!a->fingerprint || strcmp (a->fingerprint, b->fingerprint) == 0);
  CHECK_EQ (a->compiler, b->compiler);
  CHECK_EQ (a->first_run, b->first_run);
  CHECK_EQ (arrlen (a->points), arrlen (b->points));
  for (size_t i = 0; i < arrlenu (a->points); i++)
    check_same_point (&a->points[i], &b->points[i]);
  check_same_instances (a->inlined, b->inlined);
}

static void
check_same_profile (const struct profile *a, const struct profile *b)
{
  CHECK (memcmp (a->totals, b->totals, sizeof a->totals) == 0);
  check_same_instances (a->functions, b->functions);
}

static void
save_profile (struct profile *profile, unsigned gcc_major)
{
  SCOPED (buffer) file = { 0 };
  profile_as_gcov (profile, gcc_major, &file);
  save_bytes ("p.afdo", file.bytes, arrlenu (file.bytes));
}

/* Return the error of reading the first SIZE bytes of FILE.  */
static struct error *
try_reading (const struct buffer *file, size_t size)
{
  SCOPED (profile) profile = { 0 };
  save_bytes ("p.afdo", file->bytes, size);
  return profile_read ("p.afdo", &profile);
}

static size_t
standard_size (const struct buffer *file)
{
  return (const unsigned char *)memmem (file->bytes, arrlenu (file->bytes),
                                        SECTION_MAGIC, SECTION_MAGIC_SIZE)
         - file->bytes;
}

TEST (text_reads_back_whole)
{
  for (int seed = 0; seed < 300; seed++)
    {
      random_seed (seed);
      SCOPED (profile) written = { 0 };
      SCOPED (profile) read = { 0 };
      random_profile (&written, seed % 12, random_next);
      AUTO_FREE char *text = profile_as_text (&written);
      CHECK_OK (profile_from_text (text, &read));
      check_same_profile (&read, &written);
    }
}

TEST (gcov_reads_back_whole)
{
  for (int seed = 0; seed < 100; seed++)
    {
      random_seed (seed);
      SCOPED (profile) written = { 0 };
      SCOPED (profile) read = { 0 };
      random_profile (&written, seed == 99 ? 2000 : seed % 12, random_next);
      unsigned version, gcc_major = 12 + seed % 5;
      save_profile (&written, gcc_major);
      CHECK_OK (profile_read_with_version ("p.afdo", &read, &version));
      CHECK_EQ (version, gcc_major == 16 ? 3 : 2);
      check_same_profile (&read, &written);
    }
}

static const char small_profile[] = "main:0:1\n"
                                    " 1: 90 step:80 skip:10\n"
                                    " 2.1: 7\n"
                                    " 3: peek:0\n"
                                    "  1: 40\n"
                                    "step:0:80\n"
                                    " 65535: 80\n";

static void
make_small_file (struct profile *profile, unsigned gcc_major,
                 struct buffer *file)
{
  CHECK_OK (profile_from_text (small_profile, profile));
  profile_as_gcov (profile, gcc_major, file);
}

TEST (file_without_our_section_loads)
{
  for (unsigned gcc_major = 15; gcc_major <= 16; gcc_major++)
    {
      SCOPED (profile) written = { 0 };
      SCOPED (profile) read = { 0 };
      SCOPED (buffer) file = { 0 };
      make_small_file (&written, gcc_major, &file);
      save_bytes ("p.afdo", file.bytes, standard_size (&file));
      CHECK_OK (profile_read ("p.afdo", &read));
      check_same_profile (&read, &written);
    }
}

TEST (every_truncation_is_an_error)
{
  for (unsigned gcc_major = 15; gcc_major <= 16; gcc_major++)
    {
      SCOPED (profile) profile = { 0 };
      SCOPED (buffer) file = { 0 };
      make_small_file (&profile, gcc_major, &file);
      /* The standard part alone is a whole profile.  */
      for (size_t size = 0; size < arrlenu (file.bytes); size++)
        if (size != standard_size (&file))
          CHECK_ERROR (try_reading (&file, size), "p.afdo: ");
    }
}

TEST (every_corruption_is_an_error)
{
  SCOPED (profile) profile = { 0 };
  SCOPED (buffer) file = { 0 };
  make_small_file (&profile, 16, &file);
  ARRAY_FOR_EACH (byte, file.bytes)
    {
      unsigned char flipped = 1 << random_below (8);
      *byte ^= flipped;
      CHECK_ERROR (try_reading (&file, arrlenu (file.bytes)), "p.afdo: ");
      *byte ^= flipped;
    }
}

/* The reader skips the parts that it does not need, damaged or not.  */
TEST (reading_by_key_never_gives_wrong_counts)
{
  SCOPED (profile) profile = { 0 };
  SCOPED (buffer) file = { 0 };
  make_small_file (&profile, 12, &file);
  for (size_t i = standard_size (&file) + SECTION_MAGIC_SIZE;
       i < arrlenu (file.bytes); i++)
    {
      file.bytes[i] ^= 0x10;
      save_bytes ("p.afdo", file.bytes, arrlenu (file.bytes));
      file.bytes[i] ^= 0x10;
      SCOPED (profile_reader) reader;
      struct error *err = profile_reader_init (&reader, "p.afdo");
      CHECK_ERROR (err ? err : profile_reader_load (&reader, "main"),
                   "damaged");
    }
}

/* No checksum guards such a file, so some damage gives other counts.  */
TEST (damage_without_our_section_is_survived)
{
  SCOPED (profile) profile = { 0 };
  SCOPED (buffer) file = { 0 };
  make_small_file (&profile, 16, &file);
  size_t size = standard_size (&file), n_errors = 0;
  for (size_t i = 0; i < size - GCOV_WORKING_SET_SIZE; i++)
    {
      file.bytes[i] ^= 0xff;
      struct error *err = try_reading (&file, size);
      file.bytes[i] ^= 0xff;
      n_errors += err != NULL;
      error_free (err);
    }
  CHECK (n_errors > 100);
}

TEST (other_kinds_of_file_are_named)
{
  static const struct
  {
    char start[16];
    const char *message;
  } files[] = { { "PERFILE2", "is a recording" },
                { "\177ELF", "is a binary" },
                { "adcg*22B", "-fprofile-generate" },
                { "", "neither" } };
  SCOPED (profile) profile = { 0 };
  for (size_t i = 0; i < ARRAY_SIZE (files); i++)
    {
      save_bytes ("file", files[i].start, sizeof files[i].start);
      CHECK_ERROR (profile_read ("file", &profile), files[i].message);
    }
  CHECK_ERROR (profile_read ("missing", &profile), "missing: cannot open");
  CHECK_ERROR (profile_read (".", &profile), ".: cannot read");
}

TEST (loading_every_key_gives_the_whole_profile)
{
  SCOPED (profile) written = { 0 };
  random_profile (&written, 2000, random_next);
  save_profile (&written, 12);
  SCOPED (profile_reader) reader;
  CHECK_OK (profile_reader_init (&reader, "p.afdo"));
  CHECK_EQ (arrlen (reader.profile.functions), 0);
  struct profile_summary summary;
  profile_summarize (&written, &summary);
  CHECK (memcmp (&reader.summary, &summary, sizeof summary) == 0);

  for (size_t i = 0; i < arrlenu (written.functions); i += 10)
    {
      AUTO_FREE char *key = name_lookup_key (written.functions[i]->id.name);
      CHECK_OK (profile_reader_load (&reader, key));
    }
  profile_sort (&reader.profile);
  check_same_profile (&reader.profile, &written);
}

TEST (a_key_loads_its_functions_and_on_request_all_holders)
{
  SCOPED (profile) profile = { 0 };
  CHECK_OK (profile_from_text ("_ZN1AC1Ev:0:1\n"
                               "hot:0:1\n 1: middle:0\n  1: _ZN1AC4Ev:0\n"
                               "   1: 9000\n"
                               "cold:0:1\n 1: _ZN1AC4Ev:0\n  1: 1\n"
                               "other:0:1\n !Source: /old/other.c\n 1: 5\n",
                               &profile));
  save_profile (&profile, 12);
  SCOPED (profile_reader) reader;
  CHECK_OK (profile_reader_init (&reader, "p.afdo"));
  CHECK_OK (profile_reader_load (&reader, "missing"));
  CHECK_OK (profile_reader_load (&reader, "_ZN1AC2Ev"));
  CHECK_EQ (arrlen (reader.profile.functions), 1);
  CHECK_OK (profile_reader_load_holders (&reader, "_ZN1AC2Ev"));
  CHECK_OK (profile_reader_load_file (&reader, "new/other.c"));
  CHECK_EQ (arrlen (reader.profile.functions), 4);
  CHECK_STR (reader.profile.functions[0]->id.name, "_ZN1AC1Ev");
  CHECK_STR (reader.profile.functions[1]->id.name, "cold");
  CHECK_STR (reader.profile.functions[2]->id.name, "hot");
  CHECK_STR (reader.profile.functions[3]->id.name, "other");
}

TEST (the_reader_takes_text_whole)
{
  save_bytes ("text", small_profile, strlen (small_profile));
  SCOPED (profile_reader) reader;
  CHECK_OK (profile_reader_init (&reader, "text"));
  CHECK_OK (profile_reader_load (&reader, "main"));
  CHECK_EQ (arrlen (reader.profile.functions), 2);
  CHECK_EQ (reader.summary.max_count, 90);
  CHECK_EQ (reader.summary.total, 217);
  CHECK_EQ (reader.summary.count_at_99, 7);
}

/* Decode RECORD, whose only string is "f", into PROFILE.  */
static struct error *
decode (const struct buffer *record, struct profile *profile)
{
  AUTO_ARRAY const char **strings = NULL;
  arrput (strings, "f");
  struct cursor cur = { .file = "record",
                        .data = record->bytes,
                        .size = arrlenu (record->bytes) };
  profile->totals[EVIDENCE_BRANCH].scale = 1;
  section_decode_function (&cur, (struct field){ .end = cur.size }, strings,
                           profile);
  return cur.error;
}

TEST (a_function_that_is_stored_twice_is_refused)
{
  SCOPED (buffer) record = { 0 };
  field_put_number (&record, TAG_NAME, 1);
  field_put_number (&record, TAG_BRANCH_COUNT, 7);
  SCOPED (profile) profile = { 0 };
  CHECK_OK (decode (&record, &profile));
  CHECK_ERROR (decode (&record, &profile), "stored twice");
  CHECK_EQ (profile.functions[0]->entry.of[EVIDENCE_BRANCH], 7);
}

TEST (fields_of_later_releases_are_skipped)
{
  SCOPED (buffer) record = { 0 };
  field_put_number (&record, 1000, 5);
  size_t start = field_begin (&record, 1001);
  buffer_put (&record, "\xff\xff", 2);
  field_end (&record, start);
  field_put_number (&record, TAG_NAME, 1);
  for (uint64_t kind = 0; kind <= 99; kind += 99)
    {
      start = field_begin (&record, TAG_POINT);
      field_put_number (&record, TAG_KIND, kind);
      field_put_number (&record, TAG_BRANCH_COUNT, 7);
      field_put_number (&record, 1002, 9);
      field_end (&record, start);
    }
  SCOPED (profile) profile = { 0 };
  CHECK_OK (decode (&record, &profile));
  AUTO_FREE char *text = profile_as_text (&profile);
  CHECK_STR (strstr (text, "f:"), "f:7:0\n 0: 7\n");
}

/* Return the instance of FILE's first function, unpacked.  */
static struct buffer
first_instance (const struct buffer *file)
{
  const unsigned char *frame = (file->bytes + standard_size (file)
                                + SECTION_MAGIC_SIZE + BLOCK_HEADER_SIZE);
  unsigned char bytes[BUFSIZ];
  size_t size = ZSTD_findFrameCompressedSize (
      frame, file->bytes + arrlen (file->bytes) - frame);
  struct cursor cur = { .data = bytes };
  struct field rest = { .end = ZSTD_decompress (bytes, BUFSIZ, frame, size) };
  struct field field = { 0 };
  CHECK (!ZSTD_isError (rest.end));
  while (field.tag != TAG_INSTANCE)
    CHECK (field_next (&cur, &rest, &field));
  struct buffer record = { 0 };
  buffer_put (&record, bytes + field.start, field.end - field.start);
  return record;
}

/* This is what a faulty writer would make: damage under a right checksum.  */
TEST (malformed_records_are_survived)
{
  SCOPED (profile) written = { 0 };
  SCOPED (buffer) file = { 0 };
  CHECK_OK (profile_from_text ("f:0:1\n 1: 5 f:5\n 2: f:0\n  1: 300 f:2\n",
                               &written));
  profile_as_gcov (&written, 12, &file);
  SCOPED (buffer) record = first_instance (&file);
  size_t n_errors = 0;
  ARRAY_FOR_EACH (byte, record.bytes)
    for (int step = 0; step < 256; step++)
      {
        SCOPED (profile) profile = { 0 };
        ++*byte;
        struct error *err = decode (&record, &profile);
        CHECK (step < 255 || !err);
        n_errors += err != NULL;
        error_free (err);
      }
  CHECK (n_errors > 1000);
}

TEST (nesting_past_the_limit_is_refused)
{
  SCOPED (buffer) record = { 0 };
  size_t starts[PROFILE_MAX_DEPTH];
  field_put_number (&record, TAG_NAME, 1);
  for (size_t i = 0; i < PROFILE_MAX_DEPTH; i++)
    {
      starts[i] = field_begin (&record, TAG_INSTANCE);
      field_put_number (&record, TAG_NAME, 1);
    }
  for (size_t i = PROFILE_MAX_DEPTH; i-- > 0;)
    field_end (&record, starts[i]);
  SCOPED (profile) profile = { 0 };
  CHECK_ERROR (decode (&record, &profile), "more than 512 deep");
}
