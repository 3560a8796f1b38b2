/* Counts that fall by chance send nothing to a call that does not return.  */
/* { dg-afdo-profile dead-ends.txt } */
/* { dg-additional-options "-fdump-ipa-afdo" } */
#include <marks.h>

void __attribute__ ((noreturn)) give_up (void);

void
never_fails (int i)
{
  yes ();
  if (i < 0)
    give_up ();
  no ();
}
/* { dg-final { calls never_fails give_up 0 } } */

void
does_fail (int i)
{
  yes ();
  if (i < 0)
    give_up ();
  no ();
}
/* { dg-final { calls does_fail give_up 3000 } } */
