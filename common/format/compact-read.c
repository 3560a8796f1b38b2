/* Loading functions from the compact form.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/compact.h"

#include "common/format/section.h"
#include "common/format/text-contexts.h"
#include "common/profile/values.h"
#include "common/util/base.h"

#include <libiberty/safe-ctype.h>

struct compact_parser
{
  const struct compact_text *compact;
  struct scanner scanner;
  size_t next; /* Of the lines.  */
};

/* Return a copy of the next line, and step over it.  */
static char *
take_line (struct compact_parser *parser)
{
  const struct compact_line *line = &parser->compact->lines[parser->next++];
  parser->scanner.line_number = line->number;
  return xstrdup ((const char *)parser->compact->text.bytes + line->start);
}

/* Read "NAME" or "NAME:TEXT".  The function that had the text may have been
   deleted.  */
static const char *
read_fingerprint (const struct compact_parser *parser, char *text)
{
  *strchrnul (text, ':') = '\0';
  uintptr_t start
      = (uintptr_t)map_find_string (&parser->compact->fingerprints, text);
  if (!start)
    return NULL;
  const char *stored = (const char *)parser->compact->text.bytes + start - 1;
  AUTO_FREE char *word = xstrndup (stored, strcspn (stored, BLANKS));
  return map_intern (&parser->scanner.profile->strings, scan_unescape (word));
}

static void
read_setting (struct compact_parser *parser, char *key,
              struct instance *heading)
{
  struct scanner *scanner = &parser->scanner;
  char *value = scan_value (key);
  if (strcmp (key, "entry") == 0)
    heading->entry = scan_counts (scanner, value);
  else if (strcmp (key, "source") == 0)
    heading->id.source = scan_string (scanner, value);
  else if (strcmp (key, "line") == 0)
    heading->id.line = scan_number (scanner, value, UINT32_MAX);
  else if (strcmp (key, "unit") == 0)
    heading->id.unit = scan_string (scanner, value);
  else if (strcmp (key, "context") == 0)
    heading->kind = scan_instance_kind (scanner, value);
  else if (strcmp (key, "gcc") == 0)
    heading->compiler = scan_number (scanner, value, UINT32_MAX);
  else if (strcmp (key, "shape") == 0)
    heading->shape = scan_number (scanner, value, UINT64_MAX);
  else if (strcmp (key, "first-run") == 0)
    heading->first_run = scan_number (scanner, value, UINT64_MAX);
  else if (strcmp (key, "checksum") == 0)
    heading->checksum = scan_number (scanner, value, UINT64_MAX);
  else if (strcmp (key, "digest") == 0)
    heading->digest = scan_number (scanner, value, UINT64_MAX);
  else if (strcmp (key, "fingerprint") == 0)
    heading->fingerprint = read_fingerprint (parser, value);
  else
    scanner_fail (scanner, "unknown setting '%.40s'; check its spelling", key);
}

/* Read "NAME KEY=VALUE...".  */
static struct instance
read_heading (struct compact_parser *parser, char *text)
{
  struct instance heading
      = { .id.name = scan_name (&parser->scanner, scan_word (&text)) };
  while (*text)
    read_setting (parser, scan_word (&text), &heading);
  return heading;
}

/* Add to POINT the TARGETS, each "NAME[@UNIT][:COUNT]", with "=" between.  */
static void
read_targets (struct scanner *scanner, char *targets, struct point *point,
              struct counts usual)
{
  /* That would make a target a guess.  */
  usual.margin = 0;
  for (char *name; (name = strsep (&targets, "="));)
    {
      char *count = scan_last_part (name, ':');
      char *unit = scan_last_part (name, '@');
      struct counts counts = count ? scan_counts (scanner, count) : usual;
      counts_add (&point_target (scanner->profile, point,
                                 scan_name (scanner, name),
                                 unit ? scan_string (scanner, unit) : NULL)
                       ->counts,
                  &counts);
    }
}

/* Read "POSITION", letters and targets, which has COUNTS.  */
static void
read_points (struct scanner *scanner, char *word, struct counts counts,
             struct instance *instance)
{
  char *targets = scan_value (word);
  char *letters = word + strcspn (word, COMPACT_POINT_LETTERS);
  unsigned kinds = 0;
  for (const char *letter = letters; *letter; letter++)
    kinds |= 1U << strcspn (COMPACT_POINT_LETTERS, (char[]){ *letter, '\0' });
  if (!kinds || kinds >> N_POINT_KINDS
      || (*targets && !(kinds & 1U << POINT_CODE)))
    scanner_fail (scanner,
                  "'%.40s' is no point; write a position and letters "
                  "of '" COMPACT_POINT_LETTERS "', with 'c' before a target",
                  word);
  *letters = '\0';
  struct position at = scan_position (scanner, word);
  for (int kind = 0; kind < N_POINT_KINDS; kind++)
    if (kinds & 1U << kind)
      {
        struct point *point = instance_point (instance, at, kind);
        counts_add (&point->counts, &counts);
        if (kind == POINT_CODE && *targets)
          read_targets (scanner, targets, point, counts);
      }
}

