/* Compare two fingerprints of a function, as diff would.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/source/fingerprint.h"

#include "common/util/base.h"
#include "common/util/params.h"

#include <sys/param.h>

/* Between edits that are too far apart for this many cells, clauses are paired
   only by their keys.  */
#define MAX_TABLE_SIZE (1 << 24)

#define UNPAIRED UINT32_MAX

/* One of the two fingerprints.  */
struct side
{
  const struct fingerprint *fingerprint;
  size_t n;
  uint32_t *keys;     /* For each clause; equal if they may say the same.  */
  uint32_t *partners; /* For each clause, one of the other side.  */
  uint32_t *names;    /* For each name, likewise.  */
  bool *is_in_order;  /* For each clause: paired, and not moved.  */
};

struct clause_diff
{
  const struct source_index *index;
  struct side old, new;
  bool *redefined; /* For each present name.  */
};

static uint32_t *
unpaired (size_t n)
{
  return memset (XNEWVEC (uint32_t, n), 0xff, n * sizeof (uint32_t));
}

static void
side_init (struct side *side, const struct fingerprint *own,
           const struct fingerprint *other)
{
  size_t n = arrlenu (own->clauses);
  *side = (struct side){ own,
                         n,
                         XNEWVEC (uint32_t, n),
                         unpaired (n),
                         unpaired (arrlenu (own->names)),
                         XCNEWVEC (bool, n) };
  for (size_t i = 0; i < arrlenu (own->names); i++)
    side->names[i]
        = (uint32_t)fingerprint_find_name (other, own->names[i].key);
  for (size_t i = 0; i < n; i++)
    {
      const struct phrase *phrase = &own->clauses[i].phrase;
      side->keys[i] = phrase->form;
      /* A name that only one side has may have been renamed.  */
      ARRAY_FOR_EACH (name, phrase->names)
        side->keys[i] = hash_combine (
            side->keys[i],
            side->names[*name] == UNPAIRED ? 0 : own->names[*name].key);
    }
}

static void
side_deinit (struct side *side)
{
  free (side->keys);
  free (side->partners);
  free (side->names);
  free (side->is_in_order);
}

static void
clause_diff_deinit (struct clause_diff *c)
{
  side_deinit (&c->old);
  side_deinit (&c->new);
  free (c->redefined);
}

static void
pair (struct clause_diff *c, size_t old, size_t new, bool is_in_order)
{
  c->old.partners[old] = new;
  c->new.partners[new] = old;
  c->old.is_in_order[old] = c->new.is_in_order[new] = is_in_order;
}

/* Pair the longest common subsequence of the N old and M new clauses from
   FIRST on.  */
static void
pair_subsequence (struct clause_diff *c, size_t first, size_t n, size_t m)
{
  const uint32_t *a = c->old.keys + first, *b = c->new.keys + first;
  size_t width = m + 1;
  AUTO_FREE uint16_t *lengths = XCNEWVEC (uint16_t, (n + 1) * width);
  for (size_t i = n; i-- > 0;)
    for (size_t j = m; j-- > 0;)
      {
        uint16_t *cell = &lengths[i * width + j];
        *cell
            = a[i] == b[j] ? cell[width + 1] + 1 : MAX (cell[width], cell[1]);
      }
  for (size_t i = 0, j = 0; i < n && j < m;)
    if (a[i] == b[j])
      pair (c, first + i++, first + j++, true);
    else if (lengths[(i + 1) * width + j] >= lengths[i * width + j + 1])
      i++;
    else
      j++;
}

static void
pair_moved_clauses (struct clause_diff *c)
{
  SCOPED (map) firsts = { 0 };
  AUTO_FREE uintptr_t *nexts = XCNEWVEC (uintptr_t, c->old.n);
  for (size_t i = c->old.n; i-- > 0;)
    if (c->old.partners[i] == UNPAIRED)
      {
        uintptr_t *first = (uintptr_t *)map_slot (&firsts, &c->old.keys[i],
                                                  sizeof (uint32_t));
        nexts[i] = *first;
        *first = i + 1;
      }
  for (size_t j = 0; j < c->new.n; j++)
    {
      uintptr_t *first = (uintptr_t *)map_slot (&firsts, &c->new.keys[j],
                                                sizeof (uint32_t));
      if (c->new.partners[j] == UNPAIRED &&*first)
        {
          pair (c, *first - 1, j, false);
          *first = nexts[*first - 1];
        }
    }
}

