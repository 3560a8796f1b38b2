/* Reading the standard part of a profile file.  Its length words are not to
   be trusted, and no number in it decides the size of an allocation.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/gcov.h"

#include "common/profile/name.h"
#include "common/util/base.h"

struct name
{
  struct identity id;
  bool is_fragment;
};

struct gcov_reader
{
  struct cursor *cur;
  struct profile *profile;
  uint32_t version;
  bool canonical;
  struct name *names;
};

static void
read_tag (struct cursor *cur, uint32_t tag, const char *what)
{
  if (cursor_number (cur, 4, what) != tag)
    cursor_fail (cur, "%s is missing", what);
}

/* Read the tag, the length word and the number of entries of a section.  */
static uint32_t
read_section_start (struct cursor *cur, uint32_t tag, const char *what)
{
  read_tag (cur, tag, what);
  cursor_take (cur, 4, what);
  return cursor_number (cur, 4, what);
}

/* The summary is derived from the counts, so it is not kept.  */
static void
skip_summary (struct cursor *cur)
{
  const char *what = "the summary";
  read_tag (cur, GCOV_TAG_SUMMARY, what);
  cursor_take (cur, 5 * sizeof (uint64_t), what);
  cursor_take (cur, saturating_multiply (cursor_number (cur, 8, what), 20),
               what);
}

static const char *
read_string (struct cursor *cur)
{
  size_t size = cursor_number (cur, 4, "a name");
  const char *text = cursor_take (cur, size, "a name");
  if (text && size && text[size - 1] != '\0')
    cursor_fail (cur, "a name has no end");
  return size && !cur->error ? text : "";
}

static void
read_name (struct gcov_reader *reader, const char *const *files)
{
  struct cursor *cur = reader->cur;
  const char *symbol = read_string (cur);
  uint32_t file = reader->version >= 3 ? cursor_number (cur, 4, "a name")
                                       : GCOV_UNKNOWN_FILE;
  AUTO_FREE char *text
      = reader->canonical ? name_canonical (symbol) : xstrdup (symbol);
  struct name name
      = { .id.name = map_intern (&reader->profile->strings, text),
          .is_fragment = reader->canonical && name_is_fragment (symbol) };
  if (file < arrlenu (files))
    name.id.source = *files[file] ? files[file] : NULL;
  else if (file != GCOV_UNKNOWN_FILE)
    cursor_fail (cur, "file %" PRIu32 " does not exist", file);
  arrput (reader->names, name);
}

static void
read_names (struct gcov_reader *reader)
{
  struct cursor *cur = reader->cur;
  AUTO_ARRAY const char **files = NULL;
  uint32_t n = read_section_start (cur, GCOV_TAG_NAMES, "the name table");
  if (reader->version >= 3)
    {
      for (; n && !cur->error; n--)
        arrput (files, read_string (cur));
      n = cursor_number (cur, 4, "the name table");
    }
  for (; n && !cur->error; n--)
    read_name (reader, files);
}

/* Read an index of SIZE bytes, and return its name or null.  */
static const struct name *
read_name_index (struct gcov_reader *reader, size_t size)
{
  uint64_t index = cursor_number (reader->cur, size, "a function");
  if (index >= arrlenu (reader->names))
    cursor_fail (reader->cur, "name %" PRIu64 " does not exist", index);
  return reader->cur->error ? NULL : &reader->names[index];
}

static struct position
read_position (struct cursor *cur)
{
  uint32_t location = cursor_number (cur, 4, "a location");
  return (struct position){ (int16_t)(location >> 16), 0, location & 0xffff };
}

static struct counts
read_counts (struct cursor *cur)
{
  return (struct counts){ .of[EVIDENCE_BRANCH]
                          = cursor_number (cur, 8, "a count") };
}

static void
read_line (struct gcov_reader *reader, struct instance *instance)
{
  struct cursor *cur = reader->cur;
  struct point *point
      = instance_point (instance, read_position (cur), POINT_CODE);
  uint32_t n_targets = cursor_number (cur, 4, "a line");
  struct counts counts = read_counts (cur);
  counts_add (&point->counts, &counts);
  for (; n_targets && !cur->error; n_targets--)
    {
      read_tag (cur, GCOV_TARGET_KIND, "a call target");
      const struct name *name = read_name_index (reader, 8);
      counts = read_counts (cur);
      if (name && *name->id.name && !name->is_fragment)
        counts_add (&point_target (reader->profile, point, name->id.name, NULL)
                         ->counts,
                    &counts);
    }
}

/* Read what follows the name of INSTANCE.  An instance without a name can
   match nothing, so it is read and dropped.  */
static void
read_body (struct gcov_reader *reader, struct instance *instance,
           unsigned depth)
{
  struct cursor *cur = reader->cur;
  SCOPED (instance) nameless = { 0 };
  if (!instance)
    instance = &nameless;
  uint32_t n_lines = cursor_number (cur, 4, "a function");
  uint32_t n_inlined = cursor_number (cur, 4, "a function");
  if (depth > PROFILE_MAX_DEPTH)
    cursor_fail (cur, "calls are inlined more than %d deep",
                 PROFILE_MAX_DEPTH);
  for (; n_lines && !cur->error; n_lines--)
    read_line (reader, instance);
  for (; n_inlined && !cur->error; n_inlined--)
    {
      struct position call = read_position (cur);
      const struct name *name = read_name_index (reader, 4);
      struct instance *callee = NULL;
      if (name && *name->id.name)
        callee = instance_inlined (reader->profile, instance, call, &name->id);
      read_body (reader, callee, depth + 1);
    }
}

static void
read_function (struct gcov_reader *reader)
{
  struct counts head = read_counts (reader->cur);
  uint64_t timestamp
      = reader->version >= 3 ? cursor_number (reader->cur, 8, "a time") : 0;
  const struct name *name = read_name_index (reader, 4);
  struct instance *function = NULL;
  if (name && *name->id.name)
    {
      reader->profile->totals[EVIDENCE_BRANCH].scale = 1;
      function = profile_function (reader->profile, &name->id, 0, 0);
      function_note_run (function, timestamp);
      if (!name->is_fragment)
        counts_add (&function->entry, &head);
    }
  read_body (reader, function, 1);
}

void
gcov_read (struct cursor *cur, bool canonical, struct profile *profile)
{
  struct gcov_reader reader
      = { .cur = cur, .profile = profile, .canonical = canonical };
  read_tag (cur, GCOV_MAGIC, "the header");
  reader.version = cursor_number (cur, 4, "the header");
  cursor_take (cur, 4, "the header");
  if (reader.version >= 3)
    skip_summary (cur);
  read_names (&reader);

  uint32_t n
      = read_section_start (cur, GCOV_TAG_FUNCTIONS, "the function table");
  for (; n && !cur->error; n--)
    read_function (&reader);
  arrfree (reader.names);

  if (read_section_start (cur, GCOV_TAG_MODULES, "the module table"))
    cursor_fail (cur, "the module table is not empty");
  read_tag (cur, GCOV_TAG_WORKING_SET, "the working set");
  cursor_take (cur, 4 + GCOV_WORKING_SET_SIZE, "the working set");
}
