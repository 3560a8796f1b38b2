/* Calls that were inlined, and are not now, give their counts to the callee,
   even if that is in another unit.  */
/* { dg-afdo-count "-O2 -flto -DCALLEE=__attribute__((always_inline))inline" } */
/* { dg-additional-options "-DCALLEE=OPAQUE" } */
/* { dg-additional-sources parts/elsewhere.c } */
#include <marks.h>

void elsewhere (int i);

static CALLEE void
here (int i)
{
  if (i % 10)
    yes ();
  else
    no ();
}

OPAQUE void
first (int i)
{
  here (i);
  if (i % 2)
    elsewhere (i);
}

OPAQUE void
second (int i)
{
  here (10 * i + i % 2);
}

int
main (void)
{
  REPEAT (first (i));
  REPEAT (second (i));
}
/* { dg-final { scan-ipa-dump {profile of elsewhere inlined in first} afdo } } */
/* { dg-final { entries here 20000 elsewhere 5000 } } */
/* { dg-final { calls first here 10000 elsewhere 5000 } } */
/* { dg-final { calls here yes 14000 no 6000 } } */
/* { dg-final { calls elsewhere yes 1000 no 4000 } } */
