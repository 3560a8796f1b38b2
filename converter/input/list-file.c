/* Files that list arguments, one on each line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/list-file.h"

#include "converter/input/text-words.h"

struct error *
list_file_init (struct list_file *list, const char *path)
{
  struct error *err = stream_init (&list->stream, path, false);
  list->lines = stream_lines (&list->stream);
  return err;
}

void
list_file_deinit (struct list_file *list)
{
  text_lines_deinit (&list->lines);
  stream_deinit (&list->stream);
}

const char *
list_file_next (struct list_file *list)
{
  for (const char *line; (line = text_lines_read (&list->lines));)
    {
      line = skip_blanks (line);
      if (*line && *line != '#')
        return line;
    }
  return NULL;
}

struct error *
list_file_finish (struct list_file *list)
{
  return stream_blame (&list->stream, list->lines.error);
}
