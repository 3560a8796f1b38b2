/* A callee that is too large for GCC is inlined where that gains enough.  */
/* { dg-afdo-profile hot-inlining.txt } */

volatile int sink;
void mark (int);

#define TEN(s) s s s s s s s s s s

void
large (int i)
{
  TEN (mark (i + sink); sink = i;)
}

void busy (int i) { large (i); sink++; }
void warm (int i) { large (i); sink--; }
/* { dg-final { scan-assembler-times {\t(?:call|bl)\tlarge} 1 } } */
/* { dg-final { scan-assembler {^warm:[^:]*(?::[^:]*)?\tlarge} } } */
