/* Only the busiest functions inline as much as -O3 does.  */
/* { dg-afdo-profile busy.txt } */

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
