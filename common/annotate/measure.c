/* Pair the statements of a body with the counts of a matched profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/measure.h"

#include "common/annotate/merged-blocks.h"
#include "common/annotate/removed-loops.h"
#include "common/flow/repeats.h"
#include "common/util/base.h"

/* The kinds of count that a statement can lay claim to.  */
enum claim_kind
{
  CLAIM_CODE,
  CLAIM_MARKER,
  CLAIM_TEST,
  CLAIM_FIRST_TEST, /* Of a chain at one position.  */
  CLAIM_CALL,
  CLAIM_ENTRY,
  CLAIM_PROBE
};

/* Calls, markers and jumps stay on the paths where the source put them.  Other
   instructions are hoisted, sunk and merged.  */
static const struct trust trusts[] = {
  [CLAIM_CODE] = { 1, 0.3 },     [CLAIM_MARKER] = { 3, 3 },
  [CLAIM_TEST] = { 4, 4 },       [CLAIM_CALL] = { 6, 6 },
  [CLAIM_ENTRY] = { 3, 1.5 },    [CLAIM_PROBE] = { 3, 3 },
  [CLAIM_FIRST_TEST] = { 4, 4 },
};

struct claim
{
  enum claim_kind kind;
  uint32_t frame; /* A leader.  */
  struct position at;
  const struct declaration *callee;
  const char *stand_in;
  struct member member;
};

struct survey
{
  const struct match *match;
  const struct dominance *dominance;
  struct measurements *result;
  struct claim *claims;
  uint32_t *entry_blocks; /* For each frame.  */
  bool *lost_tests; /* For each block: it ends in a test that left no jump.  */
};

static void
add_claim (struct survey *survey, enum claim_kind kind, uint32_t frame,
           struct position at, const struct declaration *callee,
           struct member member)
{
  const struct match *match = survey->match;
  struct claim claim
      = { kind,
          match->frames[frame].leader,
          at,
          callee,
          callee ? match_stand_in (match, frame, at, callee) : NULL,
          member };
  const struct instance *instance = match->frames[frame].instance;
  bool applies = instance != NULL;
  if (applies && kind == CLAIM_PROBE)
    applies = instance->checksum == match->body->frames[frame].checksum;
  else if (applies && kind != CLAIM_ENTRY)
    applies = match_position (match, frame, &claim.at);
  if (applies)
    arrput (survey->claims, claim);
}

/* IS_REPEAT means that STATEMENT is a test that follows another of its
   position.  */
static void
claim_statement (struct survey *survey, const struct body_statement *statement,
                 bool is_repeat)
{
  uint32_t frame = statement->frame;
  struct position at = statement->at;
  struct member member
      = { statement->kind == STATEMENT_EDGE, statement->place, 1 };
  switch (statement->kind)
    {
    case STATEMENT_ENTRY:
      return;
    case STATEMENT_PROBE:
      add_claim (survey, CLAIM_PROBE, frame, at, NULL, member);
      return;
    case STATEMENT_MARKER:
      add_claim (survey, CLAIM_MARKER, frame, at, NULL, member);
      if (survey->match->frames[frame].has_columns)
        return;
      break;
    case STATEMENT_TEST:
      add_claim (survey, CLAIM_TEST, frame, at, NULL, member);
      if (!is_repeat)
        add_claim (survey, CLAIM_FIRST_TEST, frame, at, NULL, member);
      break;
    case STATEMENT_CALL:
      add_claim (survey, CLAIM_CALL, frame, at, statement->callee, member);
      break;

    default:
      break;
    }
  add_claim (survey, CLAIM_CODE, frame, at, NULL, member);
}

static bool
can_repeat (const struct body_statement *statement)
{
  return statement->kind == STATEMENT_TEST
         || statement->kind == STATEMENT_MARKER;
}

