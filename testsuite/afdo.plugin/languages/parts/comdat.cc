#include "comdat.h"

void
call_shared (int i)
{
  shared (i);
}
