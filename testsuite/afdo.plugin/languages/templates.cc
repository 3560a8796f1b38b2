/* Templates, lambdas, anonymous namespaces and comdat functions.  */
/* { dg-afdo-count -O2 } */
/* { dg-additional-sources parts/comdat.cc } */
#include <marks.h>
#include "parts/comdat.h"

template <int N>
OPAQUE void
every (int i)
{
  if (i % N == 0)
    yes ();
}
/* { dg-final { calls _Z5everyILi2E* yes 5000 } } */
/* { dg-final { calls _Z5everyILi10E* yes 1000 } } */

namespace
{
template <int N>
void
local (int i)
{
  if (i % N == 0)
    N == 3 ? yes () : no ();
}

OPAQUE void overloaded (int i) { if (i % 4) yes (); }
OPAQUE void overloaded (long i) { if (i % 4 == 0) yes (); }
}
/* { dg-final { calls *overloadedEi yes 7500 } } */
/* { dg-final { calls *overloadedEl yes 2500 } } */

OPAQUE void
locals (int i)
{
  local<3> (i);
  local<7> (i);
}
/* { dg-final { calls _Z6localsi yes 3333 no 1429 } } */

template <typename Function>
__attribute__ ((noinline)) void
apply (Function function, int i)
{
  function (i);
}

OPAQUE void
lambdas (int i)
{
  apply ([] (int j) { if (j % 10) yes (); }, i);
  apply ([] (int j) { if (j % 5 == 0) no (); }, i);
  [&] () __attribute__ ((noinline)) { if (i % 4 == 0) step (); }();
}
/* { dg-final { calls _Z5apply* yes 9000 no 2000 } } */
/* { dg-final { calls _ZZ7lambdas* step 2500 } } */

int
main ()
{
  REPEAT ((every<2> (i), every<10> (i)));
  REPEAT ((overloaded (i), overloaded (long (i))));
  REPEAT (locals (i));
  REPEAT (lambdas (i));
  REPEAT ((shared (i), call_shared (i)));
}
/* Both units get the counts of the copy that the link kept.  */
/* { dg-final { calls _Z6sharedi yes 36000 no 4000 } } */
