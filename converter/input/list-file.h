/* Files that list arguments, one on each line.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_LIST_FILE_H
#define AFDO_INPUT_LIST_FILE_H

#include "converter/input/stream.h"

struct list_file
{
  struct stream stream;
  struct text_lines lines;
};

/* "-" is standard input.  */
struct error *list_file_init (struct list_file *list, const char *path);
void list_file_deinit (struct list_file *list);

/* Return the next line that is neither empty nor a "#" comment, less the white
   space around it.  Return null at the end or after an error.  */
const char *list_file_next (struct list_file *list);

/* Return the error that ended LIST, if there was one.  */
struct error *list_file_finish (struct list_file *list);

#endif
