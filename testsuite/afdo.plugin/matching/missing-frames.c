/* Frames that only one side has.  See missing-frames.txt.  */
/* { dg-afdo-profile missing-frames.txt } */
/* { dg-additional-options "-fdump-ipa-afdo" } */
#include <marks.h>

INLINE void
leaf (int i)
{
  if (__builtin_expect_with_probability (i & 1, 1, 0.75))
    yes ();
  else
    no ();
}

INLINE void
middle (int i)
{
  leaf (i);
}

/* The count of the call is that of the entry alone.  Within, GCC guesses.  */
void
lacks_leaf (int i)
{
  if (i > 0)
    leaf (i);
}
/* { dg-final { scan-ipa-dump {lacks_leaf:3 @ leaf: leaf skipped$} afdo } } */
/* { dg-final { calls lacks_leaf yes 6000 no 2000 } } */

void
lacks_two (int i)
{
  if (i > 0)
    middle (i);
}
/* { dg-final { scan-ipa-dump {lacks_two:3 @ middle: leaf skipped$} afdo } } */
/* { dg-final { calls lacks_two yes 3000 no 1000 } } */

/* The profile has LEAF at the same offset, but from another call.  */
void
lacks_middle (int i)
{
  leaf (i);
  middle (i);
}
/* { dg-final { scan-ipa-dump {lacks_middle:2 @ leaf: exact$} afdo } } */
/* { dg-final { scan-ipa-dump {lacks_middle:3 @ middle:2 @ leaf: unmatched$} afdo } } */
/* { dg-final { calls lacks_middle yes 7500 no 12500 } } */

/* An instance without samples is not missing.  */
void
has_cold_leaf (int i)
{
  if (i > 0)
    leaf (i);
}
/* { dg-final { scan-ipa-dump {has_cold_leaf:3 @ leaf: exact$} afdo } } */
/* { dg-final { calls has_cold_leaf yes 0 no 0 } } */

/* The profile has a wrapper between this and LEAF.  */
void
has_extra_frame (int i)
{
  leaf (i);
}
/* { dg-final { calls has_extra_frame yes 1000 no 9000 } } */
