/* A function that goes one way from one caller, and the other way from
   another, gets opposite counts in the two.  */
/* { dg-afdo-count "-O2 -DCALLEE=OPAQUE" } */
/* { dg-afdo-record-options "--period=31 -g" } */
/* { dg-additional-options "-DCALLEE=" } */
#include <marks.h>

CALLEE void
turn (int i, int period)
{
  for (int j = 0; j < i % 2; j++)
    step ();
  if (i % 10 < period)
    for (int j = 0; j < 1 + i % 3; j++)
      yes ();
  else
    for (int j = 0; j < 1 + i % 3; j++)
      no ();
  step ();
}

OPAQUE void
go_left (int i, int period)
{
  turn (i, period);
  step ();
}
/* { dg-final { scan-ipa-dump {go_left:2 @ turn: exact} afdo } } */
/* { dg-final { calls go_left yes 18000 no 2000 } } */

OPAQUE void
go_right (int i, int period)
{
  turn (i, period);
  step ();
}
/* { dg-final { calls go_right yes 2000 no 18000 } } */

/* Here it is the caller's caller that decides.  */
CALLEE void
inner (int i, int period)
{
  if (i % 10 < period)
    for (int j = 0; j < 1 + i % 3; j++)
      yes ();
  else
    for (int j = 0; j < 1 + i % 3; j++)
      no ();
  step ();
}

CALLEE void
middle (int i, int period)
{
  step ();
  step ();
  step ();
  inner (i, period);
  step ();
  step ();
}

OPAQUE void
far_left (int i, int period)
{
  middle (i, period);
  step ();
}
/* { dg-final { calls far_left yes 18000 no 2000 } } */

OPAQUE void
far_right (int i, int period)
{
  middle (i, period);
  step ();
}
/* { dg-final { calls far_right yes 2000 no 18000 } } */

int
main (void)
{
  REPEAT (go_left (i, 9));
  REPEAT (go_right (i, 1));
  REPEAT (far_left (i, 9));
  REPEAT (far_right (i, 1));
}
