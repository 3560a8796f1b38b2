/* Reading the text form.  Indentation says which instance a line is about.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/compact.h"
#include "common/format/text-contexts.h"
#include "common/format/text.h"
#include "common/profile/lines.h"
#include "common/profile/name.h"
#include "common/profile/values.h"
#include "common/util/base.h"
#include "common/util/error.h"

#include <fnmatch.h>
#include <libiberty/safe-ctype.h>

/* An instance whose lines are being read.  */
struct level
{
  size_t indent;             /* Of its heading.  */
  struct instance *instance; /* Null while its identity may still change.  */
  struct instance *caller;   /* Null for a function.  */
  size_t depth;              /* 1 for a function.  */
  void **latest; /* Where later contexts look for INSTANCE, or null.  */
};

struct text_parser
{
  struct scanner scanner;
  bool seen_profile; /* Anything but a title has been read.  */
  bool is_compact;   /* The remaining lines are in the compact form.  */
  struct level *levels;
  struct map contexts;     /* See scan_context.  */
  struct instance heading; /* What is known of a level without an instance.  */

  /* The latest plain line, and the "!" lines that spell it out.  */
  struct instance summary, details;
  size_t summary_line_number;
};

static void
text_parser_deinit (struct text_parser *parser)
{
  arrfree (parser->levels);
  map_deinit (&parser->contexts);
  instance_deinit (&parser->summary);
  instance_deinit (&parser->details);
}

/* Return the innermost instance, whose heading is complete from now on.  */
static struct instance *
current_instance (struct text_parser *parser)
{
  struct profile *profile = parser->scanner.profile;
  const struct instance *heading = &parser->heading;
  struct level *level = &arrlast (parser->levels);
  if (level->instance)
    return level->instance;
  if (!level->caller)
    {
      level->instance = profile_function (profile, &heading->id,
                                          heading->shape, heading->compiler);
      function_note_run (level->instance, heading->first_run);
    }
  else
    level->instance = instance_callee (profile, level->caller, heading->call,
                                       &heading->id, heading->kind);
  if (level->latest)
    *level->latest = level->instance;
  counts_add (&level->instance->entry, &heading->entry);
  instance_note_text (profile, level->instance, heading->digest,
                      heading->fingerprint);
  return level->instance;
}

static bool
summary_agrees (const struct text_parser *parser)
{
  SCOPED (lines) stated;
  SCOPED (lines) derived;
  lines_init (&stated, parser->scanner.profile, parser->summary.points, true);
  lines_init (&derived, parser->scanner.profile, parser->details.points, true);
  const struct line *a = stated.items, *b = derived.items;
  if (a->count != b->count || arrlen (a->targets) != arrlen (b->targets))
    return false;
  for (size_t i = 0; i < arrlenu (a->targets); i++)
    if (line_target_compare_counts (&a->targets[i], &b->targets[i]) != 0)
      return false;
  return true;
}

/* Add the latest plain line to its instance, or else its details.  */
static void
finish_summary (struct text_parser *parser)
{
  if (!parser->summary.points)
    return;
  if (parser->details.points && !summary_agrees (parser))
    {
      parser->scanner.line_number = parser->summary_line_number;
      scanner_fail (&parser->scanner,
                    "this line disagrees with the ! lines that spell it out; "
                    "change both, or delete it or them");
    }
  instance_add (parser->scanner.profile, current_instance (parser),
                parser->details.points ? &parser->details : &parser->summary);
  instance_deinit (&parser->summary);
  instance_deinit (&parser->details);
}

/* Close the instances whose headings are indented by INDENT or more.  */
static void
close_levels (struct text_parser *parser, size_t indent)
{
  while (arrlen (parser->levels) && arrlast (parser->levels).indent >= indent)
    {
      finish_summary (parser);
      current_instance (parser);
      arrsetlen (parser->levels, arrlenu (parser->levels) - 1);
    }
}

static void
open_level (struct text_parser *parser, struct level level,
            struct instance heading)
{
  if (level.depth > PROFILE_MAX_DEPTH)
    scanner_fail (&parser->scanner,
                  "calls are inlined more than %d deep; remove the deepest",
                  PROFILE_MAX_DEPTH);
  arrput (parser->levels, level);
  parser->heading = heading;
  parser->seen_profile = true;
}