static void
claim_statements (struct survey *survey)
{
  const struct body *body = survey->match->body;
  const struct body_statement *end = body->statements + body->n_statements;
  AUTO_ARRAY uint32_t *parents = NULL;
  for (size_t i = 0; i < body->n_frames; i++)
    arrput (parents, body->frames[i].parent);
  AUTO_ARRAY struct occurrence *occurrences = NULL;
  for (const struct body_statement *item = body->statements; item != end;
       item++)
    if (can_repeat (item))
      arrput (occurrences,
              ((struct occurrence){ .kind = item->kind == STATEMENT_TEST
                                                ? POINT_TEST
                                                : POINT_STATEMENT,
                                    .block = item->place,
                                    .scope = item->frame,
                                    .at = item->at }));
  find_repeats (occurrences, survey->dominance, parents);

  size_t next = 0;
  for (const struct body_statement *item = body->statements; item != end;
       item++)
    claim_statement (survey, item,
                     can_repeat (item) && occurrences[next++].is_repeat);
}

static void
claim_entry (struct survey *survey, uint32_t index)
{
  const struct body_frame *frame = &survey->match->body->frames[index];
  const struct frame_match *matched = &survey->match->frames[index];
  struct member member = { false, survey->entry_blocks[index], 1 };
  if (index != 0 && member.index == 0)
    return;
  if (matched->instance && (index == 0 || matched->base != index))
    add_claim (survey, CLAIM_ENTRY, index, (struct position){ 0 }, NULL,
               member);
  else
    {
      add_claim (survey, CLAIM_CALL, frame->parent, frame->call,
                 frame->function, member);
      add_claim (survey, CLAIM_CODE, frame->parent, frame->call, NULL, member);
    }
}

/* Order claims by the count that they lay claim to, discriminators aside.  */
static int
compare_subjects (const struct claim *a, const struct claim *b)
{
  if (a->frame != b->frame)
    return COMPARE (a->frame, b->frame);
  if (a->at.line != b->at.line)
    return COMPARE (a->at.line, b->at.line);
  if (a->at.column != b->at.column)
    return COMPARE (a->at.column, b->at.column);
  if (a->kind == CLAIM_PROBE && b->kind == CLAIM_PROBE)
    return COMPARE (a->at.discriminator, b->at.discriminator);
  if (a->kind != b->kind || a->callee == b->callee)
    return COMPARE (a->kind, b->kind);
  return strcmp (a->callee->key, b->callee->key);
}

static int
compare_claims (const void *left, const void *right)
{
  const struct claim *a = left, *b = right;
  int order = compare_subjects (a, b);
  if (!order)
    order = COMPARE (a->at.discriminator, b->at.discriminator);
  if (!order)
    order = COMPARE (a->member.is_edge, b->member.is_edge);
  return order ? order : COMPARE (a->member.index, b->member.index);
}

/* A count of the profile at the line and column of some claims.  */
struct finding
{
  uint32_t discriminator;
  double count;
  bool taken;
};

static void
add_finding (struct finding **findings, uint32_t discriminator, double count)
{
  struct finding finding = { discriminator, count, false };
  arrput (*findings, finding);
}

static bool
claims_callee (struct catalog *catalog, const struct claim *claim,
               const struct identity *id)
{
  return id->name == claim->stand_in
         || catalog_is_callee (catalog, id, claim->callee);
}

static void
find_calls (struct finding **findings, const struct match *match,
            const struct claim *claim)
{
  struct catalog *catalog = match->catalog;
  const struct instance *caller = match->frames[claim->frame].instance;
  struct point_span points = points_at (caller, claim->at);
  for (const struct point *point = points.begin; point != points.end; point++)
    ARRAY_FOR_EACH (target, point->targets)
      if (claims_callee (catalog, claim,
                         &(struct identity){ .name = target->name }))
        add_finding (findings, point->at.discriminator,
                     catalog_executions (catalog, &target->counts));

  struct inlined_span calls = inlined_at (caller, claim->at);
  for (struct instance *const *call = calls.begin; call != calls.end; call++)
    if (claims_callee (catalog, claim, &(*call)->id))
      add_finding (findings, (*call)->call.discriminator,
                   instance_entries (catalog, *call));
}