static void
pair_clauses (struct clause_diff *c)
{
  size_t first = 0, n = c->old.n, m = c->new.n;
  for (; first < MIN (n, m) && c->old.keys[first] == c->new.keys[first];
       first++)
    pair (c, first, first, true);
  while (first < MIN (n, m) && c->old.keys[n - 1] == c->new.keys[m - 1])
    pair (c, --n, --m, true);
  if ((n - first + 1) * (m - first + 1) <= MAX_TABLE_SIZE)
    pair_subsequence (c, first, n - first, m - first);
  pair_moved_clauses (c);
}

static const struct source_name *
declaration_of (const struct clause_diff *c,
                const struct fingerprint_name *name)
{
  return source_index_find (c->index, c->new.fingerprint->file,
                            name->key & ~MEMBER_BIT);
}

/* Whether the names number OLD and NEW are one.  Two that have no partner yet
   are paired if the declaration was renamed too.  */
static bool
pair_names (struct clause_diff *c, uint32_t old, uint32_t new)
{
  const struct fingerprint_name *name = &c->new.fingerprint->names[new];
  if (c->old.names[old] == UNPAIRED && c->new.names[new] == UNPAIRED
      && (name->is_local
          || (declaration_of (c, name)
              && !declaration_of (c, &c->old.fingerprint->names[old]))))
    {
      c->old.names[old] = new;
      c->new.names[new] = old;
    }
  return c->old.names[old] == new;
}

static bool
phrases_agree (struct clause_diff *c, const struct phrase *old,
               const struct phrase *new)
{
  if (old->form != new->form || arrlen (old->names) != arrlen (new->names))
    return false;
  bool agree = true;
  for (size_t i = 0; i < arrlenu (old->names); i++)
    agree &= pair_names (c, old->names[i], new->names[i]);
  return agree;
}

static bool
has_redefined_name (const struct clause_diff *c, const struct phrase *phrase)
{
  ARRAY_FOR_EACH (name, phrase->names)
    if (c->redefined[*name])
      return true;
  return false;
}

static bool
definition_differs (struct clause_diff *c, uint32_t new)
{
  const struct fingerprint_name *name = &c->new.fingerprint->names[new];
  if (c->new.names[new] == UNPAIRED || !name->definition.form)
    return false;
  const struct phrase *old
      = &c->old.fingerprint->names[c->new.names[new]].definition;
  /* The converter may have lacked a header.  */
  return old->form
             ? !phrases_agree (c, old, &name->definition)
             : declaration_of (c, name)->file == c->new.fingerprint->file;
}

static void
find_redefined_names (struct clause_diff *c)
{
  const struct fingerprint_name *names = c->new.fingerprint->names;
  for (size_t i = 0; i < arrlenu (names); i++)
    c->redefined[i] = definition_differs (c, i);
  for (bool grew = true; grew;)
    {
      grew = false;
      for (size_t i = arrlenu (names); i-- > 0;)
        if (!c->redefined[i] && has_redefined_name (c, &names[i].definition))
          grew = c->redefined[i] = true;
    }
}

/* Set CHANGED for each clause without a partner that stands where one of its
   kind is gone.  */
static void
find_replacements (bool *changed, const struct clause_diff *c)
{
  const struct clause *old = c->old.fingerprint->clauses;
  const struct clause *new = c->new.fingerprint->clauses;
  for (size_t i = 0, j = 0; j < c->new.n; i++, j++)
    {
      bool is_gone[UINT8_MAX + 1] = { false };
      for (; i < c->old.n && !c->old.is_in_order[i]; i++)
        is_gone[old[i].kind] |= c->old.partners[i] == UNPAIRED;
      for (; j < c->new.n && !c->new.is_in_order[j]; j++)
        changed[j] |= c->new.partners[j] == UNPAIRED &&is_gone[new[j].kind];
    }
}