/* Whether TEXT ends as in "Recorded on 2024-01-02 10:11:12".  */
static bool
ends_with_time (const char *text)
{
  return (fnmatch ("*@( |[0-9]T)?([0-2])[0-9]:[0-5][0-9]:[0-5][0-9]", text,
                   FNM_EXTMATCH)
          == 0);
}

/* Read "NAME:TOTAL:HEAD".  The total is derived, so its value is ignored.  */
static void
read_function (struct text_parser *parser, size_t indent, char *text)
{
  struct scanner *scanner = &parser->scanner;
  if (!parser->seen_profile && ends_with_time (text))
    return;
  char *head = scan_last_part (text, ':'), *total = scan_last_part (text, ':');
  if (!total || !looks_like_counts (total) || !looks_like_counts (head))
    {
      /* A title may stand above the profile, but a count may not.  */
      if (parser->seen_profile || (indent && head && ISDIGIT (*text)))
        scanner_fail (scanner, "expected a function's heading; write "
                               "NAME:TOTAL:HEAD, and indent its counts");
      return;
    }
  scan_number (scanner, total, UINT64_MAX);
  struct scanned_context context
      = scan_context (scanner, text, &parser->contexts);
  struct instance heading = { .call = context.call,
                              .kind = INSTANCE_CHOSEN,
                              .entry = scan_counts (scanner, head) };
  if (name_is_fragment (context.symbol))
    heading.entry = (struct counts){ 0 };
  heading.id.name = scan_name (scanner, context.symbol);
  open_level (parser,
              (struct level){ indent, NULL, context.caller, context.depth,
                              context.latest },
              heading);
}

/* Read "POSITION: COUNT TARGETS" or "POSITION: NAME:TOTAL".  */
static void
read_plain_line (struct text_parser *parser, size_t indent, char *text)
{
  struct scanner *scanner = &parser->scanner;
  finish_summary (parser);
  struct level inner = { indent, .caller = current_instance (parser),
                         .depth = arrlast (parser->levels).depth + 1 };

  char *position = scan_word (&text), *rest = scan_last_part (position, ':');
  bool is_count = looks_like_counts (text);
  const char *total = is_count ? NULL : scan_last_part (text, ':');
  if (!rest || *rest || !(is_count || total))
    {
      scanner_fail (scanner, "expected a count or an inlined call; write "
                             "'OFFSET: COUNT' or 'OFFSET: NAME:TOTAL'");
      return;
    }
  struct position at = scan_plain_position (scanner, position);
  if (is_count)
    {
      parser->summary_line_number = scanner->line_number;
      scan_point (scanner, text, false,
                  instance_point (&parser->summary, at, POINT_CODE));
      return;
    }
  scan_number (scanner, total, UINT64_MAX);
  open_level (
      parser, inner,
      (struct instance){ .id.name = scan_name (scanner, text), .call = at });
}

/* Read "POSITION COUNT TARGETS".  */
static void
read_point (struct text_parser *parser, enum point_kind kind, char *text)
{
  struct point wanted
      = { .at = scan_position (&parser->scanner, scan_word (&text)),
          .kind = kind };
  const struct point *summary = parser->summary.points;
  struct instance *owner = summary && !summary->at.column
                                   && point_is_on_line (&wanted, summary->at)
                               ? &parser->details
                               : current_instance (parser);
  scan_point (&parser->scanner, text, true,
              instance_point (owner, wanted.at, kind));
}

static void
read_entry (struct text_parser *parser, char *text)
{
  const struct profile *profile = parser->scanner.profile;
  uint64_t head = profile_plain_count (profile, &parser->heading.entry);
  parser->heading.entry = scan_counts (&parser->scanner, text);
  if (head && head != profile_plain_count (profile, &parser->heading.entry))
    scanner_fail (&parser->scanner, "this disagrees with the head count "
                                    "above; change both, or delete this line");
}

