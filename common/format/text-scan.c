/* The words of the text form: numbers, counts, positions and names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/format/text-scan.h"

#include "common/format/text.h"
#include "common/profile/lines.h"
#include "common/profile/name.h"
#include "common/profile/values.h"
#include "common/util/base.h"
#include "common/util/error.h"

#include <errno.h>
#include <libiberty/safe-ctype.h>
#include <stdarg.h>

#define TAB_WIDTH 8

void
scanner_fail (struct scanner *scanner, const char *format, ...)
{
  if (scanner->error)
    return;
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *cause = xvasprintf (format, arguments);
  va_end (arguments);
  scanner->error = error_new ("%s: line %zu: %s", scanner->path,
                              scanner->line_number, cause);
}

char *
scan_word (char **text)
{
  char *word = *text + strspn (*text, BLANKS);
  char *end = word + strcspn (word, BLANKS);
  *text = end + strspn (end, BLANKS);
  *end = '\0';
  return word;
}

size_t
scan_indent (char **text)
{
  size_t indent = 0;
  for (; ISBLANK (**text); ++*text)
    indent += **text == '\t' ? TAB_WIDTH - indent % TAB_WIDTH : 1;
  return indent;
}

char *
scan_value (char *setting)
{
  char *value = strchrnul (setting, '=');
  if (*value)
    *value++ = '\0';
  return value;
}

char *
scan_last_part (char *text, char separator)
{
  char *end = strrchr (text, separator);
  if (end)
    *end++ = '\0';
  return end;
}

bool
looks_like_counts (const char *text)
{
  return (ISDIGIT (*text)
          && strspn (text, "0123456789+~") == strcspn (text, BLANKS));
}

uint64_t
scan_number (struct scanner *scanner, const char *text, uint64_t limit)
{
  char *end;
  errno = 0;
  uint64_t number = strtoull (text, &end, 10);
  if (ISDIGIT (*text) && !*end && !errno && number <= limit)
    return number;
  scanner_fail (scanner,
                "'%.40s' is not a number from 0 to %" PRIu64 "; correct it",
                text, limit);
  return 0;
}

struct counts
scan_counts (struct scanner *scanner, char *text)
{
  struct counts counts = { 0 };
  const char *margin = scan_last_part (text, '~');
  if (margin)
    counts.margin = scan_number (scanner, margin, UINT64_MAX);
  const char *timer = scan_last_part (text, '+');
  if (timer)
    counts.of[EVIDENCE_TIMER] = scan_number (scanner, timer, UINT64_MAX);
  counts
      .of[timer ? EVIDENCE_BRANCH : profile_finest_evidence (scanner->profile)]
      = scan_number (scanner, text, UINT64_MAX);

  struct evidence_total *totals = scanner->profile->totals;
  if (timer
      && !(totals[EVIDENCE_BRANCH].scale && totals[EVIDENCE_TIMER].scale))
    scanner_fail (scanner, "a count has two parts; add !Evidence lines for "
                           "both branch and timer at the top");
  if (margin && !totals[EVIDENCE_TIMER].scale)
    scanner_fail (scanner, "a count has a margin; add an !Evidence line for "
                           "timer at the top");
  /* Without an !Evidence line, counts are executions.  */
  if (counts.of[EVIDENCE_BRANCH] && !totals[EVIDENCE_BRANCH].scale)
    totals[EVIDENCE_BRANCH].scale = 1;
  return counts;
}

struct position
scan_position (struct scanner *scanner, char *text)
{
  struct position at = { 0 };
  const char *discriminator = scan_last_part (text, '.');
  const char *column = scan_last_part (text, ':');
  if (*text == '-')
    at.line = (int32_t)-scan_number (scanner, text + 1, INT32_MAX + 1ULL);
  else
    at.line = (int32_t)scan_number (scanner, text, INT32_MAX);
  if (column)
    at.column = scan_number (scanner, column, UINT32_MAX);
  if (discriminator)
    at.discriminator = scan_number (scanner, discriminator, UINT32_MAX);
  return at;
}

char *
scan_unescape (char *text)
{
  char *end = strchrnul (text, '\\');
  for (const char *next = end; *next; end++)
    if (next[0] == '\\' && next[1] == 'x' && ISXDIGIT (next[2])
        && ISXDIGIT (next[3]))
      {
        *end = (char)(hex_value (next[2]) << 4 | hex_value (next[3]));
        next += 4;
      }
    else
      *end = *next++;
  *end = '\0';
  return text;
}

struct position
scan_plain_position (struct scanner *scanner, char *text)
{
  struct position at = scan_position (scanner, text);
  if (at.line > INT16_MAX && at.line <= UINT16_MAX)
    at.line = (int16_t)at.line;
  return at;
}

const char *
scan_string (struct scanner *scanner, char *text)
{
  return map_intern (&scanner->profile->strings, scan_unescape (text));
}

const char *
scan_name (struct scanner *scanner, char *text)
{
  AUTO_FREE char *name = name_canonical (scan_unescape (text));
  if (!*name)
    scanner_fail (scanner, "a function has no name; add it");
  return map_intern (&scanner->profile->strings, name);
}

/* Return the colon that ends the first target's name in TEXT, or null.  The
   name itself may hold colons and blanks.  */
static char *
find_target_colon (char *text)
{
  while ((text = strchr (text, ':')) && !looks_like_counts (text + 1))
    text++;
  return text;
}

void
scan_point (struct scanner *scanner, char *text, bool with_units,
            struct point *point)
{
  struct counts counts = scan_counts (scanner, scan_word (&text));
  counts_add (&point->counts, &counts);
  if (*text && point->kind != POINT_CODE)
    scanner_fail (scanner, "only code has call targets; move them to a "
                           "!Code line");
  while (*text && !scanner->error)
    {
      char *name = text, *colon = find_target_colon (text);
      if (!colon)
        {
          scanner_fail (scanner, "'%.40s' is no call target; write NAME:COUNT",
                        text);
          return;
        }
      *colon = '\0';
      text = colon + 1;
      counts = scan_counts (scanner, scan_word (&text));
      char *unit = with_units ? strchr (name, '@') : NULL;
      if (unit)
        *unit++ = '\0';
      counts_add (&point_target (scanner->profile, point,
                                 scan_name (scanner, name),
                                 unit ? scan_string (scanner, unit) : NULL)
                       ->counts,
                  &counts);
    }
}

void
scan_histogram (struct scanner *scanner, char *text, enum value_kind kind,
                struct instance *instance)
{
  struct position at = scan_position (scanner, scan_word (&text));
  do
    {
      char *word = scan_word (&text), *counts = scan_last_part (word, ':');
      uint64_t value;
      if (!counts || !value_class_parse (kind, word, &value))
        {
          scanner_fail (
              scanner,
              "'%.40s' is no class of !%s with a count; write CLASS:COUNT",
              word, value_kind_names[kind]);
          return;
        }
      struct counts seen = scan_counts (scanner, counts);
      counts_add (&instance_value (instance, at, kind, value)->counts, &seen);
    }
  while (*text);
}
