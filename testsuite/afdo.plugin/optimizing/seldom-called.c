/* With "compact", a function without samples is small even if it is called,
   unless the call is hot.  */
/* { dg-afdo-profile seldom-called.txt } */
/* { dg-additional-options "-fplugin-arg-afdo-compact" } */

#define APART __attribute__ ((noinline))
APART int by_rare_call (int i) { return i / 7; }
APART int by_hot_call (int i) { return i / 11; }

int
caller (int i)
{
  if (i == 3)
    i = by_rare_call (i + *(volatile int *) &i);
  return by_hot_call (i) + 1;
}
/* Code for size divides, and code for speed multiplies.  */
/* { dg-final { scan-assembler {^by_rare_call:[^:]*:[^:]*\t[is]div} } } */
/* { dg-final { scan-assembler-times {\t[is]div} 1 } } */
