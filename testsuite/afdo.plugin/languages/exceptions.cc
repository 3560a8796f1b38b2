/* Flow leaves a function by an exception, and arrives at the handler.  */
/* { dg-afdo-count -O2 } */
#include <marks.h>

struct guard { ~guard () { step (); } };

OPAQUE void
thrower (int i)
{
  if (i % 5 == 0)
    throw i;
}
/* { dg-final { scan-ipa-dump-near {__cxa_throw [^,]*, ([\d.]+) per} 0.2 15% afdo } } */

OPAQUE void
catcher (int i)
{
  try
    {
      guard cleanup;
      thrower (i);
      yes ();
    }
  catch (int)
    {
      no ();
    }
}
/* { dg-final { scan-ipa-dump-near {call of yes [^,]*, ([\d.]+) per} 0.8 10% afdo } } */
/* { dg-final { scan-ipa-dump-near {call of no [^,]*, ([\d.]+) per} 0.2 20% afdo } } */

int
main ()
{
  REPEAT (catcher (i));
}
