extern "C" void yes (), no ();

__attribute__ ((noinline)) inline void
shared (int i)
{
  if (i % 10)
    yes ();
  else
    no ();
}

void call_shared (int i);
