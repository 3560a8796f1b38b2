/* The bodies that OpenMP outlines.  */
/* { dg-afdo-count "-O2 -fopenmp" } */
/* { dg-additional-options "-fopenmp" } */
#include <marks.h>

int
main (void)
{
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 10000; i++)
    if (i % 10)
      yes ();
    else
      no ();

#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 10000; i++)
    if (i % 4 == 0)
      yes ();
    else
      step ();
}
/* { dg-final { calls main._omp_fn.0 yes 9000 no 1000 } } */
/* { dg-final { calls main._omp_fn.1 yes 2500 step 7500 } } */
