/* Adding up profile files, and ageing and trimming the sum.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_MERGING_H
#define AFDO_CONVERT_MERGING_H

#include "converter/convert/exclusion.h"
#include "converter/convert/weights.h"

/* A zeroed merger is empty.  It holds one input at a time, apart from those
   that have shares.  */
struct merger
{
  struct profile sum;
  uint64_t n_inputs;
  unsigned gcov_version; /* Of the last input that had one, or 0.  */
  /* Forget this many percent of the first input.  */
  double age;
  struct exclusion *exclusions; /* The caller's stb array.  */
  struct mixture mixture;
};

/* Add the profile in the file PATH with WEIGHT.  */
struct error *merger_add_file (struct merger *merger, const char *path,
                               struct weight weight);

/* Add INPUT, which is "[WEIGHT,]PATH", or "@LIST" for a file with one of those
   on each line.  */
struct error *merger_add (struct merger *merger, const char *input);

/* Return null if INPUT is well formed, else what is wrong with it.  */
const char *merger_check_input (const char *input);

/* Complete the sum, after the last input.  */
struct error *merger_finish (struct merger *merger);

/* Keep the hottest functions that have PERCENT of the sum's weight, and list
   the others as having got no sample.  */
void merger_trim (struct merger *merger, double percent);

void merger_deinit (struct merger *merger);

#endif
