/* Cut the source of a function into clauses.  Profiles store the results, so
   they must not change between releases.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/source/fingerprint.h"

#include "common/util/base.h"

#define FORM_BITS 20

/* How far definitions are followed through the names in definitions.  */
#define DEFINITION_DEPTH 4

ptrdiff_t
fingerprint_find_name (const struct fingerprint *fingerprint, uint32_t key)
{
  return (intptr_t)map_find (&fingerprint->numbers, &key, sizeof key) - 1;
}

uint32_t
fingerprint_add_name (struct fingerprint *fingerprint, uint32_t key)
{
  uintptr_t *number
      = (uintptr_t *)map_slot (&fingerprint->numbers, &key, sizeof key);
  if (!*number)
    {
      arrput (fingerprint->names, ((struct fingerprint_name){ .key = key }));
      *number = arrlenu (fingerprint->names);
    }
  return *number - 1;
}

/* If the name TOKEN of a definition is a parameter or a variable of it, return
   one more than the place where it first occurs; else 0.  */
static uint32_t
local_number (const struct token *token, struct token_span definition,
              struct token_span parameters)
{
  if (!parameters.begin)
    return 0;
  const struct token *first = definition.begin;
  while (first->hash != token->hash)
    first++;
  bool is_declared = first + 1 < definition.end
                     && (first[-1].kind == TOKEN_NAME || first[-1].kind == '*')
                     && first[1].kind == '=';
  return first < parameters.end || is_declared ? first - definition.begin + 1
                                               : 0;
}

/* Add TOKENS to PHRASE.  If they have PARAMETERS, local names count by their
   place.  */
static void
extend_phrase (struct fingerprint *fingerprint, struct phrase *phrase,
               struct token_span tokens, struct token_span parameters)
{
  uint32_t form = phrase->form;
  for (const struct token *token = tokens.begin; token < tokens.end; token++)
    {
      bool is_name = token->kind == TOKEN_NAME;
      bool is_member
          = token > tokens.begin
            && (token[-1].kind == '.' || token[-1].kind == TOKEN_ARROW);
      uint32_t parameter = is_name && !is_member
                               ? local_number (token, tokens, parameters)
                               : 0;
      form = hash_combine (form, is_name ? parameter : token->hash);
      if (is_name && !parameter)
        arrput (phrase->names, fingerprint_add_name (
                                   fingerprint, name_key (token) | is_member));
    }
  phrase->form = form % ((1 << FORM_BITS) - 1) + 1;
}

/* Return the tokens of the function at LINE of TEXT, which has code.  */
static struct token_span
find_function (const struct source_text *text, uint32_t line)
{
  const struct token *begin = text->code + source_text_find (text, line, 0);
  const struct token *end = text->code + arrlen (text->code), *token = begin;
  for (bool is_done = false; token < end && (!is_done || token->line == line);)
    {
      const struct token *first = token;
      token = first->kind == '{' ? skip_brackets (first, end) : first + 1;
      /* A constructor may initialize its members with braces.  */
      bool is_initializer = first > begin && first[-1].kind == TOKEN_NAME
                            && token < end
                            && (token->kind == ',' || token->kind == '{');
      is_done = first->kind == ';' || (first->kind == '{' && !is_initializer);
    }
  return (struct token_span){ begin, token };
}

static bool
is_separator (const struct token *token)
{
  return token->kind == ';' || token->kind == '{' || token->kind == '}'
         || token->kind == TOKEN_ELSE;
}

static enum clause_kind
kind_of_clause (const struct token *first)
{
  switch (first->kind)
    {
    case TOKEN_CONDITION:
    case TOKEN_FOR:
    case TOKEN_SWITCH:
      return CLAUSE_CONDITION;
    case TOKEN_LABEL:
      return CLAUSE_LABEL;
    case TOKEN_RETURN:
      return CLAUSE_RETURN;
    default:
      return CLAUSE_PLAIN;
    }
}

static const struct token *
end_of_clause (const struct token *first, const struct token *end)
{
  enum clause_kind kind = kind_of_clause (first);
  const struct token *token = first + 1;
  for (; token < end && !is_separator (token)
         && kind_of_clause (token) == CLAUSE_PLAIN;
       token++)
    if (kind == CLAUSE_CONDITION && token->kind == '(')
      return skip_brackets (token, end);
    else if (kind == CLAUSE_LABEL && token->kind == ':')
      return token + 1;
  return token;
}

/* Mark the names that TOKENS seem to declare.  */
static void
find_locals (struct fingerprint *fingerprint, struct token_span tokens)
{
  bool in_declarator = true, has_type = false;
  for (const struct token *token = tokens.begin; token < tokens.end;
       token = skip_brackets (token, tokens.end))
    if (token->kind == TOKEN_NAME)
      {
        ptrdiff_t name = fingerprint_find_name (fingerprint, name_key (token));
        if (in_declarator && has_type && name >= 0)
          fingerprint->names[name].is_local = true;
        has_type |= in_declarator;
      }
    else if (token->kind == ',')
      in_declarator = true;
    else if (token->kind == ';')
      return;
    else if (token->kind != '*' && token->kind != '&' && token->kind != '<'
             && token->kind != '>' && token->kind != TOKEN_SCOPE)
      in_declarator = false;
}

