/* Parsing a line of "perf script" that shows a sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/script/sample-line.h"

#include "converter/input/text-words.h"

#include <libiberty/safe-ctype.h>

/* A user address under randomisation has this many digits.  */
#define LONG_ADDRESS 12

/* The shortest TIME: or [CPU] that perf prints, such as "[000]".  */
#define MIN_MOMENT_LENGTH 5

/* A shorter number before a colon is not taken for a build id.  */
#define MIN_BUILD_ID_LENGTH 8

/* Return TEXT less the "BUILD_ID:" that may stand before an address.  */
static const char *
skip_build_id (const char *text)
{
  const char *end = text;
  while (ISXDIGIT (*end))
    end++;
  return (end - text >= MIN_BUILD_ID_LENGTH && *end == ':' && ISXDIGIT (end[1])
              ? end + 1
              : text);
}

static bool
take_address (struct script_line *line, const char **text, uint64_t *address)
{
  const char *start = *text, *digits = skip_build_id (start);
  *text = digits;
  if (!take_hex (text, address))
    return false;
  if (digits == start)
    return true;
  AUTO_FREE char *id = xstrndup (start, digits - 1 - start);
  for (char *digit = id; *digit; digit++)
    *digit = TOLOWER (*digit);
  return collector_place_by_build_id (line->collector, id, address);
}

/* Return TEXT less the "(DSO)" that may follow an address in a branch.  From
   6.12 on, perf puts a blank before it.  */
static const char *
skip_dso (const char *text)
{
  const char *next = skip_blanks (text);
  if (*next != '(')
    return text;
  /* The path may have parentheses of its own.  */
  for (int depth = 0; *next; next++)
    {
      depth += (*next == '(') - (*next == ')');
      if (depth <= 0 && *next == ')' && strchr ("/ \t", next[1]))
        return next + 1;
    }
  return text;
}

/* Return the flag that the FIELD of a branch stands for, or 0.  */
static uint64_t
flag_of_field (const char *field)
{
  if (field[0] == 'A' && field[1] == '/')
    return BRANCH_ABORTED;
  if ((field[0] == 'P' || field[0] == 'M' || field[0] == '-')
      && field[1] == 'N')
    return BRANCH_NOT_TAKEN;
  return (field[0] == 'S' && starts_with (field, "SPEC_WRONG_PATH")
              ? BRANCH_WRONG_PATH
              : 0);
}

/* Take FROM/TO, then any of /PREDICTION/TRANSACTION/ABORT/CYCLES/TYPE/PATH:

     0x401130/0x401120/P/-/-/3/COND/-
     0x401130 (/bin/prog)/0x401120 (/bin/prog)/MN/-/-/3  */
static bool
take_branch (struct script_line *line, const char **text)
{
  uint64_t from, to, flags = 0;
  if (!take_address (line, text, &from))
    return false;
  *text = skip_dso (*text);
  if (!take_text (text, "/") || !take_address (line, text, &to))
    return false;
  const char *next = skip_dso (*text);
  if (*next && *next != '/' && !is_blank (*next))
    return false;
  for (; *next && !is_blank (*next); next++)
    if (*next == '/')
      flags |= flag_of_field (next + 1);
  *text = next;
  arrput (line->branches, ((struct branch){ from, to, flags }));
  return true;
}

static bool
parse_branches (struct script_line *line, const char *text)
{
  for (; *text; text = skip_blanks (text))
    if (!take_branch (line, &text))
      return false;
  return true;
}

static bool
starts_branch (const char *word)
{
  const char *next = skip_build_id (word);
  uint64_t address;
  if ((next == word && !starts_with (word, "0x"))
      || !take_hex (&next, &address))
    return false;
  return *next == '(' || *skip_dso (next) == '/';
}

/* Return the first word of TEXT that begins a branch, or its end.  */
static char *
find_branches (char *text)
{
  while (*(text += strspn (text, " \t")) && !starts_branch (text))
    text += strcspn (text, " \t");
  return text;
}

/* Return whether TEXT has the /TRANSACTION/ABORT/CYCLES of a branch, as this
   one of "-F brstacksym" does:

     main+0x20/main+0x10/P/-/-/3  */
static bool
has_branch_flags (const char *text)
{
  for (; (text = strchr (text, '/')); text++)
    if ((text[1] == '-' || text[1] == 'X') && text[2] == '/'
        && (text[3] == '-' || text[3] == 'A') && text[4] == '/')
      return true;
  return false;
}

enum word_kind
{
  WORD_OTHER,
  WORD_NUMBER, /* Hexadecimal, or decimal.  */
  WORD_TASK,   /* PID/TID.  */
  WORD_MOMENT, /* [CPU] or TIME:.  */
  WORD_EVENT
};

struct word
{
  char *text;
  size_t length;
  enum word_kind kind;
};

static enum word_kind
classify (const char *text, size_t length)
{
  char last = text[length - 1];
  const char *end = skip_build_id (text);
  uint64_t number;
  /* Symbols can be hexadecimal too, but they start with a letter, and are
     short.  */
  if (take_hex (&end, &number) && end == text + length)
    return (ISDIGIT (*text) || length >= 8
                    || (length >= 4 && strcspn (text, "0123456789") < length)
                ? WORD_NUMBER
                : WORD_OTHER);
  if (strspn (text, "0123456789/-") == length && memchr (text, '/', length))
    return WORD_TASK;
  if (strspn (text, "0123456789.[]:-") == length
      && (last == ']' || last == ':'))
    return WORD_MOMENT;
  return last == ':' && length > 1 ? WORD_EVENT : WORD_OTHER;
}

