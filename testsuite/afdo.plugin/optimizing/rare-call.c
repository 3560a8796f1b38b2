/* A hot loop stays hot when it is inlined at a call that got no sample.  */
/* { dg-afdo-profile rare-call.txt } */
/* { dg-additional-options "-fno-early-inlining" } */

volatile int sink;

static void
run (int n)
{
  for (int i = 0; i < n; i++)
    sink = sink / 7;
}

void
start (int n)
{
  if (n > 0)
    run (n);
  while (sink)
    sink--;
}
/* { dg-final { scan-assembler-not {^run:} } } */
/* Code for size divides, and code for speed multiplies.  */
/* { dg-final { scan-assembler-not {\t[is]div} } } */
