/* Why a conversion used nothing of worth.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/emptiness.h"

#include "common/base.h"
#include "common/error.h"

/* Samples are strays if there are this many times as many lost ones.  */
#define LOST_FOR_EACH_STRAY 20

/* Whether the recorded program could not be converted, and all that is left
   are a few samples in its libraries.  */
static bool
has_only_strays (const struct account *account)
{
  const struct reason_total *by_reason = account->by_reason;
  uint64_t lost = saturating_add (by_reason[DROP_NO_DEBUG_INFO].amount.samples,
                                  by_reason[DROP_OTHER_BUILD].amount.samples);
  return (!account_is_sufficient (account)
          && by_reason[DROP_NONE].amount.samples < lost / LOST_FOR_EACH_STRAY);
}

static const char *
name_recordings (const char *const *recordings)
{
  if (arrlen (recordings) > 1)
    return "the recordings";
  return strcmp (*recordings, "-") == 0 ? "standard input" : *recordings;
}

struct error *
explain_emptiness (const struct conversion_request *request,
                   const struct targets *targets,
                   const struct account *account)
{
  const char *name = name_recordings (request->recordings);
  enum drop_reason reason = account_main_loss (account);
  const struct drop_text *loss = &drop_texts[reason];
  if (account->by_reason[DROP_NONE].binaries)
    {
      /* However few, the samples of a binary that was asked for count.  */
      if (request->binaries || !has_only_strays (account))
        return NULL;
      return error_new ("%s: nearly all samples are %s; %s, or choose a "
                        "binary with -b",
                        name, loss->label, loss->advice);
    }
  if (!account->total.samples && !account->total.ranges)
    return error_new ("%s: no samples; record a longer run, or with a shorter "
                      "period",
                      name);

  const struct target *first = targets->all;
  if (first && first->absence
      && (reason == DROP_OTHER_BUILD || reason == DROP_OTHER_BINARY))
    return error_new ("%s", first->absence->message);
  return error_new ("%s: no sample is usable, as they are %s; %s", name,
                    loss->label, loss->advice);
}
