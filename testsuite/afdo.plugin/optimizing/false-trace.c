/* Hot code stays hot when jump threading leads its flow through a block that
   has only the trace of a count.  Peeling has made guesses of the counts
   that follow, so they look like traces too.  */
/* { dg-afdo-profile false-trace.txt } */

void grow (void), one (void), many (void), work (int), failed (void);

static void
run (unsigned size, unsigned n, int m)
{
  if (size > 15)
    grow ();
  if (n == 1)
    one ();
  else if (n != 0)
    many ();
  for (int i = 0; i < m; i++)
    work (i);
  if (m == 77)
    failed (), failed ();
}

void (*hook) (unsigned, unsigned, int) = run;

void
outer (unsigned n, int m)
{
  hook (n, n, m);
}
/* { dg-final { scan-assembler-not {^outer\.cold:.*\mwork\M} } } */
/* { dg-final { scan-assembler {^outer\.cold:.*\mfailed\M} } } */
