/* libFuzzer's way in to the readers of profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "testsuite/support/fuzz-targets.h"

int
LLVMFuzzerTestOneInput (const unsigned char *data, size_t size)
{
  fuzz_profile (data, size);
  return 0;
}
