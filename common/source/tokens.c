/* Cut C and C++ into tokens, without preprocessing.  Profiles store hashes of
   these, so the results must not change between releases.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/source/tokens.h"

#include "common/util/base.h"

#include <libiberty/safe-ctype.h>
#include <sys/stat.h>

#define MAX_SOURCE_SIZE (64 << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_RAW_DELIMITER 16
#define DIGEST_BASE 0x01000193

struct lexer
{
  struct source_text *text;
  const char *next, *end, *line_start;
  uint32_t line_hash;
  bool line_has_token;
  /* The index of the # of the directive being read, or -1.  */
  ptrdiff_t directive;
};

uint32_t
token_hash (const char *start, size_t length)
{
  uint32_t hash = 0;
  for (const char *c = start; c < start + length; c++)
    if (*c != '\r')
      hash = hash_combine (hash, (unsigned char)*c);
  return hash;
}

const struct token *
skip_brackets (const struct token *token, const struct token *end)
{
  for (ptrdiff_t depth = 0; token < end; token++)
    {
      depth += token->kind == '(' || token->kind == '{' || token->kind == '[';
      depth -= token_closes (token);
      if (depth <= 0)
        return token + 1;
    }
  return end;
}

static bool
spells (const char *start, size_t length, const char *word)
{
  return *start == *word && strlen (word) == length
         && memcmp (start, word, length) == 0;
}

static bool
is_name_char (char c)
{
  return ISIDNUM (c) || c == '$' || c & 0x80;
}

static uint16_t
kind_of_word (const char *start, size_t length)
{
  static const struct
  {
    const char *word;
    uint16_t kind;
  } keywords[] = {
    { "if", TOKEN_CONDITION },  { "while", TOKEN_CONDITION },
    { "for", TOKEN_FOR },       { "switch", TOKEN_SWITCH },
    { "case", TOKEN_LABEL },    { "default", TOKEN_LABEL },
    { "else", TOKEN_ELSE },     { "do", TOKEN_ELSE },
    { "return", TOKEN_RETURN },
  };
  for (size_t i = 0; i < ARRAY_SIZE (keywords); i++)
    if (spells (start, length, keywords[i].word))
      return keywords[i].kind;
  return TOKEN_NAME;
}

static uint16_t
kind_of_punctuator (const char *c)
{
  if (c[0] == '-' && c[1] == '>')
    return TOKEN_ARROW;
  if (c[0] == ':' && c[1] == ':')
    return TOKEN_SCOPE;
  return c[1] == '=' && strchr ("=!<>+-*/%&|^", *c) ? TOKEN_OTHER : *c;
}

static void
end_line (struct lexer *lexer)
{
  uint32_t digest = arrlast (lexer->text->running_digests) * DIGEST_BASE
                    + lexer->line_hash;
  arrput (lexer->text->running_digests, digest);
  lexer->line_hash = 0;
}

/* Move on to END, counting the lines on the way.  */
static void
advance (struct lexer *lexer, const char *end)
{
  for (; lexer->next < end; lexer->next++)
    if (*lexer->next == '\n')
      {
        end_line (lexer);
        lexer->line_start = lexer->next + 1;
      }
}

/* Return what follows the first CLOSER from START on, or else the end.  */
static const char *
after (const struct lexer *lexer, const char *start, const char *closer)
{
  const char *found
      = memmem (start, lexer->end - start, closer, strlen (closer));
  return found ? found + strlen (closer) : lexer->end;
}

static const char *
end_of_literal (const char *start)
{
  const char *c = start + 1;
  while (*c && *c != *start && *c != '\n')
    c += *c == '\\' && c[1] ? 2 : 1;
  return c + (*c == *start);
}

static const char *
end_of_raw_string (const struct lexer *lexer, const char *quote)
{
  int length = (int)strcspn (quote + 1, "( \n");
  if (length > MAX_RAW_DELIMITER || quote[1 + length] != '(')
    return end_of_literal (quote);
  AUTO_FREE char *closer = xasprintf (")%.*s\"", length, quote + 1);
  return after (lexer, quote, closer);
}

/* Return the end of the next token, and set *KIND.  */
static const char *
end_of_token (const struct lexer *lexer, uint16_t *kind)
{
  const char *start = lexer->next, *c = start;
  *kind = TOKEN_OTHER;
  if (*c == '"' || *c == '\'')
    return end_of_literal (c);
  if (ISDIGIT (*c))
    {
      while (is_name_char (*c) || *c == '.' || (*c == '\'' && ISXDIGIT (c[1])))
        c++;
      return c;
    }
  while (is_name_char (*c))
    c++;
  if (c > start && c[-1] == 'R' && *c == '"')
    return end_of_raw_string (lexer, c);
  *kind = c > start ? kind_of_word (start, c - start) : kind_of_punctuator (c);
  return c > start ? c : c + (*kind < TOKEN_OTHER ? 1 : 2);
}

static void
note_include (struct source_text *text, const char *rest)
{
  rest += strspn (rest, " \t");
  if (*rest != '"' && *rest != '<')
    return;
  struct source_include include
      = { xstrndup (rest + 1, strcspn (rest + 1, "\">\n")), *rest == '"' };
  arrput (text->includes, include);
}