/* Return the counts that CLAIM can mean, as an stb array.  */
static struct finding *
find_counts (const struct match *match, const struct claim *claim)
{
  static const unsigned point_kinds[] = {
    [CLAIM_CODE] = 1 << POINT_CODE,
    [CLAIM_MARKER] = 1 << POINT_STATEMENT | 1 << POINT_EXTRA_STATEMENT,
    [CLAIM_TEST] = 1 << POINT_TEST | 1 << POINT_EXTRA_TEST,
    [CLAIM_FIRST_TEST] = 1 << POINT_TEST,
  };
  const struct catalog *catalog = match->catalog;
  const struct instance *instance = match->frames[claim->frame].instance;
  struct finding *findings = NULL;
  if (claim->kind == CLAIM_ENTRY)
    add_finding (&findings, 0, instance_entries (catalog, instance));
  else if (claim->kind == CLAIM_PROBE)
    {
      const struct point *probe
          = instance_find_point (instance, claim->at, POINT_PROBE);
      if (probe)
        add_finding (&findings, 0,
                     catalog_executions (catalog, &probe->counts));
    }
  else if (claim->kind == CLAIM_CALL)
    find_calls (&findings, match, claim);
  else
    {
      struct point_span span = points_at (instance, claim->at);
      for (const struct point *point = span.begin; point != span.end; point++)
        if (point_kinds[claim->kind] & 1 << point->kind)
          add_finding (&findings, point->at.discriminator,
                       catalog_executions (catalog, &point->counts));
    }
  return findings;
}

/* Take the FINDINGS that are left and have DISCRIMINATOR, or any if that is 0.
   Return their count as a claim of KIND means it, or -1 if there are none.  */
static double
take_findings (struct finding *findings, uint32_t discriminator,
               enum claim_kind kind)
{
  double total = -1;
  ARRAY_FOR_EACH (finding, findings)
    if (!finding->taken
        && (discriminator == 0 || finding->discriminator == discriminator))
      {
        finding->taken = true;
        if (total >= 0 && kind != CLAIM_CODE)
          total += finding->count;
        else if (finding->count > total)
          total = finding->count;
      }
  return total;
}

/* Record that COUNT belongs to the N CLAIMS together.  */
static void
add_measurement (struct survey *survey, const struct claim *claims, size_t n,
                 double count)
{
  const struct match *match = survey->match;
  struct measurements *result = survey->result;
  struct measurement item = { .count = count,
                              .trust = trusts[claims->kind],
                              .is_peak = claims->kind == CLAIM_CODE,
                              .per_block = NO_BLOCK,
                              .guard = NO_BLOCK,
                              .first_member = arrlenu (result->members) };
  uint32_t base = match->frames[claims->frame].base;
  if (base)
    {
      item.per_block = survey->entry_blocks[base];
      item.count
          /= instance_entries (match->catalog, match->frames[base].instance);
    }
  for (size_t i = 0; i < n; i++)
    {
      const struct member *member = &claims[i].member;
      if (i == 0 || member->index != arrlast (result->members).index
          || member->is_edge != arrlast (result->members).is_edge)
        arrput (result->members, *member);
      else if (!item.is_peak)
        arrlast (result->members).times++;
    }
  item.n_members = arrlenu (result->members) - item.first_member;
  arrput (result->items, item);
}

/* Whether the N CLAIMS to the tests of one position can go by all its jumps.
   A switch becomes any number of them, and one comparison of wide or floating
   numbers becomes several; a lone test is better measured by the first.  */
static bool
tests_match_jumps (const struct survey *survey, const struct claim *claims,
                   size_t n)
{
  const struct dominance_node *blocks = survey->dominance->blocks;
  for (size_t i = 0; i < n; i++)
    if (arrlen (blocks[claims[i].member.index].successors) > 2)
      return false;
  return n > 1;
}

/* Measure the N CLAIMS, which have one subject.  Optimisers drop and merge
   discriminators, so only those that both sides have count; the other claims
   share the other counts.  */
