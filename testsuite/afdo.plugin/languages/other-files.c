/* Bodies whose lines are in other files.  */
/* { dg-afdo-count -O2 } */
#include <marks.h>

OPAQUE void
included (int i)
{
  if (i % 5 == 0)
    no ();
#include "parts/body.h"
}
/* { dg-final { calls included no 2000 yes 9000 step 1000 } } */

OPAQUE void
generated (int i)
{
#line 1 "grammar.y"
  if (i % 4)
    yes ();
#line 1 "lexer.l"
  if (i % 5 == 0)
    no ();
#line 3 "other-files.c"
  if (i % 3 == 0)
    step ();
}
/* { dg-final { calls generated yes 7500 no 2000 step 3333 } } */

int
main (void)
{
  REPEAT (included (i));
  REPEAT (generated (i));
}