/* A command's name is short, so the fields are among the first words.  */
#define MAX_WORDS 16

static size_t
split_words (char *text, struct word *words)
{
  size_t count = 0;
  while (count < MAX_WORDS && *(text += strspn (text, " \t")))
    {
      size_t length = strcspn (text, " \t");
      words[count++] = (struct word){ text, length, classify (text, length) };
      text += length;
    }
  return count;
}

/* Set *FIRST and *END to the run of fields among the COUNT WORDS: the one with
   a time, else the first.  */
static void
find_fields (const struct word *words, size_t count, size_t *first,
             size_t *end)
{
  size_t anchor = 0;
  while (anchor < count && words[anchor].kind != WORD_MOMENT)
    anchor++;
  if (anchor == count)
    for (anchor = 0; anchor < count && words[anchor].kind == WORD_OTHER;)
      anchor++;
  for (*first = anchor; *first && words[*first - 1].kind != WORD_OTHER;)
    --*first;
  for (*end = anchor; *end < count && words[*end].kind != WORD_OTHER;)
    ++*end;
}

static uint64_t
leading_decimal (const struct word *word)
{
  const char *text = word->text;
  uint64_t number;
  return take_decimal (&text, &number) ? number : UINT64_MAX;
}

/* Read the COUNT FIELDS that stand before the address.  */
static void
parse_heading (struct script_line *line, const struct word *fields,
               size_t count)
{
  if (count && fields[count - 1].kind == WORD_EVENT)
    {
      const struct word *event = &fields[--count];
      event->text[event->length - 1] = '\0';
      line->event = event->text;
      line->pid_may_be_period = count == 1 && fields->kind == WORD_NUMBER;
    }
  if (count > 1 && fields[count - 1].kind == WORD_NUMBER)
    line->period = leading_decimal (&fields[--count]);
  while (count && fields[count - 1].kind == WORD_MOMENT)
    count--;
  if (count)
    line->pid = leading_decimal (&fields[count - 1]);
}

/* Return whether perf printed the COUNT FIELDS, which have other words around
   them.  A title such as "Samples of 3 runs" has a number too.  */
static bool
is_perf_layout (const struct word *fields, size_t count)
{
  /* prog  4242 [001] 75.000250: 250000 cpu-clock: 401126 main  */
  for (size_t i = 0; i < count; i++)
    if (fields[i].kind == WORD_MOMENT && fields[i].length >= MIN_MOMENT_LENGTH)
      return true;
  if (count == 1)
    return false;
  const struct word *last = &fields[count - 1];
  /* prog  4242 cpu-clock:  */
  if (last->kind != WORD_NUMBER)
    return last->kind == WORD_EVENT;
  /* An address is padded to 16 columns, though a mail may lose the blanks:

       prog  4242            401126 main
       prog 4242 55d0c9a01126 main  */
  bool is_padded = is_blank (last->text[-1]) && is_blank (last->text[-2]);
  return is_padded || last->length >= LONG_ADDRESS;
}

/* Return the path in the "(DSO)" that ends TEXT, or null.  */
static const char *
take_dso (char *text)
{
  char *open = strstr (text, " (/"), *close = strrchr (text, ')');
  if (!open || close < open)
    return NULL;
  *close = '\0';
  /* The field dsoff adds the offset.  */
  char *offset = strrchr (open, '+');
  if (offset && starts_with (offset, "+0x"))
    *offset = '\0';
  return open + 2;
}

/* Read TEXT, the part of a line before its branches.  */
static bool
parse_fields (struct script_line *line, char *text)
{
  struct word words[MAX_WORDS];
  size_t count = split_words (text, words), first, end;
  if (count == 0)
    return true;
  /* A frame of a broken call stack can be any number.  */
  if (line->indent == '\t' && strspn (words->text, HEX_DIGITS) == words->length
      && words->length <= 16)
    words->kind = WORD_NUMBER;
  find_fields (words, count, &first, &end);
  if (first == end)
    return arrlen (line->branches) > 0;

  const struct word *last = &words[end - 1];
  bool is_plain = first == 0 && end == 1 && last->kind != WORD_EVENT
                  && (count == 1 || line->indent);
  if (!is_plain && arrlen (line->branches) == 0
      && !is_perf_layout (words + first, end - first))
    return false;
  if (last->kind == WORD_NUMBER)
    {
      const char *digits = last->text;
      line->has_address = take_address (line, &digits, &line->address);
      line->dso = take_dso (last->text + last->length);
      end--;
    }
  line->has_heading = end > 0;
  parse_heading (line, words + first, end - first);
  return true;
}

enum line_status
script_line_parse (struct script_line *line, char *text)
{
  if (line->branches)
    arrdeln (line->branches, 0, arrlenu (line->branches));
  *line = (struct script_line){ line->collector, .pid = ANY_PID,
                                .branches = line->branches };
  if (is_blank (*text))
    line->indent = text[strspn (text, " ")] == '\t' ? '\t' : ' ';
  char *branches = find_branches (text);
  if (!parse_branches (line, branches))
    return LINE_BAD_BRANCH;
  *branches = '\0';
  if (has_branch_flags (text))
    return LINE_BAD_BRANCH;
  return parse_fields (line, text) ? LINE_SAMPLE : LINE_UNKNOWN;
}
