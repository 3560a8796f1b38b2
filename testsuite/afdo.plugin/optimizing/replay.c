/* Hot inlining is repeated to any depth, so each copy gets its own counts.  */
/* { dg-afdo-count "-O2 -DCALLEE=INLINE" } */
/* { dg-additional-options "-DCALLEE=static -fno-early-inlining" } */
/* { dg-do run } */
#include <marks.h>

CALLEE void level_5 (int i) { if (i % 10) yes (); else no (); }
CALLEE void level_4 (int i) { level_5 (i); step (); }
CALLEE void level_3 (int i) { level_4 (i); step (); }
CALLEE void level_2 (int i) { level_3 (i); step (); }
CALLEE void level_1 (int i) { level_2 (i); step (); }

OPAQUE void mostly (int i) { level_1 (i); }
/* { dg-final { calls mostly yes 9000 no 1000 } } */
/* { dg-final { scan-ipa-dump {^mostly, line 8: inlined level_5: it was in the profile} afdo } } */

OPAQUE void seldom (int i) { level_1 (i); }
/* { dg-final { calls seldom yes 2500 no 7500 } } */

OPAQUE void never (int i) { if (i < 0) level_1 (i); }
/* { dg-final { scan-ipa-dump-not {^never, line \d+: inlined} afdo } } */

int
main (void)
{
  REPEAT (mostly (i));
  REPEAT (seldom (10 * i + (i % 4 == 0)));
  REPEAT (never (i));
}
