/* The recorded binary went straight to memcpy, past the tests that guard it.
   So it does where std::string is made from a long text.  */
/* { dg-afdo-profile threaded-copy.txt } */
/* { dg-additional-options "-fdump-ipa-afdo" } */
#include <marks.h>
#include <string.h>

void
copy (char *to, const char *from, size_t n)
{
  step ();
  if (n == 1)
    *to = *from;
  else if (n != 0)
    memcpy (to, from, n);
  step ();
}
/* { dg-final { calls copy memcpy 10000 } } */
