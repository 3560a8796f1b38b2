/* The weights of the parts of a mixture, as in "3,NAME" and "70%,NAME".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_WEIGHTS_H
#define AFDO_CONVERT_WEIGHTS_H

#include "common/profile/profile.h"

/* A part has a share of the whole, or else counts so many times.  All those
   of the second kind together get the share that is left.  */
struct weight
{
  double percent;
  uint64_t times;
};

/* Return what follows the weight in TEXT, and set *WEIGHT, to zeros if it is
   malformed.  */
const char *weight_split (const char *text, struct weight *weight);

static inline bool
weight_is_valid (struct weight weight)
{
  return weight.percent > 0 || weight.times > 0;
}

#define WEIGHT_SYNTAX                                                         \
  "a weight is a whole number from 1, or a share such as 70%"

/* Check that shares which add up to PERCENT make a whole, together with other
   parts if HAS_REST.  */
struct error *weights_check_shares (double percent, bool has_rest);

/* The parts of a sum that have shares, held until all are known.  A zeroed one
   has none.  */
struct mixture
{
  struct profile_share *shares; /* An stb array.  */
  bool has_rest;
};

/* Add PART, from the file PATH, to SUM or to MIXTURE, as WEIGHT says.  PART
   may be left empty.  */
struct error *mixture_add (struct mixture *mixture, struct profile *sum,
                           struct profile *part, const char *path,
                           struct weight weight);

/* Put the shares into SUM, after the last part.  */
struct error *mixture_finish (struct mixture *mixture, struct profile *sum);

void mixture_deinit (struct mixture *mixture);

#endif
