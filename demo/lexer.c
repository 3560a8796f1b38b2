/* Split a script into tokens.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Return the next character that is neither space nor in a comment.  */
static int
skip_space (struct lexer *lexer)
{
  bool in_comment = false;
  int c;
  while ((c = getc (lexer->stream)) != EOF
         && (in_comment || c == '#' || isspace (c)))
    {
      lexer->line += c == '\n';
      in_comment = c != '\n' && (in_comment || c == '#');
    }
  return c;
}

static bool
in_word (int c)
{
  return isalnum (c) || c == '_' || c == '.';
}

static bool
continues_token (int first, int c)
{
  return in_word (first) ? in_word (c) : c == '=' && strchr ("=!", first);
}

void
lexer_advance (struct lexer *lexer)
{
  memset (lexer->token, 0, TOKEN_SIZE);
  int c = skip_space (lexer);
  for (int length = 0; c != EOF; c = getc (lexer->stream))
    {
      if (length > 0 && !continues_token (lexer->token[0], c))
        break;
      if (length == TOKEN_SIZE - 1)
        lexer_fail (lexer, "a shorter word");
      lexer->token[length++] = c;
    }
  ungetc (c, lexer->stream);
}

bool
lexer_accept (struct lexer *lexer, const char *text)
{
  if (strcmp (lexer->token, text) != 0)
    return false;
  lexer_advance (lexer);
  return true;
}

void
lexer_expect (struct lexer *lexer, const char *text)
{
  if (!lexer_accept (lexer, text))
    lexer_fail (lexer, text);
}

void
lexer_fail (const struct lexer *lexer, const char *expected)
{
  fprintf (stderr, "%s:%d: expected %s at '%s'\n", lexer->path, lexer->line,
           expected, lexer->token);
  exit (EXIT_FAILURE);
}
