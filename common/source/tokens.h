/* A source file as tokens, without its spacing and comments.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_SOURCE_TOKENS_H
#define AFDO_SOURCE_TOKENS_H

#include "common/profile/profile.h"

#include <time.h>

/* A punctuator of one character has that character as its kind.  */
enum token_kind
{
  TOKEN_OTHER = 256,
  TOKEN_NAME,
  TOKEN_ARROW,
  TOKEN_SCOPE,
  TOKEN_CONDITION, /* if and while.  */
  TOKEN_FOR,
  TOKEN_SWITCH,
  TOKEN_LABEL, /* case and default.  */
  TOKEN_ELSE,  /* And do.  */
  TOKEN_RETURN
};

struct token
{
  uint32_t hash, line, column, length;
  uint16_t kind;
};

uint32_t token_hash (const char *start, size_t length);

static inline bool
token_closes (const struct token *token)
{
  return token->kind == ')' || token->kind == '}' || token->kind == ']';
}

/* Return what follows TOKEN, or the bracket that closes it; at most END.  */
const struct token *skip_brackets (const struct token *token,
                                   const struct token *end);

struct token_span
{
  const struct token *begin, *end;
};

/* A #define, as indices into the tokens of directives.  */
struct source_macro
{
  uint32_t name, end;
};

struct source_include
{
  char *name;
  bool is_quoted;
};

/* The arrays are stb arrays.  */
struct source_text
{
  struct token *code, *directives;
  struct source_macro *macros;
  struct source_include *includes;
  uint32_t *running_digests; /* Item N is of the first N lines.  */
  struct timespec changed;   /* Its last change of status.  */
  bool is_fortran;           /* Only its lines mean anything.  */
  /* The compiler read it as it is, not through a generator such as Bison.  */
  bool has_columns;
};

/* Whether PATH is a regular file of a size that can be read.  */
bool source_is_regular (const char *path);

/* Return false, and leave TEXT empty, if PATH cannot be read.  */
bool source_text_init (struct source_text *text, const char *path);
void source_text_deinit (struct source_text *text);

/* Return the index of the first token of code that ends after that place.  */
size_t source_text_find (const struct source_text *text, int64_t line,
                         uint32_t column);

/* Return the digest of N_LINES lines from line FIRST on, which holds N_LINES
   in its upper half; 0 if TEXT lacks some of them.  */
uint64_t source_text_digest (const struct source_text *text, int64_t first,
                             uint32_t n_lines);

static inline uint32_t
digest_lines (uint64_t digest)
{
  return digest >> 32;
}

/* Whether the lines of TEXT from FIRST_LINE on have INSTANCE's digest.  */
bool source_text_has_digest (const struct source_text *text,
                             const struct instance *instance,
                             uint32_t first_line);

/* Whether TEXT has code wherever INSTANCE has a statement or a test, if that
   is defined on FIRST_LINE.  */
bool source_text_fits (const struct source_text *text,
                       const struct instance *instance, uint32_t first_line);

static inline uint32_t
hash_combine (uint32_t hash, uint32_t more)
{
  hash = (hash ^ more) * 0x9e3779b1;
  return (hash ^ hash >> 15) + 1;
}

#endif
