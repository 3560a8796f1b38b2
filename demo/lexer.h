/* Split a script into tokens.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef DEMO_LEXER_H
#define DEMO_LEXER_H

#include <stdbool.h>
#include <stdio.h>

#define TOKEN_SIZE 32

struct lexer
{
  FILE *stream;
  const char *path;
  int line;
  char token[TOKEN_SIZE]; /* Empty at the end of the script.  */
};

void lexer_advance (struct lexer *lexer);

/* Skip the current token if it is TEXT, and return whether it was.  */
bool lexer_accept (struct lexer *lexer, const char *text);

/* Likewise, but fail if it was not.  */
void lexer_expect (struct lexer *lexer, const char *text);

_Noreturn void lexer_fail (const struct lexer *lexer, const char *expected);

#endif
