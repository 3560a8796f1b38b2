/* Partial inlining and function order.  */
/* { dg-afdo-count "-O2 -fno-inline" } */
#include <marks.h>

#define MANY_STEPS step (), step (), step (), step (), step (), step ()

void
has_hot_head (int i)
{
  if (i % 100)
    return;
  MANY_STEPS, MANY_STEPS, MANY_STEPS, MANY_STEPS, MANY_STEPS, MANY_STEPS;
  MANY_STEPS, MANY_STEPS, MANY_STEPS, MANY_STEPS, MANY_STEPS, MANY_STEPS;
}
/* { dg-final { scan-assembler {^has_hot_head\.part\.0:} } } */

OPAQUE void runs_last (int i) { has_hot_head (i + 1); }
OPAQUE void runs_first (int i) { has_hot_head (i); }
OPAQUE void runs_second (int i) { has_hot_head (i + 2); }
/* { dg-final { scan-assembler {^runs_first:.*^runs_second:.*^runs_last:} } } */

int
main (void)
{
  REPEAT (runs_first (i));
  REPEAT (runs_second (i));
  REPEAT (runs_last (i));
}
