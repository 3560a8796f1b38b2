/* Telling the forms of a profile apart, and reading and writing each.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/profile-file.h"

#include "common/format/compact.h"
#include "common/format/gcov.h"
#include "common/format/section.h"
#include "common/format/text.h"
#include "common/profile/contexts.h"
#include "common/profile/provenance.h"
#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/file-kind.h"

#include <sys/stat.h>

#define GCOV_HEADER_SIZE 8

/* An open profile file.  */
struct profile_index
{
  const char *path; /* For messages.  */
  FILE *stream;
  struct buffer contents; /* What has been read from its start.  */
  unsigned version;       /* Of a gcov file; 0 for text.  */
  struct profile_section
      section;                 /* Has a stream if the file has our section.  */
  struct compact_text compact; /* Has a path if the file is in that form.  */
};

static void
profile_index_deinit (struct profile_index *file)
{
  section_deinit (&file->section);
  compact_text_deinit (&file->compact);
  if (file->stream && file->stream != stdin)
    fclose (file->stream);
  buffer_deinit (&file->contents);
}

/* FILE could not be read, because of ERR.  Return that, or else say what FILE
   is instead of a profile.  */
static struct error *
name_other_kind (const struct profile_index *file, struct error *err)
{
  static const char *const advice[]
      = { [ROLE_RECORDING] = "make a profile of it with 'afdo convert'",
          [ROLE_BINARY] = "give the profile that 'afdo convert' wrote",
          [ROLE_FOREIGN] = "make one with 'afdo record' and 'afdo convert'" };
  const struct file_kind *kind
      = file_kind_of (file->contents.bytes, arrlenu (file->contents.bytes));
  if (!kind || kind->role == ROLE_PROFILE)
    return err;
  error_free (err);
  return error_new ("%s: is %s, not a profile; %s", file->path, kind->name,
                    kind->advice ? kind->advice : advice[kind->role]);
}

static struct error *
not_a_profile (const struct profile_index *file)
{
  return name_other_kind (
      file, error_new ("%s: is neither a gcov profile nor a text profile; "
                       "make one with 'afdo convert'",
                       file->path));
}

/* Read the rest of FILE.  Text ends at once if it turns out to be binary.  */
static struct error *
read_contents (struct profile_index *file)
{
  char bytes[BUFSIZ];
  for (size_t size; (size = fread (bytes, 1, sizeof bytes, file->stream));)
    {
      buffer_put (&file->contents, bytes, size);
      if (!file->version && memchr (bytes, '\0', size))
        return not_a_profile (file);
    }
  return ferror (file->stream) ? error_from_errno (file->path, "read") : NULL;
}

static struct cursor
contents_cursor (const struct profile_index *file)
{
  return (struct cursor){ .file = file->path,
                          .data = file->contents.bytes,
                          .size = arrlenu (file->contents.bytes) };
}

/* Open PATH, and tell from its first bytes what it is.  */
static struct error *
open_file (struct profile_index *file, const char *path)
{
  bool is_stdin = strcmp (path, "-") == 0;
  file->path = is_stdin ? "standard input" : path;
  file->stream = is_stdin ? stdin : fopen (path, "re");
  if (!file->stream)
    return error_from_errno (path, "open");
  char header[GCOV_HEADER_SIZE];
  size_t size = fread (header, 1, sizeof header, file->stream);
  if (ferror (file->stream))
    return error_from_errno (file->path, "read");
  buffer_put (&file->contents, header, size);

  struct cursor cur = contents_cursor (file);
  if (size < 4 || cursor_number (&cur, 4, "the header") != GCOV_MAGIC)
    return NULL;
  file->version = cursor_number (&cur, 4, "the header");
  if (!cur.error && file->version != 2 && file->version != 3)
    return error_new ("%s: has gcov version %#x, not 2 or 3, as do the .gcda "
                      "files of -fprofile-generate; make a sampled profile "
                      "with 'afdo convert'",
                      file->path, file->version);
  return profile_damaged (cur.error);
}

/* Replace FILE's stream by one that can seek, if it is a pipe.  */
static struct error *
make_seekable (struct profile_index *file)
{
  struct stat status;
  if (file->stream != stdin && fstat (fileno (file->stream), &status) == 0
      && S_ISREG (status.st_mode))
    return NULL;
  struct error *err = read_contents (file);
  if (err)
    return err;
  if (file->stream != stdin)
    fclose (file->stream);
  file->stream
      = fmemopen (file->contents.bytes, arrlenu (file->contents.bytes), "r");
  return file->stream ? NULL : error_from_errno (file->path, "read");
}

/* Open FILE's section, if it has one.  Otherwise leave the stream where
   FILE's contents end.  */
static struct error *
open_section (struct profile_index *file, struct profile *profile,
              struct profile_summary *summary)
{
  struct error *err = file->version ? make_seekable (file) : NULL;
  if (err || !file->version)
    return err;
  if (section_is_present (file->stream))
    return section_init (&file->section, file->path, file->stream, profile,
                         summary);
  fseeko (file->stream, arrlen (file->contents.bytes), SEEK_SET);
  return NULL;
}

