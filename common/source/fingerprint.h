/* What the statements of a function say, as hashes of their tokens.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_SOURCE_FINGERPRINT_H
#define AFDO_SOURCE_FINGERPRINT_H

#include "common/source/index.h"

/* All arrays here are stb arrays.  */

/* Some tokens.  Their names are kept apart, so that renames can be told from
   other edits.  */
struct phrase
{
  uint32_t form;   /* A hash with all names alike; 0 if there are none.  */
  uint32_t *names; /* Indices into those of the wording.  */
};

/* Profiles store these values.  */
enum clause_kind
{
  CLAUSE_PLAIN = 'P',
  CLAUSE_CONDITION = 'I', /* The head of an if, a loop or a switch.  */
  CLAUSE_LABEL = 'L',     /* Of a case.  */
  CLAUSE_RETURN = 'R'
};

/* A simple statement, or the head of another.  */
struct clause
{
  enum clause_kind kind;
  struct phrase phrase;
  /* A profile does not have these.  */
  struct token_span tokens;
  uint32_t owner; /* For a label, the index of its switch; else its own.  */
};

#define MEMBER_BIT 1

struct wording_name
{
  uint32_t key; /* Its name_key, with MEMBER_BIT if it follows . or ->.  */
  struct phrase definition;
  bool is_local; /* A profile does not have this.  */
};

struct wording
{
  struct clause *clauses;
  /* Those of the clauses, and then those of their definitions.  */
  struct wording_name *names;
  const struct source_file *file; /* Null for that of a profile.  */
  struct map numbers; /* One more than the index of each name, by key.  */
};

/* Describe the function that is defined at LINE of FILE.  It has no clauses if
   FILE is not C or C++.  */
void wording_init (struct wording *wording, const struct source_index *index,
                   const struct source_file *file, uint32_t line);
void wording_deinit (struct wording *wording);

/* Return the index of the name with KEY, or -1.  */
ptrdiff_t wording_find_name (const struct wording *wording, uint32_t key);

/* Likewise, and first add it if it is missing.  */
uint32_t wording_add_name (struct wording *wording, uint32_t key);

/* Return the index of the clause at that place of WORDING's file, or -1.  */
ptrdiff_t wording_clause_at (const struct wording *wording, int64_t line,
                             uint32_t column);

/* Return the index of the first clause after the arms of number CONDITION.  */
size_t wording_end_of_arms (const struct wording *wording, size_t condition);

/* Return WORDING as a profile stores it.  The caller frees the result.  */
char *wording_encode (const struct wording *wording);

/* The reverse.  Return false if TEXT is malformed.  */
bool wording_decode (struct wording *wording, const char *text);

#endif
