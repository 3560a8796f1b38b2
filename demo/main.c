/* An interpreter for a small language, as a program to make faster.  A script
   has variables, numbered cells written [N], "if", "while" and "print".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "bytecode.h"

#include <stdlib.h>

int
main (int argc, char **argv)
{
  if (argc != 2)
    {
      fprintf (stderr, "usage: %s SCRIPT\n", argv[0]);
      return EXIT_FAILURE;
    }
  struct lexer lexer = { fopen (argv[1], "r"), argv[1], .line = 1 };
  if (!lexer.stream)
    {
      perror (argv[1]);
      return EXIT_FAILURE;
    }
  static struct bytecode code;
  compile (&lexer, &code);
  fclose (lexer.stream);
  execute (&code);
  return EXIT_SUCCESS;
}
