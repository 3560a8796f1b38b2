/* Each target with a fifth of a hot call is promoted, inlinable or not.  */
/* { dg-afdo-count -O2 } */
/* { dg-additional-options "-fopt-info-ipa-optimized -fno-inline -fno-ipa-icf" } */
/* { dg-do run } */
#include <marks.h>

OPAQUE void other (void) {}

void (*table[]) (void) = { yes, yes, yes, no, no, no, step, step, step, other };

OPAQUE void
dispatch (int i)
{
  table[i % 10] (); /* { dg-message "afdo: promoted to yes: (26|27|28|29|30|31|32|33|34)" } */
  /* { dg-message "afdo: promoted to no" "" { target *-*-* } 14 } */
  /* { dg-message "afdo: promoted to step" "" { target *-*-* } 14 } */
}
/* { dg-final { scan-ipa-dump-not {promoted to other} afdo } } */

int
main (void)
{
  REPEAT (dispatch (i));
}
