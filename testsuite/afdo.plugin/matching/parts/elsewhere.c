void yes (void), no (void);

void
elsewhere (int i)
{
  if (i % 5 == 0)
    yes ();
  else
    no ();
}
