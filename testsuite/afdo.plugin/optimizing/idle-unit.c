/* With "compact", a unit that got no sample is optimized for size.  */
/* { dg-afdo-profile threshold.txt } */
/* { dg-additional-options "-fplugin-arg-afdo-compact" } */

int unsampled (int i) { return i / 13; }
/* { dg-final { scan-assembler {\t[is]div} } } */
