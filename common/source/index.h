/* Source files, the headers near them, and what those declare.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_SOURCE_INDEX_H
#define AFDO_SOURCE_INDEX_H

#include "common/source/tokens.h"

/* The arrays are stb arrays.  */
struct source_file
{
  const char *path; /* Without links.  */
  struct source_text text;
  /* Itself and all that it includes, nearest first; see source_index_open.  */
  struct source_file **visible;
  struct map ranks; /* One more than the index of each in VISIBLE.  */
  struct source_file **headers;
  bool has_headers; /* They have been looked for.  */
};

/* A name that a file declares outside its functions.  */
struct source_name
{
  const struct source_file *file;
  /* What follows the name in each definition of it as a macro, a value, or a
     short function that returns one; an stb array.  */
  struct token_span *definitions;
  struct source_name *namesake; /* In another file.  */
};

/* A zeroed index is empty.  Each file is read once.  */
struct source_index
{
  struct map by_path, real_paths, by_name;
  struct source_file **files;
  struct source_name **names;
};

void source_index_deinit (struct source_index *index);

/* Read PATH and its headers.  Return null if it cannot be read.  */
const struct source_file *source_index_open (struct source_index *index,
                                             const char *path);

/* Return the key of the name TOKEN.  It is short, since profiles store it, and
   leaves its lowest bit free.  */
static inline uint32_t
name_key (const struct token *token)
{
  return token->hash & 0xfffffe;
}

/* Return the nearest declaration of the name with KEY that FILE sees, or null.
   One with a definition comes before any without.  */
const struct source_name *source_index_find (const struct source_index *index,
                                             const struct source_file *file,
                                             uint32_t key);

#endif
