/* Why a conversion used nothing of worth.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/empty-profile.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/params.h"

#include <sys/param.h>

/* Ranges decide only where no sample is listed, as text samples allow.  */
static uint64_t
size_of (const struct account *account, struct amount amount)
{
  return account->total.samples ? amount.samples : amount.ranges;
}

static uint64_t
dropped (const struct account *account, enum drop_reason reason)
{
  return size_of (account, account->by_reason[reason].amount);
}

/* Return the reason that holds for most samples of the chosen event.  */
static enum drop_reason
main_reason (const struct account *account)
{
  enum drop_reason largest = DROP_OTHER_BUILD;
  for (int reason = DROP_NONE + 1; reason < N_DROP_REASONS; reason++)
    if (reason != DROP_OTHER_EVENT && reason != DROP_OTHER_BINARY
        && dropped (account, reason) > dropped (account, largest))
      largest = reason;
  /* What befell the binaries that were asked for counts for more than what lay
     elsewhere.  */
  if (dropped (account, DROP_OTHER_BINARY) > saturating_multiply (
          dropped (account, largest), params.stray_sample_ratio))
    return DROP_OTHER_BINARY;
  return dropped (account, largest) ? largest : DROP_OTHER_EVENT;
}

/* If the recorded program could not be converted, and all that is left are a
   few samples in its libraries, return why; else DROP_NONE.  */
static enum drop_reason
reason_for_strays (const struct account *account)
{
  static const enum drop_reason reasons[]
      = { DROP_OTHER_BUILD, DROP_NO_DEBUG_INFO, DROP_BAD_DEBUG_INFO,
          DROP_NO_FILE };
  enum drop_reason largest = DROP_NONE;
  uint64_t most = 0, sum = 0;
  for (size_t i = 0; i < ARRAY_SIZE (reasons); i++)
    {
      uint64_t lost
          = size_of (account, account->by_reason[reasons[i]].avoidable);
      sum = saturating_add (sum, lost);
      if (lost > most)
        largest = reasons[i];
      most = MAX (most, lost);
    }
  return (!account_is_sufficient (account)
                  && dropped (account, DROP_NONE)
                         < sum / params.stray_sample_ratio
              ? largest
              : DROP_NONE);
}

static const char *
name_recordings (const char *const *recordings)
{
  if (arrlen (recordings) > 1)
    return "the recordings";
  return strcmp (*recordings, "-") == 0 ? "standard input" : *recordings;
}

/* Return why a target got no samples, by preference that it is another build;
   or null if all got some.  */
static const struct error *
main_unsampled_cause (const struct targets *targets)
{
  ARRAY_FOR_EACH (target, targets->all)
    if (target->why_unsampled && target->is_other_build)
      return target->why_unsampled;
  ARRAY_FOR_EACH (target, targets->all)
    if (!target->why_unsampled)
      return NULL;
  return targets->all ? targets->all->why_unsampled : NULL;
}

/* Return what to call the samples that were dropped for REASON.  */
static const char *
name_samples (const struct account *account, enum drop_reason reason)
{
  if (dropped (account, reason) == size_of (account, account->total))
    return "they";
  return dropped (account, DROP_OTHER_EVENT) ? "most of the chosen event"
                                             : "most";
}

static struct error *
explain_drops (const char *name, const struct account *account,
               enum drop_reason reason)
{
  const struct reason_total *total = &account->by_reason[reason];
  const char *label = drop_texts[reason].label, *advice = total->advice;
  if (reason == DROP_NO_FILE
      && size_of (account, total->avoidable) <= dropped (account, reason) / 2)
    {
      label = "in the kernel, or in code that has no file";
      advice = "record a program that spends time in its own code, or give -b "
               "the kernel's vmlinux";
    }
  return error_new ("%s: no sample is usable, as %s are %s; %s", name,
                    name_samples (account, reason), label,
                    advice ? advice : "record again");
}

struct error *
explain_empty_profile (const struct conversion_request *request,
                       const struct targets *targets,
                       const struct account *account)
{
  const char *name = name_recordings (request->recordings);
  if (account->by_reason[DROP_NONE].binaries)
    {
      /* However few, the samples of a binary that was asked for count.  */
      enum drop_reason reason = reason_for_strays (account);
      if (request->binaries || reason == DROP_NONE)
        return NULL;
      return error_new ("%s: nearly all samples are %s; %s, or choose a "
                        "binary with -b",
                        name, drop_texts[reason].label,
                        account->by_reason[reason].advice);
    }
  if (!account->total.samples && !account->total.ranges)
    return error_new ("%s: no samples; record a longer run, or with a shorter "
                      "period",
                      name);

  enum drop_reason reason = main_reason (account);
  const struct error *why_unsampled = main_unsampled_cause (targets);
  if (why_unsampled
      && (reason == DROP_OTHER_BUILD || reason == DROP_OTHER_BINARY))
    return error_new ("%s", why_unsampled->message);
  return explain_drops (name, account, reason);
}
