/* From the clauses that have changed to the blocks that end in their tests.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/steps.h"

#include "common/source/fingerprint.h"
#include "common/util/base.h"

struct present_function
{
  struct fingerprint fingerprint;
  char *encoded;
};

/* What has become of one frame.  */
struct revision
{
  const struct fingerprint
      *fingerprint; /* Null if its source cannot be read.  */
  bool *changed;    /* For each clause; null if none has changed.  */
};

struct verifier
{
  struct source_index *index;
  struct map by_function, by_versions; /* They own their values.  */
  bool saw_edit; /* Some function does not read as it did.  */
};

static void
free_function_at (void *place)
{
  struct present_function *function = *(void **)place;
  fingerprint_deinit (&function->fingerprint);
  free (function->encoded);
  free (function);
}

static void
verifier_deinit (struct verifier *verifier)
{
  map_deinit_with (&verifier->by_function, free_function_at);
  map_deinit_with (&verifier->by_versions, free_pointer_at);
}

/* Return the source of the function ID, or null.  */
static const struct present_function *
read_function (struct verifier *verifier, const struct identity *id)
{
  const struct source_file *file
      = id->source ? source_index_open (verifier->index, id->source) : NULL;
  if (!file)
    return NULL;
  const uintptr_t key[] = { (uintptr_t)file, id->line };
  void **slot = map_slot (&verifier->by_function, key, sizeof key);
  if (!*slot)
    {
      struct present_function *function = XNEW (struct present_function);
      fingerprint_init (&function->fingerprint, verifier->index, file,
                        id->line);
      function->encoded = fingerprint_encode (&function->fingerprint);
      *slot = function;
    }
  const struct present_function *function = *slot;
  return function->fingerprint.clauses ? function : NULL;
}

/* Return for each clause of PRESENT whether it has changed since MATCHED was
   recorded.  The result stays VERIFIER's.  */
static const bool *
compare_versions (struct verifier *verifier, const struct frame_match *matched,
                  const struct fingerprint *present)
{
  bool keeps_positions = matched->alignment.change == CHANGE_NONE;
  const uintptr_t key[] = { (uintptr_t)matched->instance->fingerprint,
                            (uintptr_t)present, keeps_positions };
  void **slot = map_slot (&verifier->by_versions, key, sizeof key);
  if (!*slot)
    {
      *slot = XCNEWVEC (bool, arrlenu (present->clauses));
      SCOPED (fingerprint) recorded;
      if (fingerprint_decode (&recorded, matched->instance->fingerprint))
        find_changed_clauses (*slot, verifier->index, &recorded, present,
                              keeps_positions);
    }
  return *slot;
}

static struct revision
revise_frame (struct verifier *verifier, struct match *match, uint32_t frame)
{
  struct frame_match *matched = &match->frames[frame];
  const struct instance *instance = matched->instance;
  if (!instance || matched->is_twin)
    return (struct revision){ 0 };
  const struct present_function *present
      = instance->fingerprint ? read_function (
            verifier, &match->body->frames[frame].function->id)
                              : NULL;
  if (!present)
    return (struct revision){ 0 };
  struct revision revision = { &present->fingerprint, NULL };
  if (!match->catalog->no_recovery
      && strcmp (present->encoded, instance->fingerprint) != 0)
    {
      size_t size = arrlenu (present->fingerprint.clauses) * sizeof (bool);
      revision.changed = xmemdup (
          compare_versions (verifier, matched, revision.fingerprint), size,
          size);
      verifier->saw_edit = matched->is_edited = true;
    }
  return revision;
}

/* Return the clause of REVISION, which is of FRAME, at AT; or -1.  */
static ptrdiff_t
clause_at (const struct revision *revision, const struct body_frame *frame,
           struct position at)
{
  return fingerprint_clause_at (revision->fingerprint,
                                (int64_t)frame->function->id.line + at.line,
                                at.column);
}

static bool
changes_result (const struct revision *revision)
{
  const struct clause *clauses = revision->fingerprint->clauses;
  for (size_t i = 0; i < arrlenu (clauses); i++)
    if (revision->changed[i] && clauses[i].kind == CLAUSE_RETURN)
      return true;
  return false;
}

/* A clause has changed if a function that is inlined in it returns something
   else.  */
static void
follow_results (struct revision *revisions, const struct body *body)
{
  for (size_t i = body->n_frames; i-- > 1;)
    {
      const struct body_frame *frame = &body->frames[i];
      struct revision *caller = &revisions[frame->parent];
      if (!revisions[i].changed || !caller->fingerprint
          || !changes_result (&revisions[i]))
        continue;
      ptrdiff_t call
          = clause_at (caller, &body->frames[frame->parent], frame->call);
      if (call < 0)
        continue;
      if (!caller->changed)
        caller->changed
            = XCNEWVEC (bool, arrlenu (caller->fingerprint->clauses));
      caller->changed[call] = true;
      spread_change (caller->changed, caller->fingerprint, call);
    }
}

