/* Calls that are inlined now, and were not in the profiled binary, take their
   entries from the caller and their insides from the callee's profile.  */
/* { dg-afdo-count "-O2 -DCALLEE=OPAQUE" } */
/* { dg-additional-options "-DCALLEE=INLINE" } */
#include <marks.h>

CALLEE void
leaf (int i)
{
  if (i % 5)
    yes ();
  else
    no ();
  for (int j = 0; j < i % 7; j++)
    step ();
}

CALLEE void
middle (int i)
{
  if (i % 2)
    leaf (i);
}

OPAQUE void
one_frame (int i)
{
  if (i % 4 == 0)
    leaf (i);
}
/* { dg-final { scan-ipa-dump {one_frame:3 @ leaf: leaf skipped, callee's own} afdo } } */
/* { dg-final { calls one_frame yes 2000 no 500 step 7500 } } */

OPAQUE void
two_frames (int i)
{
  if (i % 3)
    middle (i);
}
/* { dg-final { scan-ipa-dump {two_frames:3 @ middle:3 @ leaf: leaf skipped} afdo } } */
/* { dg-final { calls two_frames yes 2667 no 667 step 10000 } } */

int
main (void)
{
  REPEAT (one_frame (i));
  REPEAT (two_frames (i));
}