/* Read a line that completes a heading.  Return false if KEY is not one.  */
static bool
read_heading_attribute (struct text_parser *parser, const char *key,
                        char *text)
{
  struct scanner *scanner = &parser->scanner;
  struct instance *heading = &parser->heading;
  bool is_function = !arrlast (parser->levels).caller;
  if (strcmp (key, "Unit") == 0)
    heading->id.unit = scan_string (scanner, text);
  else if (strcmp (key, "Source") == 0)
    heading->id.source = scan_string (scanner, text);
  else if (strcmp (key, "Line") == 0)
    heading->id.line = scan_number (scanner, text, UINT32_MAX);
  else if (strcmp (key, "Digest") == 0)
    heading->digest = scan_number (scanner, text, UINT64_MAX);
  else if (strcmp (key, "Fingerprint") == 0)
    heading->fingerprint = scan_string (scanner, text);
  else if (strcmp (key, "Entry") == 0)
    read_entry (parser, text);
  else if (!is_function && strcmp (key, "Call") == 0)
    heading->call = scan_position (scanner, text);
  else if (!is_function && strcmp (key, "Context") == 0)
    heading->kind = scan_instance_kind (scanner, text);
  else if (is_function && strcmp (key, "Compiler") == 0)
    heading->compiler = scan_number (scanner, text, UINT32_MAX);
  else if (is_function && strcmp (key, "Shape") == 0)
    heading->shape = scan_number (scanner, text, UINT64_MAX);
  else if (is_function && strcmp (key, "FirstRun") == 0)
    heading->first_run = scan_number (scanner, text, UINT64_MAX);
  else
    return false;
  if (arrlast (parser->levels).instance)
    scanner_fail (scanner, "!%s comes after counts; move it up to its heading",
                  key);
  return true;
}

static bool
read_instance_attribute (struct text_parser *parser, const char *key,
                         char *text)
{
  for (int kind = 0; kind < N_POINT_KINDS; kind++)
    if (strcmp (key, point_kind_names[kind]) == 0)
      {
        read_point (parser, kind, text);
        return true;
      }
  for (int kind = 0; kind < N_VALUE_KINDS; kind++)
    if (strcmp (key, value_kind_names[kind]) == 0)
      {
        scan_histogram (&parser->scanner, text, kind,
                        current_instance (parser));
        return true;
      }
  if (strcmp (key, "CFGChecksum") == 0)
    {
      current_instance (parser)->checksum
          = scan_number (&parser->scanner, text, UINT64_MAX);
      return true;
    }
  /* The last two are notes for LLVM's own inliner.  */
  return (read_heading_attribute (parser, key, text)
          || strcmp (key, "Attributes") == 0 || strcmp (key, "Flat") == 0);
}

/* Read "scale=N samples=N events=N weight=N", of which any may be missing.  */
static struct evidence_total
read_evidence_total (struct scanner *scanner, char *text)
{
  struct evidence_total total = { .scale = 1 };
  uint64_t *fields[]
      = { &total.scale, &total.samples, &total.events, &total.scale_sum };
  char *const names[] = { "scale", "samples", "events", "weight", NULL };
  bool has_sum = false;
  while (*text)
    {
      char *word = scan_word (&text), *value;
      int index = getsubopt (&word, names, &value);
      if (index < 0 || !value || *word)
        {
          scanner_fail (scanner, "unknown setting; write scale=N, samples=N, "
                                 "events=N or weight=N");
          break;
        }
      *fields[index] = scan_number (scanner, value, UINT64_MAX);
      has_sum |= fields[index] == &total.scale_sum;
    }
  if (!total.scale)
    scanner_fail (scanner, "the scale is 0; make it 1 or more");
  if (!has_sum)
    total.scale_sum = saturating_multiply (total.samples, total.scale);
  return total;
}

static void
read_evidence (struct scanner *scanner, char *text)
{
  const char *name = scan_word (&text);
  if (scanner->profile->functions)
    scanner_fail (scanner, "!Evidence comes after a function; move it to the "
                           "top, or join profiles with 'afdo merge'");
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    if (strcmp (name, evidence_names[kind]) == 0)
      {
        scanner->profile->totals[kind] = read_evidence_total (scanner, text);
        return;
      }
  scanner_fail (scanner, "unknown evidence '%.40s'; write branch or timer",
                name);
}

