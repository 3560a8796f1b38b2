/* With "compact", a stray sample does not make a long function hot.  */
/* { dg-afdo-profile stray-sample.txt } */
/* { dg-additional-options "-fplugin-arg-afdo-compact" } */

int test (int), use (int);

#define STEP(n) if (test (n)) use (i / (2 * n + 7));
#define STEPS(n) STEP (n) STEP (n + 1) STEP (n + 2) STEP (n + 3)

void
long_and_rare (int i)
{
  use (i);
  STEPS (0) STEPS (4) STEPS (8) STEPS (12)
}
/* Code for size divides, and code for speed multiplies.  */
/* { dg-final { scan-assembler-times {\t[is]div} 16 } } */
