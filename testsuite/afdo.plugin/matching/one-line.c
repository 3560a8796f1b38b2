/* Calls on one line, or from one macro, keep their own counts.  */
/* { dg-afdo-count -O2 } */
#include <marks.h>

INLINE void yes_if (int wanted) { if (wanted) yes (); }
INLINE void no_if (int wanted) { if (wanted) no (); }

OPAQUE void
columns (int i)
{
  yes_if (i % 10); yes_if (i % 7 == 0);
}
/* { dg-final { scan-ipa-dump-near {^columns:(?:[^\n]*\n )*? call of yes [^\n]*, ([\d.]+) per} 0.9 10% afdo } } */
/* { dg-final { calls columns yes 10429 } } */

#define BOTH(i) (yes_if (i % 10), no_if (i % 7 == 0))
#define EITHER(i) (i % 5 ? yes () : no ())

OPAQUE void
inlined_by_macro (int i)
{
  BOTH (i);
}
/* { dg-final { calls inlined_by_macro yes 9000 no 1429 } } */

OPAQUE void
called_by_macro (int i)
{
  EITHER (i);
}
/* { dg-final { calls called_by_macro yes 8000 no 2000 } } */

/* Nothing tells these apart, but the count must not be taken twice.  */
#define TWICE(i) (yes_if (i % 10), yes_if (i % 7 == 0))

OPAQUE void
alike (int i)
{
  TWICE (i);
}
/* { dg-final { calls alike yes 10429 } } */

/* All of this function has one position.  */
#define DEFINE(name) OPAQUE void name (void) { sink++; }
volatile int sink;
DEFINE (defined_by_macro)
/* { dg-final { entries defined_by_macro 10000 } } */

int
main (void)
{
  REPEAT (columns (i));
  REPEAT (inlined_by_macro (i));
  REPEAT (called_by_macro (i));
  REPEAT (alike (i));
  REPEAT (defined_by_macro ());
}