/* Return for each block of BODY the statement that chooses its successor, or
   null.  The caller frees the result.  */
static const struct body_statement **
find_tests (const struct body *body)
{
  const struct body_statement **tests
      = XCNEWVEC (const struct body_statement *, body->n_blocks);
  AUTO_FREE bool *branches = XCNEWVEC (bool, body->n_blocks);
  for (size_t i = 1; i < body->n_edges; i++)
    branches[body->edges[i].src]
        = body->edges[i].src == body->edges[i - 1].src;
  for (size_t i = 0; i < body->n_statements; i++)
    {
      const struct body_statement *statement = &body->statements[i];
      enum statement_kind kind = statement->kind;
      /* A call branches only by throwing.  */
      bool is_call = kind == STATEMENT_CALL || kind == STATEMENT_INDIRECT_CALL;
      if (kind != STATEMENT_EDGE && kind != STATEMENT_PROBE
          && branches[statement->place])
        tests[statement->place] = is_call ? NULL : statement;
    }
  return tests;
}

/* Return the changed clause that holds TEST, or -1.  TEST may be null.  */
static ptrdiff_t
changed_clause_of (const struct body_statement *test, const struct body *body,
                   const struct revision *revisions)
{
  const struct revision *revision = test ? &revisions[test->frame] : NULL;
  if (!revision || !revision->changed)
    return -1;
  ptrdiff_t clause
      = clause_at (revision, &body->frames[test->frame], test->at);
  return clause >= 0 && revision->changed[clause] ? clause : -1;
}

static void
note_change (struct match *match, uint32_t frame)
{
  if (!match->changed_tests)
    match->changed_tests = XCNEWVEC (bool, match->body->n_blocks);
  match->frames[frame].has_changed_test = true;
}

/* A changed condition that is not among TESTS has become constant.  Its arm
   may never have run before, so the conditions in that have changed too.  */
static void
follow_constant_conditions (struct match *match, struct revision *revisions,
                            const struct body_statement **tests)
{
  SCOPED (map) tested = { 0 };
  for (size_t i = 0; i < match->body->n_blocks; i++)
    {
      ptrdiff_t clause = changed_clause_of (tests[i], match->body, revisions);
      if (clause >= 0)
        *map_slot_pointer (&tested,
                           &revisions[tests[i]->frame].changed[clause])
            = match;
    }
  for (uint32_t frame = 0; frame < match->body->n_frames; frame++)
    {
      bool *changed = revisions[frame].changed;
      const struct fingerprint *fingerprint = revisions[frame].fingerprint;
      for (size_t i = changed ? arrlenu (fingerprint->clauses) : 0; i-- > 0;)
        if (changed[i] && fingerprint->clauses[i].kind == CLAUSE_CONDITION
            && !map_find_pointer (&tested, &changed[i]))
          {
            note_change (match, frame);
            memset (changed + i, true,
                    fingerprint_end_of_arms (fingerprint, i) - i);
          }
    }
}

static void
mark_changed_tests (struct match *match, struct revision *revisions)
{
  const struct body *body = match->body;
  AUTO_FREE const struct body_statement **tests = find_tests (body);
  follow_constant_conditions (match, revisions, tests);
  for (size_t i = 0; i < body->n_blocks; i++)
    if (changed_clause_of (tests[i], body, revisions) >= 0)
      {
        note_change (match, tests[i]->frame);
        match->changed_tests[i] = true;
      }
}

/* Whether a frame of MATCH with samples and branches could not be read.  */
static bool
is_unverified (const struct match *match, const struct revision *revisions)
{
  for (size_t i = 0; i < match->body->n_frames; i++)
    {
      const struct frame_match *frame = &match->frames[i];
      if ((i == 0 || frame->branches) && !revisions[i].fingerprint
          && frame->instance && !frame->is_twin
          && catalog_record_of (match->catalog, frame->instance)->weight > 0)
        return true;
    }
  return false;
}

static void
verify_match (struct verifier *verifier, struct match *match)
{
  const struct body *body = match->body;
  AUTO_FREE struct revision *revisions
      = XNEWVEC (struct revision, body->n_frames);
  for (uint32_t i = 0; i < body->n_frames; i++)
    revisions[i] = revise_frame (verifier, match, i);
  match->is_unverified = is_unverified (match, revisions);
  follow_results (revisions, body);
  if (verifier->saw_edit)
    mark_changed_tests (match, revisions);
  for (uint32_t i = 0; i < body->n_frames; i++)
    free (revisions[i].changed);
}

void
verify_matches (struct catalog *catalog, struct function_counts *functions,
                size_t n)
{
  SCOPED (verifier) verifier = { .index = &catalog->sources };
  for (size_t i = 0; i < n; i++)
    ARRAY_FOR_EACH (match, functions[i].matches)
      verify_match (&verifier, match);
}