/* Read "KIND POSITION CLASS:COUNT...", with ";" between histograms.  */
static void
read_values (struct scanner *scanner, char *text, struct instance *instance)
{
  for (char *histogram; (histogram = strsep (&text, ";"));)
    {
      const char *name = scan_word (&histogram);
      int kind = 0;
      while (kind < N_VALUE_KINDS
             && strcmp (name, value_kind_names[kind]) != 0)
        kind++;
      if (kind < N_VALUE_KINDS)
        scan_histogram (scanner, histogram, kind, instance);
      else
        scanner_fail (scanner,
                      "unknown kind of value '%.40s'; check its "
                      "spelling",
                      name);
    }
}

static void read_body (struct compact_parser *parser,
                       struct instance *instance,
                       const struct instance *heading, size_t depth);

static void
read_inlined (struct compact_parser *parser, char *text,
              struct instance *caller, size_t depth)
{
  struct scanner *scanner = &parser->scanner;
  struct position call = scan_position (scanner, scan_word (&text));
  struct instance heading = read_heading (parser, text);
  if (depth > PROFILE_MAX_DEPTH)
    scanner_fail (scanner,
                  "calls are inlined more than %d deep; remove the deepest",
                  PROFILE_MAX_DEPTH);
  read_body (parser,
             instance_callee (scanner->profile, caller, call, &heading.id,
                              heading.kind),
             &heading, depth);
}

/* Add to INSTANCE its HEADING, which was the last line, and what is indented
   below that.  DEPTH is 1 for a function.  */
static void
read_body (struct compact_parser *parser, struct instance *instance,
           const struct instance *heading, size_t depth)
{
  struct scanner *scanner = &parser->scanner;
  const struct compact_line *lines = parser->compact->lines;
  instance_add (scanner->profile, instance, heading);
  size_t indent = lines[parser->next - 1].indent;
  while (!scanner->error && parser->next < arrlenu (lines)
         && lines[parser->next].indent > indent)
    {
      AUTO_FREE char *line = take_line (parser);
      char *text = line, *first = scan_word (&text);
      if (ISDIGIT (*first))
        for (struct counts counts = scan_counts (scanner, first); *text;)
          read_points (scanner, scan_word (&text), counts, instance);
      else if (strcmp (first, "values") == 0)
        read_values (scanner, text, instance);
      else if (strcmp (first, "inline") == 0)
        read_inlined (parser, text, instance, depth + 1);
      else
        scanner_fail (scanner, "expected a count, 'values' or 'inline'; check "
                               "the spelling");
    }
}

static void
read_function (struct compact_parser *parser, char *text)
{
  struct profile *profile = parser->scanner.profile;
  struct instance heading = read_heading (parser, text);
  size_t n_before = arrlenu (profile->functions);
  struct instance *function = profile_function (
      profile, &heading.id, heading.shape, heading.compiler);
  /* Functions are loaded one by one, and the first may be in use by now.  */
  if (arrlenu (profile->functions) == n_before)
    scanner_fail (&parser->scanner,
                  "this function is given twice; delete one of the two");
  else
    {
      function_note_run (function, heading.first_run);
      read_body (parser, function, &heading, 1);
    }
}

static void
read_unsampled (struct scanner *scanner, char *text)
{
  char *unit = scan_word (&text);
  struct identity id = { .unit = strcmp (unit, COMPACT_NO_UNIT) == 0
                                     ? NULL
                                     : scan_string (scanner, unit) };
  while (*text)
    {
      id.name = scan_name (scanner, scan_word (&text));
      profile_function (scanner->profile, &id, 0, 0);
    }
}

/* Load line number INDEX, which is not indented, and what belongs to it.  */
static struct error *
load (struct compact_text *compact, size_t index, struct profile *profile)
{
  if (compact->lines[index].is_loaded)
    return NULL;
  compact->lines[index].is_loaded = true;
  struct compact_parser parser
      = { compact, { .path = compact->path, .profile = profile }, index };
  AUTO_FREE char *line = take_line (&parser);
  char *text = line;
  if (strcmp (scan_word (&text), "function") == 0)
    read_function (&parser, text);
  else
    read_unsampled (&parser.scanner, text);
  return parser.scanner.error;
}

struct error *
compact_text_load (struct compact_text *compact, uint32_t hash,
                   struct profile *profile)
{
  struct error *err = NULL;
  size_t next
      = compact->buckets[section_bucket (hash, arrlenu (compact->buckets))];
  while (next && !err)
    {
      const struct compact_reference *reference
          = &compact->references[next - 1];
      if (reference->hash == hash)
        err = load (compact, reference->line, profile);
      next = reference->next;
    }
  return err;
}

struct error *
compact_text_load_all (struct compact_text *compact, struct profile *profile)
{
  struct error *err = NULL;
  for (size_t i = 0; !err && i < arrlenu (compact->lines); i++)
    if (!compact->lines[i].indent)
      err = load (compact, i, profile);
  return err;
}