/* Whether the condition or label number NEW now leads to what was elsewhere,
   and what it led to is elsewhere now.  */
static bool
has_another_arm (const struct clause_diff *c, size_t new)
{
  size_t old = c->new.partners[new];
  return old + 1 < c->old.n && new + 1 < c->new.n
         && c->old.keys[old + 1] != c->new.keys[new + 1]
         && c->old.partners[old + 1] != UNPAIRED
         && c->new.partners[new + 1] != UNPAIRED;
}

/* Whether the clause number NEW took the place of another one that is still
   there.  */
static bool
has_traded_places (const struct clause_diff *c, size_t new)
{
  return c->old.n == c->new.n && c->old.keys[new] != c->new.keys[new]
         && c->old.partners[new] != UNPAIRED;
}

static bool
has_call (struct token_span tokens)
{
  for (const struct token *token = tokens.begin; token + 1 < tokens.end;
       token++)
    if (token->kind == TOKEN_NAME && token[1].kind == '(')
      return true;
  return false;
}

void
spread_change (bool *changed, const struct fingerprint *present, size_t cause)
{
  const struct clause *clauses = present->clauses;
  struct token_span tokens = clauses[cause].tokens;
  for (const struct token *token = tokens.begin; token + 1 < tokens.end;
       token++)
    {
      if (token->kind != TOKEN_NAME || token[1].kind != '=')
        continue;
      for (size_t i = cause + 1; i < arrlenu (clauses); i++)
        ARRAY_FOR_EACH (name, clauses[i].phrase.names)
          changed[i] |= clauses[i].kind != CLAUSE_LABEL
                        && (present->names[*name].key & ~MEMBER_BIT)
                               == name_key (token);
    }
}

/* Add to CHANGED, which has the edited clauses, those that depend on them or
   on an edited definition.  */
static void
find_dependents (bool *changed, const struct clause_diff *c)
{
  const struct clause *clauses = c->new.fingerprint->clauses;
  size_t n = c->new.n;
  AUTO_FREE size_t *n_owned = XCNEWVEC (size_t, n);
  for (size_t i = 0; i < n; i++)
    n_owned[clauses[i].owner] += clauses[i].kind == CLAUSE_LABEL;
  for (size_t i = 0; i < n; i++)
    if (c->new.partners[i] != UNPAIRED
        && (clauses[i].kind != CLAUSE_LABEL
            || n_owned[clauses[i].owner] <= (size_t)params.max_literal_labels))
      changed[i] |= has_redefined_name (c, &clauses[i].phrase);

  /* Going backwards takes one step only.  The result of a call seldom changes
     with its arguments as a condition does.  */
  for (size_t i = n; i-- > 0;)
    if (changed[i] && clauses[i].kind == CLAUSE_LABEL)
      changed[clauses[i].owner] = true;
    else if (changed[i] && clauses[i].kind == CLAUSE_PLAIN
             && (!has_call (clauses[i].tokens)
                 || has_redefined_name (c, &clauses[i].phrase)))
      spread_change (changed, c->new.fingerprint, i);
}

void
find_changed_clauses (bool *changed, const struct source_index *index,
                      const struct fingerprint *recorded,
                      const struct fingerprint *present, bool keeps_positions)
{
  SCOPED (clause_diff) c
      = { index, .redefined = XCNEWVEC (bool, arrlenu (present->names)) };
  side_init (&c.old, recorded, present);
  side_init (&c.new, present, recorded);
  pair_clauses (&c);
  find_replacements (changed, &c);
  for (size_t i = 0; i < c.new.n; i++)
    {
      const struct clause *clause = &present->clauses[i];
      if (c.new.partners[i] == UNPAIRED)
        continue;
      changed[i] = !phrases_agree (
          &c, &recorded->clauses[c.new.partners[i]].phrase, &clause->phrase);
      if (clause->kind == CLAUSE_CONDITION || clause->kind == CLAUSE_LABEL)
        changed[i] |= has_another_arm (&c, i)
                      || (keeps_positions && has_traded_places (&c, i));
    }
  find_redefined_names (&c);
  find_dependents (changed, &c);
}
