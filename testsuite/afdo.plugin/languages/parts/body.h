/* Part of a function of other-files.c.

   The first call has the same line and the same column
   as one of that function's own,
   so that only the name of the file
   tells them apart.  */

  if (i % 10)
    yes ();
  else
    step ();
