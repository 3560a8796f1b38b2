/* What is hot depends on the whole program, not on the unit.  */
/* { dg-afdo-profile threshold.txt } */
/* { dg-additional-options "-fplugin-arg-afdo-compact" } */

int warm (int i) { return i / 7; }
int cool (int i) { return i / 11; }
int unsampled (int i) { return i / 13; }
int unknown (int i) { return i / 17; }

void rare (int), usual (int);

void
has_cold_part (int i)
{
  if (i)
    rare (i), rare (i + 1);
  usual (i);
}
/* { dg-final { scan-assembler {^has_cold_part\.cold:.*call\trare} } } */

/* Code for size divides, and code for speed multiplies.  */
/* { dg-final { scan-assembler-times {\t[is]div} 2 } } */
/* { dg-final { scan-assembler {\.text\.sorted[^:]*(?::[^:]*)?^warm:} } } */
/* { dg-final { scan-assembler {\.text\.unlikely[^:]*(?::[^:]*)?^unsampled:} } } */
