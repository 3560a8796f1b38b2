/* Timer samples find the hot side of a branch, against GCC's guess.  */
/* { dg-afdo-train timer } */
/* { dg-additional-options "-fdump-ipa-afdo" } */
#include <marks.h>
#include <time.h>

volatile unsigned value = 1;

OPAQUE void
branch (int i)
{
  if (__builtin_expect (i % 10 != 0, 0))
    {
      value = value / (i | 1) + 7;
      yes ();
    }
  else
    {
      value = value / (i | 3) + 9;
      no ();
    }
}

int
main (void)
{
  while (clock () < CLOCKS_PER_SEC / 2)
    REPEAT (branch (i));
}
/* { dg-final { scan-ipa-dump-near {call of yes at line \d+: \d+, ([\d.]+) per} 0.85 0.2 afdo } } */
