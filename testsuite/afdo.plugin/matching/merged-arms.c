/* Arms that the recorded binary had merged into one share its count.  */
/* { dg-afdo-count -O2 } */
#include <marks.h>

int cells[8];

OPAQUE void
arms (int kind, int *cell)
{
  switch (kind)
    {
    case 0:
      *cell = kind / 8;
      yes ();
      break;
    case 1:
      no ();
      break;
    case 2:
      step ();
      break;
    case 3:
      *cell = kind / 8;
      yes ();
      break;
    case 4:
      *cell += 4;
      break;
    }
  step ();
}
/* { dg-final { calls arms yes 4000 no 2000 } } */
/* { dg-final { scan-ipa-dump-times {call of yes at line \d+: \d+, 0\.[12]\d+ per} 2 afdo } } */

int
main (void)
{
  REPEAT (arms (i % 5, &cells[i % 8]));
}