/* Read "samples=N binary=NAME build-id=ID method=NAME label=TEXT", of which
   any may be missing.  */
static void
read_origin (struct scanner *scanner, char *text)
{
  struct profile_origin origin = { 0 };
  while (*text && !starts_with (text, "label="))
    {
      char *key = scan_word (&text), *value = scan_value (key);
      if (strcmp (key, "samples") == 0)
        origin.samples = scan_number (scanner, value, UINT64_MAX);
      else if (strcmp (key, "binary") == 0)
        origin.binary = scan_string (scanner, value);
      else if (strcmp (key, "build-id") == 0)
        origin.build_id = scan_string (scanner, value);
      else if (strcmp (key, "method") == 0)
        origin.method = scan_string (scanner, value);
      else
        scanner_fail (scanner,
                      "unknown setting '%.40s'; write samples=, "
                      "binary=, build-id=, method= or label=",
                      key);
    }
  origin.label = scan_string (scanner, scan_value (text));
  profile_add_origin (scanner->profile, origin);
}

static void
read_form (struct text_parser *parser, const char *text)
{
  parser->is_compact = true;
  if (strcmp (text, "compact") != 0)
    scanner_fail (&parser->scanner,
                  "unknown form '%.40s'; use a newer gcc-afdo", text);
  if (parser->scanner.profile->functions)
    scanner_fail (&parser->scanner, "!Form comes after a function; join "
                                    "profiles with 'afdo merge'");
}

static bool
read_profile_attribute (struct text_parser *parser, const char *key,
                        char *text)
{
  struct scanner *scanner = &parser->scanner;
  if (strcmp (key, "Evidence") == 0)
    read_evidence (scanner, text);
  else if (strcmp (key, "Origin") == 0)
    read_origin (scanner, text);
  else if (strcmp (key, "Form") == 0)
    read_form (parser, text);
  else if (strcmp (key, "Format") != 0)
    return false;
  else if (scan_number (scanner, text, UINT64_MAX) - 1 >= PROFILE_VERSION)
    scanner_fail (scanner, "unknown format %s; use a newer gcc-afdo", text);
  return true;
}

/* Read "KEY: VALUE".  */
static void
read_attribute (struct text_parser *parser, char *text)
{
  char *value = text + strcspn (text, ":");
  if (*value)
    *value++ = '\0';
  value += strspn (value, BLANKS);
  parser->seen_profile = true;
  if (!(arrlen (parser->levels)
            ? read_instance_attribute (parser, text, value)
            : read_profile_attribute (parser, text, value)))
    scanner_fail (&parser->scanner,
                  "'!%.40s' means nothing here; check its spelling and its "
                  "indentation",
                  text);
}

static void
read_line (struct text_parser *parser, char *text)
{
  size_t indent = scan_indent (&text);
  if (!*text || *text == '#')
    return;

  close_levels (parser, indent);
  if (*text == '!')
    read_attribute (parser, text + 1);
  else if (arrlen (parser->levels))
    read_plain_line (parser, indent, text);
  else
    read_function (parser, indent, text);
}

struct error *
text_read (struct cursor text, struct profile *profile,
           struct compact_text *compact)
{
  SCOPED (text_lines) lines = text_lines_of_cursor (&text);
  SCOPED (text_parser) parser
      = { .scanner = { .path = text.file, .profile = profile } };
  for (char *line; !parser.scanner.error && !parser.is_compact
                   && (line = text_lines_read (&lines));)
    {
      parser.scanner.line_number = lines.number;
      read_line (&parser, line);
    }
  if (parser.is_compact && !parser.scanner.error)
    return compact_text_init (compact, &lines, profile);
  if (lines.error)
    parser.scanner.error = lines.error;
  close_levels (&parser, 0);
  if (!parser.scanner.error && !parser.seen_profile)
    return error_new ("%s: holds no profile; make one with 'afdo convert'",
                      text.file);
  return parser.scanner.error;
}
