/* A hot loop is unrolled only where that gains enough for its size.  */
/* { dg-afdo-profile unrolling.txt } */
/* { dg-additional-options "-fdump-rtl-loop2_unroll-optimized" } */

volatile int sink;

void
busy (int n)
{
  for (int i = 0; i < n; i++)
    sink = i;
}

void
large (int n)
{
  for (int i = 0; i < n; i++)
    sink += i, sink += i, sink += i, sink += i, sink += i, sink += i;
}

void
branchy (int n, const int *values)
{
  for (int i = 0; i < n; i++)
    if (values[i] > 0)
      sink = i;
    else
      return;
}
/* { dg-final { scan-rtl-dump-not {unrolling.c:2\d:[^\n]*unrolled} loop2_unroll } } */
/* { dg-final { scan-rtl-dump {unrolling.c:1[01]:[^\n]*unrolled} loop2_unroll } } */
/* { dg-final { scan-rtl-dump-not {unrolling.c:1[78]:[^\n]*unrolled} loop2_unroll } } */
