/* Branches, entries and call targets from branch records reach GCC.  */
/* { dg-afdo-count -O2 } */
/* { dg-additional-options "-fdump-tree-optimized" } */
#include <marks.h>

OPAQUE void
branch (int i)
{
  if (i % 10)
    yes ();
  else
    no ();
}
/* { dg-final { calls branch yes 9000 no 1000 } } */
/* { dg-final { scan-tree-dump-near {void branch [^%]*% 10;[^%]*?\[([\d.]+)%\]} 90 1.5 optimized } } */

OPAQUE void
indirect (void (*function) (void))
{
  function ();
}
/* { dg-final { targets indirect yes 7500 no 2500 } } */
/* { dg-final { scan-tree-dump-near {== yes\)\s+goto <bb \d+>; \[([\d.]+)%\]} 75 3 optimized } } */

OPAQUE void
loop (int n)
{
  for (int i = 0; i < n; i++)
    step ();
}
/* { dg-final { calls loop step 45000 } } */

OPAQUE void
unused (void)
{
  step ();
}
/* { dg-final { scan-ipa-dump {^unused: unsampled$} afdo } } */

/* Its entry gets no sample, and the addresses are hoisted from its loop.  */
int
main (void)
{
  REPEAT (branch (i));
  REPEAT (loop (i % 10));
  for (int i = 0; i < 10000; i++) indirect (i % 4 ? yes : no);
}
/* { dg-final { calls main branch 10000 loop 10000 indirect 10000 } } */
/* { dg-final { entries branch 10000 indirect 10000 yes 16500 no 3500 } } */
