/* The weights of the parts of a mixture, as in "3,NAME" and "70%,NAME".
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/weights.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/report/weight.h"

#include <errno.h>
#include <math.h>

/* Three times 33% is meant as a whole.  */
#define ROUNDING_PERCENT 1

const char *
weight_split (const char *text, struct weight *weight)
{
  const char *comma = text + strspn (text, "0123456789.-%");
  *weight = (struct weight){ .times = 1 };
  if (comma == text || *comma != ',')
    return text;
  char *end;
  errno = 0;
  bool is_share = comma[-1] == '%';
  *weight = (is_share ? (struct weight){ .percent = strtod (text, &end) }
                      : (struct weight){ .times = strtoull (text, &end, 10) });
  if (*text == '-' || end + is_share != comma || errno
      || weight->percent > 100)
    *weight = (struct weight){ 0 };
  return comma + 1;
}

struct error *
weights_check_shares (double percent, bool has_rest)
{
  if (has_rest && percent >= 100)
    return error_new ("the shares add up to %g%%, which leaves nothing for "
                      "what has none; lower them",
                      percent);
  if (!has_rest && fabs (percent - 100) > ROUNDING_PERCENT)
    return error_new ("the shares add up to %g%%; make that 100%%", percent);
  return NULL;
}

struct profile_share
{
  struct profile profile;
  double percent;
};

static void
multiply (uint64_t *count, double factor)
{
  double product = round ((double)*count * factor);
  *count = product < 0x1p64 ? (uint64_t)product : UINT64_MAX;
}

static void
multiply_counts (struct counts *counts, const void *data)
{
  const double *factors = data;
  multiply (&counts->margin, factors[EVIDENCE_TIMER]);
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    multiply (&counts->of[kind], factors[kind]);
}

/* Have each sample stand for FACTOR times as much.  Their number stays, so
   the plugin trusts the profile no more than before.  */
static void
stretch (struct profile *profile, double factor)
{
  double factors[N_EVIDENCES];
  for (int kind = 0; kind < N_EVIDENCES; kind++)
    {
      struct evidence_total *total = &profile->totals[kind];
      factors[kind] = factor * (double)total->scale;
      total->scale = total->scale != 0;
      multiply (&total->events, factor);
      multiply (&total->scale_sum, factor);
    }
  ARRAY_FOR_EACH (function, profile->functions)
    instance_change_counts (*function, multiply_counts, factors);
}

static double
weight_per_percent (const struct profile_share *part)
{
  return (double)profile_weight (&part->profile) / part->percent;
}

/* No part shrinks, so no count is rounded away.  */
static void
profile_mix (struct profile *sum, struct profile_share *parts)
{
  double greatest = 0;
  ARRAY_FOR_EACH (part, parts)
    greatest = fmax (greatest, weight_per_percent (part));
  ARRAY_FOR_EACH (part, parts)
    {
      stretch (&part->profile, greatest / weight_per_percent (part));
      profile_merge (sum, &part->profile, 1);
    }
}

static void
take_share (struct mixture *mixture, struct profile *part, double percent)
{
  arrput (mixture->shares, ((struct profile_share){ *part, percent }));
  *part = (struct profile){ 0 };
}

struct error *
mixture_add (struct mixture *mixture, struct profile *sum,
             struct profile *part, const char *path, struct weight weight)
{
  mixture->has_rest |= weight.times > 0;
  if (weight.times > 0)
    profile_merge (sum, part, weight.times);
  else if (profile_weight (part) > 0)
    take_share (mixture, part, weight.percent);
  else
    return error_new ("%s: has no counts to make up its share; leave it out",
                      path);
  return NULL;
}

struct error *
mixture_finish (struct mixture *mixture, struct profile *sum)
{
  if (!mixture->shares)
    return NULL;
  double percent = 0;
  ARRAY_FOR_EACH (share, mixture->shares)
    percent += share->percent;
  struct error *err = weights_check_shares (percent, mixture->has_rest);
  if (err)
    return err;
  if (mixture->has_rest && profile_weight (sum) == 0)
    return error_new ("the profiles without a share have no counts to make up "
                      "the rest; leave them out");
  if (mixture->has_rest)
    take_share (mixture, sum, 100 - percent);
  profile_mix (sum, mixture->shares);
  return NULL;
}

void
mixture_deinit (struct mixture *mixture)
{
  ARRAY_FOR_EACH (share, mixture->shares)
    profile_deinit (&share->profile);
  arrfree (mixture->shares);
}