/* Read FILE as text or as standard gcov.  AS_STORED keeps the names as they
   are, and ignores our section.  */
static struct error *
read_without_section (struct profile_index *file, bool as_stored,
                      struct profile *profile)
{
  struct error *err = read_contents (file);
  if (err)
    return err;
  if (!file->version)
    {
      err = text_read (contents_cursor (file), profile, &file->compact);
      return err ? name_other_kind (file, err) : NULL;
    }

  struct cursor cur = contents_cursor (file);
  gcov_read (&cur, !as_stored, profile);
  size_t left = cur.size - cur.pos;
  if (!as_stored && left
      && !memcmp (cur.data + cur.pos, SECTION_MAGIC,
                  left < SECTION_MAGIC_SIZE ? left : SECTION_MAGIC_SIZE))
    cursor_fail (&cur, "the gcc-afdo section has lost its end");
  return profile_damaged (cur.error);
}

/* Open PATH, and read it as far as it has no index.  Set *SUMMARY if it has
   one.  */
static struct error *
open_profile (struct profile_index *file, const char *path,
              struct profile *profile, struct profile_summary *summary)
{
  struct error *err = open_file (file, path);
  if (!err)
    err = open_section (file, profile, summary);
  if (!err && !file->section.stream)
    err = read_without_section (file, false, profile);
  if (file->compact.path)
    *summary = file->compact.summary;
  return err;
}

/* Read the functions that have been left to an index.  */
static struct error *
read_functions (struct profile_index *file, struct profile *profile)
{
  struct error *err = file->section.stream
                          ? section_load_all (&file->section, profile)
                          : compact_text_load_all (&file->compact, profile);
  profile_sort (profile);
  return err;
}

struct error *
profile_read_with_version (const char *path, struct profile *profile,
                           unsigned *version)
{
  SCOPED (profile_index) file = { 0 };
  struct profile_summary summary;
  struct error *err = open_profile (&file, path, profile, &summary);
  *version = file.version;
  return err ? err : read_functions (&file, profile);
}

struct error *
profile_read (const char *path, struct profile *profile)
{
  unsigned version;
  return profile_read_with_version (path, profile, &version);
}

struct error *
profile_read_standard (const char *path, struct profile *profile)
{
  SCOPED (profile_index) file = { 0 };
  struct error *err = open_file (&file, path);
  if (!err)
    err = read_without_section (&file, true, profile);
  return err ? err : read_functions (&file, profile);
}

void
profile_write_gcov (const struct profile *profile, unsigned gcc_major,
                    FILE *stream)
{
  SCOPED (buffer) file = { 0 };
  SCOPED (profile) context_free = { 0 };
  SCOPED (profile) chosen = { 0 };
  struct projection projection;
  projection_init (&projection,
                   profile_without_contexts (profile, &context_free),
                   gcc_major);
  gcov_write (&projection, &file);
  projection_deinit (&projection);
  section_write (profile_with_chosen_contexts (profile, &chosen), &file);
  fwrite (file.bytes, 1, arrlenu (file.bytes), stream);
}

static void
close_index (struct profile_reader *reader)
{
  if (reader->index)
    profile_index_deinit (reader->index);
  free (reader->index);
  reader->index = NULL;
}

struct error *
profile_reader_init (struct profile_reader *reader, const char *path)
{
  *reader = (struct profile_reader){ .index = XCNEW (struct profile_index) };
  struct error *err
      = open_profile (reader->index, path, &reader->profile, &reader->summary);
  if (!err && (reader->index->section.buckets || reader->index->compact.path))
    return NULL;
  if (!err)
    err = read_functions (reader->index, &reader->profile);
  uint64_t id = err ? 0 : profile_id (&reader->profile);
  if (!err && reader->profile.has_contexts)
    {
      SCOPED (profile) whole = reader->profile;
      reader->profile = (struct profile){ 0 };
      profile_with_chosen_contexts (&whole, &reader->profile);
    }
  if (!err)
    profile_summarize (&reader->profile, &reader->summary);
  reader->profile.stored_id = id;
  close_index (reader);
  return err;
}

static struct error *
load_hash (struct profile_reader *reader, uint32_t hash)
{
  struct profile_index *file = reader->index;
  if (!file)
    return NULL;
  return file->compact.path
             ? compact_text_load (&file->compact, hash, &reader->profile)
             : section_load (&file->section, hash, &reader->profile);
}

struct error *
profile_reader_load (struct profile_reader *reader, const char *key)
{
  return load_hash (reader, section_key_hash (key));
}

struct error *
profile_reader_load_holders (struct profile_reader *reader, const char *key)
{
  return load_hash (reader, section_holder_hash (key));
}

struct error *
profile_reader_load_file (struct profile_reader *reader, const char *path)
{
  return load_hash (reader, section_file_hash (path));
}

void
profile_reader_deinit (struct profile_reader *reader)
{
  close_index (reader);
  profile_deinit (&reader->profile);
}