static void
settle_claims (struct survey *survey, const struct claim *claims, size_t n)
{
  AUTO_ARRAY struct finding *findings = find_counts (survey->match, claims);
  if (!findings && claims->kind == CLAIM_TEST)
    for (size_t i = 0; i < n; i++)
      survey->lost_tests[claims[i].member.index]
          = survey->match->frames[claims->frame].has_columns;
  if (!findings
      || (claims->kind == CLAIM_TEST
          && !tests_match_jumps (survey, claims, n)))
    return;
  bool is_split = claims[0].at.discriminator != claims[n - 1].at.discriminator;
  AUTO_ARRAY struct claim *rest = NULL;
  for (size_t first = 0, end = 0; first < n; first = end)
    {
      uint32_t discriminator = claims[first].at.discriminator;
      while (end < n && claims[end].at.discriminator == discriminator)
        end++;
      double count
          = is_split && discriminator
                ? take_findings (findings, discriminator, claims->kind)
                : -1;
      if (count >= 0)
        add_measurement (survey, &claims[first], end - first, count);
      else
        for (size_t i = first; i < end; i++)
          arrput (rest, claims[i]);
    }
  double count = take_findings (findings, 0, claims->kind);
  if (rest && count >= 0)
    add_measurement (survey, rest, arrlenu (rest), count);
}

/* A test that became a conditional move runs the code of both its arms.  */
static void
find_guards (const struct survey *survey)
{
  const struct body *body = survey->match->body;
  AUTO_FREE uint32_t *n_preds = count_predecessors (body);
  AUTO_FREE uint32_t *pred = XCNEWVEC (uint32_t, body->n_blocks);
  for (size_t i = 0; i < body->n_edges; i++)
    pred[body->edges[i].dest] = body->edges[i].src;
  ARRAY_FOR_EACH (item, survey->result->items)
    {
      const struct member *member
          = &survey->result->members[item->first_member];
      if (!item->is_peak || item->n_members > 1)
        continue;
      uint32_t block
          = member->is_edge ? body->edges[member->index].src : member->index;
      if (member->is_edge && survey->lost_tests[block])
        item->guard = block;
      else if (n_preds[block] == 1 && survey->lost_tests[pred[block]])
        item->guard = pred[block];
    }
}

static void
find_dominance (struct dominance *dominance, const struct body *body)
{
  AUTO_ARRAY struct cfg_edge *arcs = NULL;
  for (size_t i = 0; i < body->n_edges; i++)
    arrput (arcs,
            ((struct cfg_edge){ body->edges[i].src, body->edges[i].dest }));
  dominance_init (dominance, body->n_blocks, 0, arcs);
}

void
measurements_init (struct measurements *measurements,
                   const struct match *match)
{
  const struct body *body = match->body;
  AUTO_FREE uint32_t *entry_blocks = find_entry_blocks (body);
  AUTO_FREE bool *lost_tests = XCNEWVEC (bool, body->n_blocks);
  SCOPED (dominance) dominance;
  find_dominance (&dominance, body);
  struct survey survey
      = { match, &dominance, measurements, NULL, entry_blocks, lost_tests };
  *measurements = (struct measurements){ 0 };

  for (uint32_t i = 0; i < body->n_frames; i++)
    claim_entry (&survey, i);
  claim_statements (&survey);

  AUTO_ARRAY struct claim *claims = survey.claims;
  ARRAY_SORT (claims, compare_claims);
  for (size_t first = 0, end = 0; first < arrlenu (claims); first = end)
    {
      while (end < arrlenu (claims)
             && compare_subjects (&claims[first], &claims[end]) == 0)
        end++;
      settle_claims (&survey, &claims[first], end - first);
    }

  share_with_merged_blocks (measurements, match);
  find_guards (&survey);
  bound_removed_loops (measurements, match, &dominance);
}

void
measurements_deinit (struct measurements *measurements)
{
  arrfree (measurements->items);
  arrfree (measurements->members);
}