/* Mark the names that CLAUSE, the latest, seems to declare.  */
static void
find_clause_locals (struct fingerprint *fingerprint,
                    const struct clause *clause)
{
  struct token_span tokens = clause->tokens;
  bool is_heading = clause == fingerprint->clauses;
  if (clause->kind == CLAUSE_PLAIN && !is_heading)
    find_locals (fingerprint, tokens);
  for (const struct token *token = tokens.begin; token < tokens.end; token++)
    if (token->kind == '('
        && (is_heading
            || (token == tokens.begin + 1 && tokens.begin->kind == TOKEN_FOR)))
      find_locals (
          fingerprint,
          (struct token_span){ token + 1, skip_brackets (token, tokens.end) });
}

/* A switch whose body has begun.  */
struct open_switch
{
  uint32_t clause;
  const struct token *end;
};

static void
add_clauses (struct fingerprint *fingerprint, struct token_span function)
{
  AUTO_ARRAY struct open_switch *switches = NULL;
  for (const struct token *token = function.begin; token < function.end;)
    {
      if (is_separator (token))
        {
          token++;
          continue;
        }
      while (arrlen (switches) && token >= arrlast (switches).end)
        arrsetlen (switches, arrlenu (switches) - 1);
      const struct token *end = end_of_clause (token, function.end);
      struct clause clause = { .kind = kind_of_clause (token),
                               .tokens = { token, end },
                               .owner = arrlenu (fingerprint->clauses) };
      if (token->kind == TOKEN_SWITCH)
        arrput (switches,
                ((struct open_switch){ clause.owner,
                                       skip_brackets (end, function.end) }));
      if (clause.kind == CLAUSE_LABEL && arrlen (switches))
        clause.owner = arrlast (switches).clause;
      extend_phrase (fingerprint, &clause.phrase, clause.tokens,
                     (struct token_span){ 0 });
      arrput (fingerprint->clauses, clause);
      find_clause_locals (fingerprint, &arrlast (fingerprint->clauses));
      token = end;
    }
}

static struct token_span
parameters_of (struct token_span definition)
{
  const struct token *open = definition.begin;
  if (open == definition.end || open->kind != '(')
    return (struct token_span){ 0 };
  const struct token *after = skip_brackets (open, definition.end);
  /* Those of a macro touch its name, and a function has a body.  */
  bool has_parameters
      = after < definition.end
        && (definition.end[-1].kind == '}'
            || open->column == open[-1].column + open[-1].length);
  return has_parameters ? (struct token_span){ open, after }
                        : (struct token_span){ 0 };
}

static void
add_definitions (struct fingerprint *fingerprint,
                 const struct source_index *index)
{
  size_t next = 0;
  for (int depth = 0; depth < DEFINITION_DEPTH; depth++)
    for (size_t end = arrlenu (fingerprint->names); next < end; next++)
      {
        const struct source_name *name
            = source_index_find (index, fingerprint->file,
                                 fingerprint->names[next].key & ~MEMBER_BIT);
        if (!name || fingerprint->names[next].is_local)
          continue;
        struct phrase phrase = { 0 };
        ARRAY_FOR_EACH (tokens, name->definitions)
          extend_phrase (fingerprint, &phrase, *tokens,
                         parameters_of (*tokens));
        fingerprint->names[next].definition = phrase;
      }
}

void
fingerprint_init (struct fingerprint *fingerprint,
                  const struct source_index *index,
                  const struct source_file *file, uint32_t line)
{
  *fingerprint = (struct fingerprint){ .file = file };
  if (file->text.is_fortran || !file->text.code)
    return;
  add_clauses (fingerprint, find_function (&file->text, line));
  add_definitions (fingerprint, index);
}

void
fingerprint_deinit (struct fingerprint *fingerprint)
{
  ARRAY_FOR_EACH (clause, fingerprint->clauses)
    arrfree (clause->phrase.names);
  arrfree (fingerprint->clauses);
  ARRAY_FOR_EACH (name, fingerprint->names)
    arrfree (name->definition.names);
  arrfree (fingerprint->names);
  map_deinit (&fingerprint->numbers);
}

/* Return what follows the statement that begins at TOKEN, or else END.  */
static const struct token *
skip_statement (const struct token *token, const struct token *end)
{
  while (token < end && token->kind != '{' && token->kind != ';')
    token = skip_brackets (token, end);
  return skip_brackets (token, end);
}

size_t
fingerprint_end_of_arms (const struct fingerprint *fingerprint,
                         size_t condition)
{
  const struct clause *clauses = fingerprint->clauses;
  const struct token *end = arrlast (clauses).tokens.end;
  const struct token *token
      = skip_statement (clauses[condition].tokens.end, end);
  while (token < end && token->kind == TOKEN_ELSE)
    token = skip_statement (token, end);
  return PARTITION_POINT (i, arrlenu (clauses),
                          clauses[i].tokens.begin < token);
}

ptrdiff_t
fingerprint_clause_at (const struct fingerprint *fingerprint, int64_t line,
                       uint32_t column)
{
  const struct clause *clauses = fingerprint->clauses;
  if (!clauses)
    return -1;
  const struct source_text *text = &fingerprint->file->text;
  const struct token *token
      = text->code + source_text_find (text, line, column);
  if (token > arrlast (clauses).tokens.end)
    return -1;
  size_t n = PARTITION_POINT (i, arrlenu (clauses),
                              clauses[i].tokens.begin <= token);
  return (ptrdiff_t)n - 1;
}