/* Add TOKEN, which is the next one, to the directive being read.  */
static void
extend_directive (struct lexer *lexer, struct token token)
{
  struct source_text *text = lexer->text;
  arrput (text->directives, token);
  uint32_t n = arrlenu (text->directives);
  if (n == lexer->directive + 2)
    {
      if (spells (lexer->next, token.length, "include"))
        note_include (text, lexer->next + token.length);
      else if (spells (lexer->next, token.length, "define"))
        arrput (text->macros, ((struct source_macro){ n, n }));
    }
  else if (text->macros && arrlast (text->macros).name == lexer->directive + 2)
    arrlast (text->macros).end = n;
}

static void
read_token (struct lexer *lexer)
{
  struct source_text *text = lexer->text;
  struct token token = { .line = arrlenu (text->running_digests),
                         .column = lexer->next - lexer->line_start + 1 };
  const char *end = end_of_token (lexer, &token.kind);
  token.length = end - lexer->next;
  token.hash = token_hash (lexer->next, token.length);
  lexer->line_hash = hash_combine (lexer->line_hash, token.hash);

  if (token.kind == '#' && !lexer->line_has_token)
    lexer->directive = arrlen (text->directives);
  lexer->line_has_token = true;
  if (lexer->directive >= 0)
    extend_directive (lexer, token);
  else
    arrput (text->code, token);
  advance (lexer, end);
}

static void
read_next (struct lexer *lexer)
{
  const char *c = lexer->next;
  if (*c == '\n')
    {
      lexer->line_has_token = false;
      lexer->directive = -1;
    }
  if (ISSPACE (*c) || !*c)
    advance (lexer, c + 1);
  else if (*c == '\\' && (c[1] == '\n' || c[1] == '\r'))
    advance (lexer, after (lexer, c, "\n"));
  else if (*c == '/' && c[1] == '*' && !lexer->text->is_fortran)
    advance (lexer, after (lexer, c + 2, "*/"));
  else if (lexer->text->is_fortran ? *c == '!' : *c == '/' && c[1] == '/')
    advance (lexer, strchrnul (c, '\n'));
  else
    read_token (lexer);
}

bool
source_is_regular (const char *path)
{
  struct stat status;
  return stat (path, &status) == 0 && S_ISREG (status.st_mode)
         && status.st_size <= MAX_SOURCE_SIZE;
}

bool
source_text_init (struct source_text *text, const char *path)
{
  *text = (struct source_text){ 0 };
  struct stat status;
  if (!source_is_regular (path) || stat (path, &status) != 0)
    return false;
  FILE *stream = fopen (path, "re");
  if (!stream)
    return false;
  AUTO_FREE char *bytes = xmalloc (status.st_size + 1);
  size_t size = fread (bytes, 1, status.st_size, stream);
  bytes[size] = '\0';
  fclose (stream);

  const char *extension = strrchr (lbasename (path), '.');
  text->is_fortran = extension && TOLOWER (extension[1]) == 'f';
  text->has_columns = !extension || strchr ("chit", TOLOWER (extension[1]));
  text->changed = status.st_ctim;
  arrput (text->running_digests, 0);
  const char *start = bytes;
  if (starts_with (start, BYTE_ORDER_MARK))
    start += strlen (BYTE_ORDER_MARK);
  struct lexer lexer = { text, start, bytes + size, start, .directive = -1 };
  while (lexer.next < lexer.end)
    read_next (&lexer);
  end_line (&lexer);
  return true;
}

void
source_text_deinit (struct source_text *text)
{
  arrfree (text->code);
  arrfree (text->directives);
  arrfree (text->macros);
  ARRAY_FOR_EACH (include, text->includes)
    free (include->name);
  arrfree (text->includes);
  arrfree (text->running_digests);
}

size_t
source_text_find (const struct source_text *text, int64_t line,
                  uint32_t column)
{
  const struct token *code = text->code;
  return PARTITION_POINT (i, arrlenu (code),
                          code[i].line != line
                              ? code[i].line < line
                              : code[i].column + code[i].length <= column);
}

uint64_t
source_text_digest (const struct source_text *text, int64_t first,
                    uint32_t n_lines)
{
  if (first < 1 || first + n_lines > arrlen (text->running_digests))
    return 0;
  uint32_t before = text->running_digests[first - 1];
  for (uint32_t power = DIGEST_BASE, n = n_lines; n; n /= 2, power *= power)
    if (n % 2)
      before *= power;
  uint32_t hash = text->running_digests[first - 1 + n_lines] - before;
  return (uint64_t)n_lines << 32 | hash;
}

bool
source_text_has_digest (const struct source_text *text,
                        const struct instance *instance, uint32_t first_line)
{
  return source_text_digest (text, first_line, digest_lines (instance->digest))
         == instance->digest;
}

bool
source_text_fits (const struct source_text *text,
                  const struct instance *instance, uint32_t first_line)
{
  ARRAY_FOR_EACH (point, instance->points)
    {
      uint32_t column = text->has_columns ? point->at.column : 0;
      if ((point->kind != POINT_STATEMENT && point->kind != POINT_TEST)
          || point->at.line < 0 || point->at.line >= POSITION_BAND / 2)
        continue;
      int64_t line = (int64_t)first_line + point->at.line;
      size_t index = source_text_find (text, line, column);
      if (index == arrlenu (text->code) || text->code[index].line != line
          || (column && text->code[index].column != column))
        return false;
    }
  return true;
}
