/* The profiled binary has frames and jumps that the IR lacks.  */
/* { dg-afdo-count -O2 } */
/* { dg-additional-options "-fno-inline" } */
#include <marks.h>

/* At -O2 its head is inlined, and calls split.part.0.  */
void
split (int i)
{
  if (__builtin_expect (i % 4, 1))
    return;
  step (), step (), step (), step (), step (), step (), step (), step ();
  step (), step (), step (), step (), step (), step (), step (), step ();
  if (i % 5)
    yes ();
  else
    no ();
}
/* { dg-final { verify "it was split" { run -stdout {split\.part\.0} nm train/program } } } */
/* { dg-final { calls split yes 4000 no 1000 } } */

OPAQUE void
tail_callee (int i)
{
  split (i);
}

OPAQUE void
tail_caller (int i)
{
  if (i % 5)
    tail_callee (i);
  else
    split (i);
}
/* { dg-final { calls tail_caller tail_callee 8000 split 2000 } } */

int
main (void)
{
  REPEAT (tail_caller (i));
  REPEAT (split (i));
}
/* { dg-final { entries split 20000 tail_callee 8000 } } */
