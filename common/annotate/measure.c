/* Pair the statements of a body with the counts of a matched profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/annotate/measurements.h"

#include "common/flow/repeats.h"
#include "common/util/base.h"
#include "common/util/params.h"

/* The kinds of count that a statement can ask for.  */
enum query_kind
{
  QUERY_CODE,
  QUERY_MARKER,
  QUERY_TEST,
  QUERY_FIRST_TEST, /* Of a chain at one position.  */
  QUERY_CALL,
  QUERY_LIBRARY_CALL, /* Its code, as it has no recorded target.  */
  QUERY_ENTRY,
  QUERY_PROBE
};

/* Whether KIND asks for the count of instructions, of which one position may
   have many.  */
static bool
is_code (enum query_kind kind)
{
  return kind == QUERY_CODE || kind == QUERY_LIBRARY_CALL;
}

/* Calls, markers and jumps stay on the paths where the source put them.  Other
   instructions are hoisted, sunk and merged.  */
static struct trust
trust_of (enum query_kind kind, uint32_t frame)
{
  switch (kind)
    {
    case QUERY_CODE:
      return (struct trust){ 1, params.code_trust_above };
    case QUERY_ENTRY:
      {
        /* Jump threading and merged tails miscount whole blocks, each with
           several points.  The function's one entry must outweigh those.  */
        double trust = frame ? params.marker_trust : params.entry_trust;
        return (struct trust){ trust, trust / 2 };
      }
    case QUERY_MARKER:
    case QUERY_PROBE:
      return (struct trust){ params.marker_trust, params.marker_trust };
    case QUERY_LIBRARY_CALL:
      return (struct trust){ params.call_trust, 0 };
    case QUERY_CALL:
      return (struct trust){ params.call_trust, params.call_trust };
    default:
      return (struct trust){ params.test_trust, params.test_trust };
    }
}

struct count_query
{
  enum query_kind kind;
  uint32_t frame; /* A leader.  */
  struct position at;
  const struct declaration *callee;
  const char *twin_name;
  struct member member;
};

struct measurer
{
  const struct match *match;
  const struct dominance *dominance;
  struct measurements *result;
  struct count_query *queries;
  uint32_t *entry_blocks; /* For each frame.  */
  bool *lost_tests; /* For each block: it ends in a test that left no jump.  */
};

static void
add_query (struct measurer *measurer, enum query_kind kind, uint32_t frame,
           struct position at, const struct declaration *callee,
           struct member member)
{
  const struct match *match = measurer->match;
  struct count_query query
      = { kind,
          match->frames[frame].leader,
          at,
          callee,
          callee ? match_twin_name (match, frame, at, callee) : NULL,
          member };
  const struct instance *instance = match->frames[frame].instance;
  bool applies = instance != NULL;
  if (applies && kind == QUERY_PROBE)
    applies = instance->checksum == match->body->frames[frame].checksum;
  else if (applies && kind != QUERY_ENTRY)
    applies = match_position (match, frame, &query.at);
  if (applies)
    arrput (measurer->queries, query);
}

/* IS_REPEAT means that STATEMENT is a test that follows another of its
   position.  */
static void
query_statement (struct measurer *measurer,
                 const struct body_statement *statement, bool is_repeat)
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
      add_query (measurer, QUERY_PROBE, frame, at, NULL, member);
      return;
    case STATEMENT_MARKER:
      add_query (measurer, QUERY_MARKER, frame, at, NULL, member);
      if (measurer->match->frames[frame].has_columns)
        return;
      break;
    case STATEMENT_TEST:
      add_query (measurer, QUERY_TEST, frame, at, NULL, member);
      if (!is_repeat)
        add_query (measurer, QUERY_FIRST_TEST, frame, at, NULL, member);
      break;
    case STATEMENT_CALL:
      add_query (measurer, QUERY_CALL, frame, at, statement->callee, member);
      add_query (measurer, QUERY_LIBRARY_CALL, frame, at, NULL, member);
      break;

    default:
      break;
    }
  add_query (measurer, QUERY_CODE, frame, at, NULL, member);
}

