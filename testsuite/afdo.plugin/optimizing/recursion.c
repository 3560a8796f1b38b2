/* A busy function is inlined into itself, though it is too large for GCC.  */
/* { dg-do run } */
/* { dg-afdo-profile recursion.txt } */
/* { dg-additional-options "-fdump-ipa-all-optimized" } */

volatile int sink;

int
walk (int depth)
{
  int sum = 1;
  for (int i = 0; i < depth; i++)
    sum += walk (i) + sink + sink + sink + sink + sink + sink + sink + sink;
  return sum;
}

int
main (void)
{
  return walk (sink + 12) != 4096;
}
/* { dg-final { scan-ipa-dump {inlined walk into walk: a hot call} afdo_inline } } */
