/* Contexts that the compiler does not inline add up in the callee.  */
/* { dg-afdo-count "-O2" } */
/* { dg-afdo-record-options "--period=31 -g" } */
#include <marks.h>

OPAQUE void
turn (int left)
{
  if (left)
    yes ();
  else
    no ();
  step ();
}
/* { dg-final { entries turn 30000 } } */
/* { dg-final { calls turn yes 20000 no 10000 } } */

OPAQUE void
go_left (void)
{
  turn (1);
  step ();
}
/* { dg-final { scan-ipa-dump {profile of turn inlined in go_right} afdo } } */
/* { dg-final { calls go_left turn 20000 } } */

OPAQUE void
go_right (void)
{
  turn (0);
  step ();
}

int
main (void)
{
  REPEAT (go_left ());
  REPEAT (go_right ());
  REPEAT (go_left ());
}
