/* What is costly if wrong is done only on sure counts.  Each pair of functions
   has the same counts, but for their margins.  */
/* { dg-afdo-profile margins.txt } */
/* { dg-options "-O2 -fdump-ipa-afdo-details -fdump-rtl-loop2_unroll-details" } */

void surely_cold (void), maybe_hot (void), after (void);
volatile int sink;

void
sure_zero (int n)
{
  if (n)
    surely_cold ();
  after ();
}

void
unsure_zero (int n)
{
  if (n)
    maybe_hot ();
  after ();
}
/* { dg-final { scan-assembler {^sure_zero\.cold:} } } */
/* { dg-final { scan-assembler-not {^unsure_zero\.cold:} } } */
/* { dg-final { scan-ipa-dump {estimated 0, at most 50000000,} afdo } } */

void
sure_trips (int n)
{
  for (int i = 0; i < n; i++)
    sink = i;
}

void
unsure_trips (int n)
{
  for (int i = 0; i < n; i++)
    sink = -i;
}
/* { dg-final { scan-rtl-dump-times {loop unrolled \d+ times} 1 loop2_unroll } } */
/* { dg-final { scan-ipa-dump-times {loop not unrolled: its trips are unsure} 1 afdo } } */

void likely (void), doubtful (void);
void (*targets[]) (void) = { likely, doubtful };

void
sure_target (int i)
{
  targets[i] ();
}

void
unsure_target (int i)
{
  targets[i + 1] ();
}
/* { dg-final { scan-ipa-dump {target likely [^\n]* 80.0%, guessed} afdo } } */
/* { dg-final { scan-ipa-dump {: promoted to likely} afdo } } */
/* { dg-final { scan-ipa-dump {not promoted to doubtful: it is a guess} afdo } } */
