/* Computed gotos, setjmp, switch tables and nested functions.  */
/* { dg-afdo-count -O2 } */
/* { dg-do run } */
#include <marks.h>
#include <setjmp.h>

OPAQUE void
interpret (const char *code)
{
  static const void *const labels[] = { &&stop, &&first, &&second };
  goto *labels[*code++ - '0'];
first:
  yes ();
  goto *labels[*code++ - '0'];
second:
  no ();
  goto *labels[*code++ - '0'];
stop:
  step ();
}
/* { dg-final { calls interpret yes 30000 no 10000 step 11000 } } */

static jmp_buf landing;

OPAQUE void
jump_if (int wanted)
{
  if (wanted)
    longjmp (landing, 1);
  step ();
}
/* { dg-final { calls jump_if *longjmp* 2500 step 8500 } } */

OPAQUE void
jumps (int i)
{
  if (setjmp (landing))
    no ();
  else
    {
      jump_if (i % 4 == 0);
      yes ();
    }
}
/* { dg-final { calls jumps jump_if 10000 yes 7500 no 2500 } } */

OPAQUE void
table (int i)
{
  switch (i % 10)
    {
    case 0: no (); break;
    case 1: case 3: step (); /* Fall through.  */
    case 2: case 4: case 8: yes (); break;
    case 5: jump_if (0); break;
    case 6: interpret ("0"); break;
    case 7: __asm__ volatile ("nop"); break;
    }
}
/* { dg-final { calls table no 1000 step 2000 yes 5000 jump_if 1000 } } */

OPAQUE void
outer (int i)
{
  __attribute__ ((noinline)) void called (void) { if (i % 10) yes (); }
  void inlined (void) { if (i % 5 == 0) no (); }
  called ();
  inlined ();
}
/* { dg-final { calls called* yes 9000 } } */
/* { dg-final { calls outer no 2000 } } */

int
main (void)
{
  REPEAT (interpret ("11210"));
  REPEAT (jumps (i));
  REPEAT (table (i));
  REPEAT (outer (i));
}
/* { dg-final { entries interpret 11000 jumps 10000 } } */
