/* Each operation of a busy interpreter keeps a dispatch of its own.  */
/* { dg-afdo-profile dispatch.txt } */

volatile int a, b, c, d;

#define NEXT a++; b++; c++; d++; goto *table[*code++]

void
interpret (const char *code)
{
  static const void *const table[] = { &&one, &&two, &&three, &&stop };
  goto *table[*code++];
one: a = 1; NEXT;
two: b = 2; NEXT;
three: c = 3; NEXT;
stop:;
}
/* { dg-final { scan-assembler-times {\t(?:jmp\t\*|br\t)} 4 } } */
