/* A profile never overrides the trips that GCC knows.  */
/* { dg-afdo-profile known-trips.txt } */
/* { dg-options "-O2 -fdump-ipa-afdo" } */
void often (int), seldom (int), inner (int);
int stops (int), soon (int);

void
too_many (void)
{
  for (int i = 0; i < 30; i++)
    often (i);
}
/* { dg-final { scan-ipa-dump {call of often [^\n]* (29|30)\.\d+ per entry} afdo } } */

void
too_few (void)
{
  for (int i = 0; i < 500; i++)
    seldom (i);
}
/* { dg-final { scan-ipa-dump {call of seldom [^\n]* (499|500)\.\d+ per entry} afdo } } */

void
nested (void)
{
  for (int i = 0; i < 20; i++)
    for (int k = 0; k < 40; k++)
      inner (k);
}
/* { dg-final { scan-ipa-dump {call of inner [^\n]* (79\d|80\d)\.\d+ per entry} afdo } } */

/* Only its bound is known.  */
void
beyond_bound (void)
{
  for (int i = 0; i < 25; i++)
    if (stops (i))
      break;
}
/* { dg-final { scan-ipa-dump {call of stops [^\n]* 2[456]\.\d+ per entry} afdo } } */

void
within_bound (void)
{
  for (int i = 0; i < 25; i++)
    if (soon (i))
      break;
}
/* { dg-final { scan-ipa-dump {call of soon [^\n]* 3\.0\d+ per entry} afdo } } */