static bool
can_repeat (const struct body_statement *statement)
{
  return statement->kind == STATEMENT_TEST
         || statement->kind == STATEMENT_MARKER;
}

static void
query_statements (struct measurer *measurer)
{
  const struct body *body = measurer->match->body;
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
  find_repeats (occurrences, measurer->dominance, parents);

  size_t next = 0;
  for (const struct body_statement *item = body->statements; item != end;
       item++)
    query_statement (measurer, item,
                     can_repeat (item) && occurrences[next++].is_repeat);
}

static void
query_entry (struct measurer *measurer, uint32_t index)
{
  const struct body_frame *frame = &measurer->match->body->frames[index];
  const struct frame_match *matched = &measurer->match->frames[index];
  struct member member = { false, measurer->entry_blocks[index], 1 };
  if (index != 0 && member.index == 0)
    return;
  if (matched->instance && (index == 0 || matched->base != index))
    add_query (measurer, QUERY_ENTRY, index, (struct position){ 0 }, NULL,
               member);
  else
    {
      add_query (measurer, QUERY_CALL, frame->parent, frame->call,
                 frame->function, member);
      add_query (measurer, QUERY_CODE, frame->parent, frame->call, NULL,
                 member);
    }
}

/* Order queries by the count that they ask for, discriminators aside.  */
static int
compare_subjects (const struct count_query *a, const struct count_query *b)
{
  if (a->frame != b->frame)
    return COMPARE (a->frame, b->frame);
  if (a->at.line != b->at.line)
    return COMPARE (a->at.line, b->at.line);
  if (a->at.column != b->at.column)
    return COMPARE (a->at.column, b->at.column);
  if (a->kind == QUERY_PROBE && b->kind == QUERY_PROBE)
    return COMPARE (a->at.discriminator, b->at.discriminator);
  if (a->kind != b->kind || a->callee == b->callee)
    return COMPARE (a->kind, b->kind);
  return strcmp (a->callee->key, b->callee->key);
}

static int
compare_queries (const void *left, const void *right)
{
  const struct count_query *a = left, *b = right;
  int order = compare_subjects (a, b);
  if (!order)
    order = COMPARE (a->at.discriminator, b->at.discriminator);
  if (!order)
    order = COMPARE (a->member.is_edge, b->member.is_edge);
  return order ? order : COMPARE (a->member.index, b->member.index);
}

struct estimate
{
  double count, margin;
};

/* A count of the profile at the line and column of some queries.  */
struct found_count
{
  uint32_t discriminator;
  struct estimate estimate;
  bool taken;
};

static void
add_found (struct found_count **found, uint32_t discriminator,
           struct estimate estimate)
{
  struct found_count item = { discriminator, estimate, false };
  arrput (*found, item);
}

static struct estimate
estimate_of (const struct catalog *catalog, const struct counts *counts)
{
  return (struct estimate){ catalog_executions (catalog, counts),
                            catalog_margin (catalog, counts) };
}

static void
find_calls (struct found_count **found, const struct match *match,
            const struct count_query *query)
{
  AUTO_ARRAY struct recorded_call *calls = calls_at (
      match->catalog, match->frames[query->frame].instance, query->at);
  ARRAY_FOR_EACH (call, calls)
    if (call->callee.name == query->twin_name
        || catalog_is_callee (match->catalog, &call->callee, query->callee))
      add_found (found, call->discriminator,
                 (struct estimate){ call->count, call->margin });
}

/* A size shows that the code AT a call of memcpy or its kin is that call.  */
static bool
has_size (const struct instance *instance, struct position at)
{
  ARRAY_FOR_EACH (item, instance->values)
    if (item->kind == VALUE_SIZE && item->at.line == at.line
        && item->at.column == at.column)
      return true;
  return false;
}

