/* Timer samples find the hot side of a branch, against GCC's guess.  */
/* { dg-afdo-train seeded-timer } */
/* { dg-additional-options "-fdump-ipa-afdo" } */
#include <marks.h>

volatile unsigned value = 1;

/* Each side is long enough that few of its samples skid out of it.  */
#define WORK(n) (value = value / (i | n) + n)
#define MUCH_WORK(n) (WORK (n), WORK (n + 2), WORK (n + 4), WORK (n + 6))

OPAQUE void
branch (int i)
{
  if (__builtin_expect (i % 10 != 0, 0))
    {
      MUCH_WORK (1), MUCH_WORK (9), MUCH_WORK (17);
      yes ();
    }
  else
    {
      MUCH_WORK (3), MUCH_WORK (11), MUCH_WORK (19);
      no ();
    }
}

int
main (void)
{
  for (int round = 0; round < 10; round++)
    REPEAT (branch (i));
}
/* { dg-final { scan-ipa-dump-near {call of yes at line \d+: \d+, ([\d.]+) per} 0.9 0.1 afdo } } */
