/* A parameter changes which targets are promoted.  */
/* { dg-afdo-count -O2 } */
/* { dg-additional-options "-fopt-info-ipa-optimized -fno-inline -fno-ipa-icf -fplugin-arg-afdo-param=min-promoted-share=0.5" } */
#include <marks.h>

void (*table[]) (void) = { yes, yes, yes, yes, yes, yes, yes, no, no, no };

OPAQUE void
dispatch (int i)
{
  table[i % 10] (); /* { dg-message "afdo: promoted to yes" } */
}
/* { dg-final { scan-ipa-dump-not {promoted to no} afdo } } */

int
main (void)
{
  REPEAT (dispatch (i));
}
