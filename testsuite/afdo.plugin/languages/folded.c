/* Identical functions, which the profiled binary folded into one.  */
/* { dg-afdo-count -O2 } */
#include <marks.h>

#define NOINLINE __attribute__ ((noinline))

static NOINLINE void
local_one (int i)
{
  if (i % 10)
    yes ();
  else
    no ();
}

static NOINLINE void
local_two (int i)
{
  if (i % 10)
    yes ();
  else
    no ();
}

NOINLINE void
public_one (int i)
{
  if (i % 5)
    yes ();
  else
    no ();
}

NOINLINE void
public_two (int i)
{
  if (i % 5)
    yes ();
  else
    no ();
}

OPAQUE void
caller (int i)
{
  local_one (i);
  if (i % 3 == 0)
    local_two (i);
  public_one (i);
  if (i % 7 == 0)
    public_two (i);
}

int
main (void)
{
  REPEAT (caller (i));
}
/* { dg-final { calls caller local_one 10000 local_two 3333 public_two 1429 } } */
/* { dg-final { calls local_* yes 12000 no 1333 } } */
/* { dg-final { calls public_one yes 8000 no 2000 } } */
/* { dg-final { entries public_two 1429 } } */
/* { dg-final { scan-ipa-dump-not {^(local|public)_\w+: unsampled} afdo } } */
