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
  const struct fate_total *fates = account->fates;
  uint64_t lost = saturating_add (fates[FATE_NO_DEBUG_INFO].amount.samples,
                                  fates[FATE_OTHER_BUILD].amount.samples);
  return (!account_is_sufficient (account)
          && fates[FATE_USED].amount.samples < lost / LOST_FOR_EACH_STRAY);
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
  enum fate fate = account_main_loss (account);
  const struct fate_text *loss = &fate_texts[fate];
  if (account->fates[FATE_USED].binaries)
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
      && (fate == FATE_OTHER_BUILD || fate == FATE_OTHER_BINARY))
    return error_new ("%s", first->absence->message);
  return error_new ("%s: no sample is usable, as they are %s; %s", name,
                    loss->label, loss->advice);
}
