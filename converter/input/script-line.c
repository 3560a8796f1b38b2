/* Parsing a line of "perf script" that shows a sample.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/script-line.h"

#include "converter/input/text-words.h"

#include <libiberty/safe-ctype.h>

/* A user address under randomisation has this many digits.  */
#define LONG_ADDRESS 12

/* Step *TEXT over a "(DSO)" that ends before one of the characters ENDS, or
   with the line.  The path may hold anything.  */
static void
skip_dso (const char **text, const char *ends)
{
  if (**text != '(')
    return;
  for (const char *close = *text; (close = strchr (close + 1, ')'));)
    if (strchr (ends, close[1]))
      {
        *text = close + 1;
        return;
      }
}

/* Take FROM/TO, then any of
   /PREDICTION/TRANSACTION/ABORT/CYCLES/TYPE/PATH.  */
static bool
take_branch (const char **text, struct branch *branch)
{
  uint64_t from, to;
  if (!take_hex (text, &from))
    return false;
  skip_dso (text, "/");
  if (!take_text (text, "/") || !take_hex (text, &to))
    return false;
  skip_dso (text, "/ \t");
  *branch = (struct branch){ from, to, 0 };
  if (**text && **text != '/' && !is_blank (**text))
    return false;

  const char *flag = *text;
  for (; *flag && !is_blank (*flag); flag++)
    if (*flag == 'A' && flag[-1] == '/' && flag[1] == '/')
      branch->flags |= BRANCH_ABORTED;
    else if (*flag == 'W' && starts_with (flag, "WRONG_PATH"))
      branch->flags |= BRANCH_WRONG_PATH;
  *text = flag;
  return true;
}

static bool
parse_branches (struct script_line *line, const char *text)
{
  for (; *text; text = skip_blanks (text))
    if (!take_branch (&text, arraddnptr (line->branches, 1)))
      return false;
  return true;
}

/* Return the first word of TEXT that begins a branch, or its end.  */
static char *
find_branches (char *text)
{
  for (char *word = text; (word = strstr (word, "0x")); word += 2)
    {
      const char *end = word;
      uint64_t address;
      if ((word == text || is_blank (word[-1])) && take_hex (&end, &address)
          && (*end == '/' || *end == '('))
        return word;
    }
  return strchr (text, '\0');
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
  const char *end = text;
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

/* Return whether the COUNT FIELDS, with other words around them, are laid out
   as perf does it rather than as prose that mentions a number.  */
static bool
is_perf_layout (const struct word *fields, size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (fields[i].kind == WORD_MOMENT && fields[i].length > 4)
      return true;
  const struct word *last = &fields[count - 1];
  return (count > 1
          && (last->kind == WORD_EVENT
              || (last->kind == WORD_NUMBER
                  && (last->length >= LONG_ADDRESS
                      || (is_blank (last->text[-1])
                          && is_blank (last->text[-2]))))));
}

/* Return the path in the "(DSO)" that ends TEXT, or null.  */
static const char *
take_dso (char *text)
{
  char *open = strstr (text, " (/"), *close = strrchr (text, ')');
  if (!open || close < open)
    return NULL;
  *close = '\0';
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
      line->has_address = take_hex (&digits, &line->address);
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
  *line = (struct script_line){ .pid = ANY_PID, .branches = line->branches };
  if (is_blank (*text))
    line->indent = text[strspn (text, " ")] == '\t' ? '\t' : ' ';
  char *branches = find_branches (text);
  if (!parse_branches (line, branches))
    return LINE_BAD_BRANCH;
  *branches = '\0';
  return parse_fields (line, text) ? LINE_SAMPLE : LINE_UNKNOWN;
}
