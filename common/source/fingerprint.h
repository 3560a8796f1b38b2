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
  uint32_t *names; /* Indices into those of the fingerprint.  */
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

struct fingerprint_name
{
  uint32_t key; /* Its name_key, with MEMBER_BIT if it follows . or ->.  */
  struct phrase definition;
  bool is_local; /* A profile does not have this.  */
};

struct fingerprint
{
  struct clause *clauses;
  /* Those of the clauses, and then those of their definitions.  */
  struct fingerprint_name *names;
  const struct source_file *file; /* Null for that of a profile.  */
  struct map numbers; /* One more than the index of each name, by key.  */
};

/* Describe the function that is defined at LINE of FILE.  It has no clauses if
   FILE is not C or C++.  */
void fingerprint_init (struct fingerprint *fingerprint,
                       const struct source_index *index,
                       const struct source_file *file, uint32_t line);
void fingerprint_deinit (struct fingerprint *fingerprint);

/* Return the index of the name with KEY, or -1.  */
ptrdiff_t fingerprint_find_name (const struct fingerprint *fingerprint,
                                 uint32_t key);

/* Likewise, and first add it if it is missing.  */
uint32_t fingerprint_add_name (struct fingerprint *fingerprint, uint32_t key);

/* Return the index of the clause at that place of FINGERPRINT's file, or -1.
 */
ptrdiff_t fingerprint_clause_at (const struct fingerprint *fingerprint,
                                 int64_t line, uint32_t column);

/* Return the index of the first clause after the arms of number CONDITION.  */
size_t fingerprint_end_of_arms (const struct fingerprint *fingerprint,
                                size_t condition);

/* Return FINGERPRINT as a profile stores it.  The caller frees the result.  */
char *fingerprint_encode (const struct fingerprint *fingerprint);

/* The reverse.  Return false if TEXT is malformed.  */
bool fingerprint_decode (struct fingerprint *fingerprint, const char *text);

/* Set CHANGED for each clause of PRESENT whose branches may go otherwise than
   those that RECORDED had in its place.  New clauses have not changed, and nor
   have those with renamed names.  KEEPS_POSITIONS says that the counts are
   taken from the same lines and columns.  */
void find_changed_clauses (bool *changed, const struct source_index *index,
                           const struct fingerprint *recorded,
                           const struct fingerprint *present,
                           bool keeps_positions);

/* Also set CHANGED for the later clauses that test a variable which the clause
   number CAUSE assigns.  */
void spread_change (bool *changed, const struct fingerprint *present,
                    size_t cause);

#endif
