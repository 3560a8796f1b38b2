/* The sample account, for programs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/account.h"

#include "common/util/base.h"
#include "converter/util/display.h"

static json_t *
amount_object (struct amount amount)
{
  return json_pack ("{so so}", "samples", json_from_count (amount.samples),
                    "ranges", json_from_count (amount.ranges));
}

static json_t *
shares_array (const struct share *shares)
{
  json_t *array = json_array ();
  ARRAY_FOR_EACH (share, shares)
    {
      json_t *object = amount_object (share->amount);
      json_object_set_new (object, "binary", json_from_text (share->binary));
      if (share->function)
        json_object_set_new (object, "function",
                             json_from_text (share->function));
      json_array_append_new (array, object);
    }
  return array;
}

static json_t *
reason_object (const struct account *account, enum drop_reason reason)
{
  const struct reason_total *total = &account->by_reason[reason];
  json_t *object = amount_object (total->amount);
  json_object_update_new (
      object,
      json_pack (
          "{so* so so}", "advice",
          reason == DROP_NONE
              ? NULL
              : json_from_text (
                  total->advice
                      ? total->advice
                      : "these cannot be converted, and need no action"),
          "binaries", shares_array (total->binaries), "functions",
          shares_array (total->functions)));
  return object;
}

static json_t *
dropped_object (const struct account *account)
{
  json_t *object = json_object ();
  for (int reason = DROP_NONE + 1; reason < N_DROP_REASONS; reason++)
    if (account->by_reason[reason].amount.samples
        || account->by_reason[reason].amount.ranges)
      json_object_set_new (object, drop_texts[reason].key,
                           reason_object (account, reason));
  return object;
}

static json_t *
binaries_array (const struct account *account)
{
  json_t *array = json_array ();
  ARRAY_FOR_EACH (binary, account->binaries)
    json_array_append_new (
        array, json_pack ("{so ss? ss?}", "path",
                          json_from_text (binary->path), "build_id",
                          binary->build_id, "matched_by", binary->matched_by));
  return array;
}

void
account_write_json (const struct account *account, FILE *stream)
{
  json_t *warnings = json_array ();
  ARRAY_FOR_EACH (warning, account->warnings)
    json_array_append_new (warnings, json_from_text (*warning));
  json_t *report = json_pack (
      "{so so sb sf so so so so}", "recorded", amount_object (account->total),
      "time", time_use_json (&account->time), "enough_samples",
      account_is_sufficient (account), "unseen_share",
      account_unseen_share (account), "converted", binaries_array (account),
      "warnings", warnings, "dropped", dropped_object (account), "used",
      reason_object (account, DROP_NONE));
  json_print (stream, report);
}
