/* Each copy of a function calls the callback of its own caller.  */
/* { dg-afdo-count "-O2 -DCALLEE=OPAQUE" } */
/* { dg-afdo-record-options "--period=31 -g" } */
/* { dg-additional-options "-DCALLEE=" } */
#include <marks.h>

CALLEE void
apply (void (*callback) (void), int n)
{
  step ();
  for (int i = 0; i < n; i++)
    callback ();
  step ();
  step ();
  step ();
}

OPAQUE void
agree (void (*callback) (void), int n)
{
  apply (callback, n);
  step ();
}
/* { dg-final { targets agree yes 40000 } } */

OPAQUE void
refuse (void (*callback) (void), int n)
{
  apply (callback, n);
  step ();
}
/* { dg-final { targets refuse no 40000 } } */

int
main (void)
{
  REPEAT (agree (yes, 4));
  REPEAT (refuse (no, 4));
}