/* Return the counts that QUERY can mean, as an stb array.  */
static struct found_count *
find_counts (const struct match *match, const struct count_query *query)
{
  static const unsigned point_kinds[] = {
    [QUERY_CODE] = 1 << POINT_CODE,
    [QUERY_LIBRARY_CALL] = 1 << POINT_CODE,
    [QUERY_MARKER] = 1 << POINT_STATEMENT | 1 << POINT_EXTRA_STATEMENT,
    [QUERY_TEST] = 1 << POINT_TEST | 1 << POINT_EXTRA_TEST,
    [QUERY_FIRST_TEST] = 1 << POINT_TEST,
  };
  const struct catalog *catalog = match->catalog;
  const struct instance *instance = match->frames[query->frame].instance;
  struct found_count *found = NULL;
  if (query->kind == QUERY_ENTRY)
    add_found (
        &found, 0,
        (struct estimate){ instance_entries (catalog, instance),
                           catalog_margin (catalog, &instance->entry) });
  else if (query->kind == QUERY_PROBE)
    {
      const struct point *probe
          = instance_find_point (instance, query->at, POINT_PROBE);
      if (probe)
        add_found (&found, 0, estimate_of (catalog, &probe->counts));
    }
  else if (query->kind == QUERY_CALL)
    find_calls (&found, match, query);
  else if (query->kind != QUERY_LIBRARY_CALL || has_size (instance, query->at))
    {
      struct point_span span = points_at (instance, query->at);
      for (const struct point *point = span.begin; point != span.end; point++)
        if (point_kinds[query->kind] & 1 << point->kind)
          add_found (&found, point->at.discriminator,
                     estimate_of (catalog, &point->counts));
    }
  return found;
}

/* Take what is left of FOUND and has DISCRIMINATOR, or any if that is 0.
   Return its count as a query of KIND means it: -1 if there is none.  */
static struct estimate
take_found (struct found_count *found, uint32_t discriminator,
            enum query_kind kind)
{
  struct estimate total = { -1, 0 };
  ARRAY_FOR_EACH (item, found)
    if (!item->taken
        && (discriminator == 0 || item->discriminator == discriminator))
      {
        item->taken = true;
        if (total.count >= 0 && !is_code (kind))
          {
            total.count += item->estimate.count;
            total.margin += item->estimate.margin;
          }
        else if (item->estimate.count > total.count)
          total = item->estimate;
      }
  return total;
}

void
relate_to_base (struct measurement *item, const struct match *match,
                uint32_t frame, const uint32_t *entry_blocks)
{
  uint32_t base = match->frames[frame].base;
  item->per_block = base ? entry_blocks[base] : NO_BLOCK;
  if (base)
    item->count
        /= instance_entries (match->catalog, match->frames[base].instance);
}

/* Record that ESTIMATE belongs to the N QUERIES together.  */
static void
add_measurement (struct measurer *measurer, const struct count_query *queries,
                 size_t n, struct estimate estimate)
{
  struct measurements *result = measurer->result;
  struct measurement item
      = { .count = estimate.count,
          .margin = estimate.margin,
          .trust = trust_of (queries->kind, queries->frame),
          .is_peak = is_code (queries->kind),
          .guard = NO_BLOCK,
          .first_member = arrlenu (result->members) };
  relate_to_base (&item, measurer->match, queries->frame,
                  measurer->entry_blocks);
  for (size_t i = 0; i < n; i++)
    {
      const struct member *member = &queries[i].member;
      if (i == 0 || member->index != arrlast (result->members).index
          || member->is_edge != arrlast (result->members).is_edge)
        arrput (result->members, *member);
      else if (!item.is_peak)
        arrlast (result->members).times++;
    }
  item.n_members = arrlenu (result->members) - item.first_member;
  arrput (result->items, item);
}

/* Whether the N QUERIES of the tests of one position can go by all its jumps.
   A switch becomes any number of them, and one comparison of wide or floating
   numbers becomes several; a lone test is better measured by the first.  */
static bool
tests_match_jumps (const struct measurer *measurer,
                   const struct count_query *queries, size_t n)
{
  const struct dominance_node *blocks = measurer->dominance->blocks;
  for (size_t i = 0; i < n; i++)
    if (arrlen (blocks[queries[i].member.index].successors) > 2)
      return false;
  return n > 1;
}

/* Measure the N QUERIES, which have one subject.  Optimisers drop and merge
   discriminators, so only those that both sides have count; the other queries
   share the other counts.  */
