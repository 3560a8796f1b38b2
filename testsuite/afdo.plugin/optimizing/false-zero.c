/* Hot code stays hot when the only way left to it is one that never ran.  */
/* { dg-afdo-profile false-zero.txt } */

void usual (void), first (void), second (void), work (int), failed (void);

/* GCC sees that this is constant only after it has the profile.  */
static int mode;

void
run (int n, int flag)
{
  if (mode)
    usual ();
  else if (flag)
    first ();
  else
    second ();
  for (int i = 0; i < n; i++)
    work (i);
  if (n == 77)
    failed (), failed ();
}
/* { dg-final { scan-assembler-not {^run\.cold:.*\mwork\M} } } */
/* { dg-final { scan-assembler {^run\.cold:.*\mfailed\M} } } */
