/* Finding a source file, and choosing the lines of it to show.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/excerpt.h"

#include "common/format/text.h"
#include "common/util/base.h"
#include "converter/report/follow.h"
#include "converter/util/command.h"

#define TAB_WIDTH 8

/* Return LINE with its tabs expanded, and without the page breaks of GNU
   style.  */
static char *
expand_tabs (const char *line)
{
  AUTO_ARRAY char *expanded = NULL;
  for (; *line; line++)
    if (*line == '\t')
      do
        arrput (expanded, ' ');
      while (arrlen (expanded) % TAB_WIDTH);
    else if (*line != '\f')
      arrput (expanded, *line);
  arrput (expanded, '\0');
  return xstrdup (expanded);
}

static void
read_lines (struct excerpt *excerpt, FILE *stream)
{
  AUTO_FREE char *line = NULL;
  for (size_t size = 0; getline (&line, &size, stream) >= 0;)
    arrput (excerpt->lines, expand_tabs (text_trim_line (line)));
  fclose (stream);
}

static void
add_row (struct excerpt *excerpt, int64_t number)
{
  int64_t previous = excerpt->rows ? arrlast (excerpt->rows).number : 0;
  if (number <= previous)
    return;
  struct excerpt_row row = { .number = (int32_t)number,
                             .after_gap = previous && number > previous + 1,
                             .text = number <= arrlen (excerpt->lines)
                                         ? excerpt->lines[number - 1]
                                         : "" };
  arrput (excerpt->rows, row);
}

/* Add the rows within CONTEXT of NUMBER that the file has, or else NUMBER.  */
static void
add_rows_around (struct excerpt *excerpt, int64_t number, int64_t context)
{
  int64_t next = excerpt->rows ? arrlast (excerpt->rows).number + 1LL : 1;
  if (number > arrlen (excerpt->lines))
    {
      add_row (excerpt, number);
      return;
    }
  /* A gap of one line would take as much room as the line.  */
  if (number - context > next + 1)
    next = number - context;
  for (; next <= number + context && next <= arrlen (excerpt->lines); next++)
    add_row (excerpt, next);
}

static void
add_values (struct excerpt *excerpt, const struct heat_file *file)
{
  ARRAY_FOR_EACH (value, file->values)
    {
      size_t n = arrlenu (excerpt->rows);
      size_t index
          = PARTITION_POINT (i, n, excerpt->rows[i].number < value->line);
      if (index == n || excerpt->rows[index].number != value->line)
        continue;
      char **text = &excerpt->rows[index].values;
      *text = *text ? reconcat (*text, *text, "; ", value->text, NULL)
                    : xstrdup (value->text);
    }
}

void
excerpt_init (struct excerpt *excerpt, const struct heat_file *file,
              const struct excerpt_options *options)
{
  *excerpt = (struct excerpt){ 0 };
  AUTO_FREE char *path = locate_source (file->path, options->directories);
  FILE *stream = path ? fopen (path, "re") : NULL;
  if (stream)
    read_lines (excerpt, stream);
  ARRAY_FOR_EACH (line, file->lines.items)
    if (line->count)
      add_rows_around (excerpt, line->at.line, options->context);

  const struct line *line = file->lines.items;
  ARRAY_FOR_EACH (row, excerpt->rows)
    {
      while (line < &arrlast (file->lines.items)
             && line->at.line < row->number)
        line++;
      row->line = line->at.line == row->number ? line : NULL;
    }
  add_values (excerpt, file);
  if (!stream)
    excerpt->problem = "cannot read the source; name its directory with "
                       "--source-dir";
  else if (arrlast (excerpt->rows).number > arrlen (excerpt->lines))
    excerpt->problem = "there are counts past its end; it may have changed "
                       "since the recording";
  if (excerpt->problem)
    command_note ("warning: %s: %s", file->path, excerpt->problem);
}

void
excerpt_deinit (struct excerpt *excerpt)
{
  ARRAY_FREE_ALL (excerpt->lines);
  ARRAY_FOR_EACH (row, excerpt->rows)
    free (row->values);
  arrfree (excerpt->rows);
}