static void
answer_queries (struct measurer *measurer, const struct count_query *queries,
                size_t n)
{
  AUTO_ARRAY struct found_count *found
      = find_counts (measurer->match, queries);
  if (!found && queries->kind == QUERY_TEST)
    for (size_t i = 0; i < n; i++)
      measurer->lost_tests[queries[i].member.index]
          = measurer->match->frames[queries->frame].has_columns;
  if (!found
      || (queries->kind == QUERY_TEST
          && !tests_match_jumps (measurer, queries, n)))
    return;
  bool is_split
      = queries[0].at.discriminator != queries[n - 1].at.discriminator;
  AUTO_ARRAY struct count_query *rest = NULL;
  for (size_t first = 0, end = 0; first < n; first = end)
    {
      uint32_t discriminator = queries[first].at.discriminator;
      while (end < n && queries[end].at.discriminator == discriminator)
        end++;
      struct estimate own
          = is_split && discriminator
                ? take_found (found, discriminator, queries->kind)
                : (struct estimate){ -1, 0 };
      if (own.count >= 0)
        add_measurement (measurer, &queries[first], end - first, own);
      else
        for (size_t i = first; i < end; i++)
          arrput (rest, queries[i]);
    }
  struct estimate shared = take_found (found, 0, queries->kind);
  if (rest && shared.count >= 0)
    add_measurement (measurer, rest, arrlenu (rest), shared);
}

/* A test that became a conditional move runs the code of both its arms.  */
static void
find_guards (const struct measurer *measurer)
{
  const struct body *body = measurer->match->body;
  ARRAY_FOR_EACH (item, measurer->result->items)
    {
      const struct member *member
          = &measurer->result->members[item->first_member];
      if (!item->is_peak || item->n_members > 1)
        continue;
      uint32_t block = member_block (body, member);
      const uint32_t *preds = measurer->dominance->blocks[block].predecessors;
      if (member->is_edge && measurer->lost_tests[block])
        item->guard = block;
      else if (arrlen (preds) == 1 && measurer->lost_tests[preds[0]])
        item->guard = preds[0];
    }
}

void
measurements_init (struct measurements *measurements,
                   const struct match *match)
{
  const struct body *body = match->body;
  AUTO_FREE uint32_t *entry_blocks = find_entry_blocks (body);
  AUTO_FREE bool *lost_tests = XCNEWVEC (bool, body->n_blocks);
  SCOPED (dominance) dominance;
  body_dominance_init (&dominance, body);
  struct measurer measurer
      = { match, &dominance, measurements, NULL, entry_blocks, lost_tests };
  *measurements = (struct measurements){ 0 };

  for (uint32_t i = 0; i < body->n_frames; i++)
    query_entry (&measurer, i);
  query_statements (&measurer);

  AUTO_ARRAY struct count_query *queries = measurer.queries;
  ARRAY_SORT (queries, compare_queries);
  for (size_t first = 0, end = 0; first < arrlenu (queries); first = end)
    {
      while (end < arrlenu (queries)
             && compare_subjects (&queries[first], &queries[end]) == 0)
        end++;
      answer_queries (&measurer, &queries[first], end - first);
    }

  share_with_merged_blocks (measurements, match);
  find_guards (&measurer);
  bound_removed_loops (measurements, match, &dominance);
  measure_outcomes (measurements, match, &dominance, entry_blocks);
  close_dead_arms (measurements, match, &dominance, lost_tests);
  close_dead_ends (measurements, body, &dominance);
}

void
measurements_deinit (struct measurements *measurements)
{
  arrfree (measurements->items);
  arrfree (measurements->members);
}

void
ask_for_count (struct measurements *wanted, struct member member, double count,
               struct trust trust)
{
  struct measurement item = { .count = count,
                              .trust = trust,
                              .per_block = NO_BLOCK,
                              .guard = NO_BLOCK,
                              .first_member = arrlenu (wanted->members),
                              .n_members = 1 };
  arrput (wanted->items, item);
  arrput (wanted->members, member);
}
