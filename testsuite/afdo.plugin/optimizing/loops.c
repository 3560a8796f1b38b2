/* GCC's loop passes see how often a loop goes round.  */
/* { dg-afdo-count -O2 } */
/* { dg-additional-options "-fdump-tree-cunroll-details -fdump-rtl-loop2_unroll-details" } */
#include <marks.h>

volatile int sink;

OPAQUE void
short_loop (int n)
{
  for (int i = 0; i < n; i++)
    sink = i;
}
/* { dg-final { scan-tree-dump-times {Peeled loop \d+, [23] times} 1 cunroll } } */

OPAQUE void
long_loop (int n)
{
  for (int i = 0; i < n; i++)
    sink = i;
}
/* { dg-final { scan-rtl-dump {Function long_loop.*loop unrolled \d+ times} loop2_unroll } } */

int
main (void)
{
  REPEAT (short_loop (2));
  REPEAT (long_loop (40));
}
