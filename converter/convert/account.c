/* What became of every sample of a conversion.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/account.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "common/util/params.h"
#include "converter/binary/source-map.h"
#include "converter/input/tally.h"

#include <math.h>

static void
add_amount (struct amount *to, struct amount from)
{
  to->samples = saturating_add (to->samples, from.samples);
  to->ranges = saturating_add (to->ranges, from.ranges);
}

static bool
is_nothing (struct amount amount)
{
  return !amount.samples && !amount.ranges;
}

/* Enter AMOUNT under REASON.  BINARY and FUNCTION may be null.  */
static void
enter (struct account *account, enum drop_reason reason, const char *binary,
       const char *function, struct amount amount)
{
  if (is_nothing (amount))
    return;
  struct reason_total *total = &account->by_reason[reason];
  add_amount (&total->amount, amount);
  struct share share
      = { map_intern (&account->strings, binary), NULL, amount };
  if (binary)
    arrput (total->binaries, share);
  share.function = map_intern (&account->strings, function);
  if (function)
    arrput (total->functions, share);
}

static int
compare_amounts (struct amount a, struct amount b)
{
  return (a.ranges != b.ranges ? COMPARE (a.ranges, b.ranges)
                               : COMPARE (a.samples, b.samples));
}

/* Note that ADVICE, unless null, would save AMOUNT from REASON.  */
static void
advise (struct account *account, enum drop_reason reason, struct amount amount,
        const char *advice)
{
  struct reason_total *total = &account->by_reason[reason];
  if (!advice)
    return;
  add_amount (&total->avoidable, amount);
  if (compare_amounts (amount, total->advice_for) > 0)
    {
      total->advice = map_intern (&account->strings, advice);
      total->advice_for = amount;
    }
}

void
account_add_recording (struct account *account,
                       const struct recording *recording)
{
  add_amount (&account->total, recording->total);
  time_use_add_recording (&account->time, recording);
  for (int reason = 0; reason < N_DROP_REASONS; reason++)
    {
      const char *advice = drop_texts[reason].advice;
      if (reason == DROP_NO_MAPPING && recording->first_script)
        advice = "give perf script --show-mmap-events, and record user code "
                 "only (perf record -e EVENT:u)";
      enter (account, reason, NULL, NULL, recording->skipped[reason]);
      advise (account, reason, recording->skipped[reason], advice);
    }
  ARRAY_FOR_EACH (warning, recording->warnings)
    arrput (account->warnings, map_intern (&account->strings, *warning));
}

void
account_add_unused (struct account *account, enum drop_reason reason,
                    const struct recorded_binary *samples, const char *cause)
{
  struct amount amount = { samples->plain.samples + samples->own_stacks,
                           tally_total (samples->ranges) };
  enter (account, reason, samples->path ? samples->path : "(no name)", NULL,
         amount);
  /* Most who record the kernel do not mean to rebuild it.  */
  if (recorded_binary_is_user_file (samples) || reason == DROP_OTHER_BUILD
      || cause)
    advise (account, reason, amount,
            cause ? cause : drop_texts[reason].advice);
}

void
account_add_binary (struct account *account, const struct binary *binary,
                    const char *matched_by)
{
  struct account_binary entry
      = { map_intern (&account->strings, binary_path (binary)),
          map_intern (&account->strings, binary_build_id (binary)),
          matched_by };
  arrput (account->binaries, entry);
}

static void
observe (struct account *account, const struct tally_entry *entries)
{
  account->observations
      = saturating_add (account->observations, tally_total (entries));
  ARRAY_FOR_EACH (entry, entries)
    account->singletons += entry->count == 1;
}

void
account_add_coverage (struct account *account,
                      const struct recorded_binary *samples)
{
  observe (account, samples->addresses);
  observe (account, samples->ranges);
}

/* SAMPLES are of one kind, so each count of an execution is of that kind.  */
static struct amount
amount_of (const struct recorded_binary *samples, uint64_t count)
{
  return (samples->addresses ? (struct amount){ .samples = count }
                             : (struct amount){ .ranges = count });
}

/* The samples of one binary, while they are being entered.  */
struct binary_total
{
  struct account *account;
  const char *path;
  const struct recorded_binary *samples;
  uint64_t counts[N_DROP_REASONS];
  /* The largest function with each reason, and what is known of the cause.  */
  struct
  {
    uint64_t count;
    const char *cause;
  } largest[N_DROP_REASONS];
};

static void
enter_function (struct binary_total *total, const struct symbol *symbol,
                enum drop_reason reason, const char *cause, uint64_t count)
{
  enter (total->account, reason, total->path, symbol ? symbol->name : NULL,
         amount_of (total->samples, count));
  total->counts[reason] = saturating_add (total->counts[reason], count);
  if (count > total->largest[reason].count)
    {
      total->largest[reason].count = count;
      total->largest[reason].cause = cause;
    }
}

static const char *
advice_in_binary (const struct binary_total *total, enum drop_reason reason)
{
  if (total->largest[reason].cause)
    return total->largest[reason].cause;
  /* It would be to give the very build that was given.  */
  if (reason == DROP_NO_INSTRUCTION && total->samples->build_id)
    return NULL;
  return drop_texts[reason].advice;
}

/* Return the drop reason of whole samples with branch records: none if any of
   their ranges was used, else that of most ranges.  */
static enum drop_reason
reason_for_stacks (const uint64_t *counts)
{
  enum drop_reason largest = DROP_BAD_RANGE;
  for (int reason = 0; reason < N_DROP_REASONS; reason++)
    if (counts[reason] > counts[largest])
      largest = reason;
  return counts[DROP_NONE] ? DROP_NONE : largest;
}

/* Without a build id, the only sign of another build is that the samples do
   not fit the code.  */
static void
check_fit (const struct binary_total *total)
{
  struct account *account = total->account;
  const struct recorded_binary *samples = total->samples;
  uint64_t mismatchs = saturating_add (total->counts[DROP_NO_INSTRUCTION],
                                       total->counts[DROP_BAD_RANGE]);
  double all = (double)tally_total (samples->addresses)
               + (double)tally_total (samples->ranges);
  if (samples->build_id || (double)mismatchs <= params.max_mismatch_share * all
      || account_share (account, amount_of (samples, mismatchs))
             < params.min_advised_share)
    return;
  account->has_mismatch = true;
  account_add_warning (
      account, error_new ("%s: %.0f%% of its samples do not fit its code, "
                          "so it is probably not the build that was "
                          "recorded; give -b that one, or record again",
                          total->path, 100 * (double)mismatchs / all));
}

void
account_add_execution (struct account *account, struct binary *binary,
                       const struct recorded_binary *samples,
                       const struct execution *execution)
{
  struct binary_total total
      = { account, binary_path (binary), .samples = samples };
  ARRAY_FOR_EACH (function, execution->functions)
    {
      const struct symbol *symbol = function->code.symbol;
      struct map_failure failure = source_map_failure (binary, symbol);
      enter_function (&total, symbol, failure.reason, failure.message,
                      function->samples);
    }
  ARRAY_FOR_EACH (loss, execution->losses)
    enter_function (&total, loss->symbol, loss->reason, NULL, loss->count);
  enter (account, reason_for_stacks (total.counts), total.path, NULL,
         (struct amount){ .samples = samples->own_stacks });

  for (int reason = 0; reason < N_DROP_REASONS; reason++)
    advise (account, reason, amount_of (samples, total.counts[reason]),
            advice_in_binary (&total, reason));
  const char *damage = total.largest[DROP_BAD_DEBUG_INFO].cause;
  if (damage)
    account_add_warning (account, error_new ("%s", damage));
  check_fit (&total);
}

static bool
has_warning (const struct account *account, const char *message)
{
  ARRAY_FOR_EACH (warning, account->warnings)
    if (strcmp (*warning, message) == 0)
      return true;
  return false;
}

void
account_add_warning (struct account *account, struct error *err)
{
  if (err && !has_warning (account, err->message))
    arrput (account->warnings, map_intern (&account->strings, err->message));
  error_free (err);
}

static int
compare_places (const void *left, const void *right)
{
  const struct share *a = left, *b = right;
  int order = strcmp (a->binary, b->binary);
  return order || !a->function ? order : strcmp (a->function, b->function);
}

static int
compare_sizes (const void *left, const void *right)
{
  const struct share *a = left, *b = right;
  int order = compare_amounts (b->amount, a->amount);
  return order ? order : compare_places (a, b);
}

static void
rank_shares (struct share **shares)
{
  struct share *sums = NULL;
  ARRAY_SORT (*shares, compare_places);
  ARRAY_FOR_EACH (share, *shares)
    if (sums && compare_places (&arrlast (sums), share) == 0)
      add_amount (&arrlast (sums).amount, share->amount);
    else
      arrput (sums, *share);
  ARRAY_SORT (sums, compare_sizes);
  arrfree (*shares);
  *shares = sums;
}

void
account_finish (struct account *account)
{
  for (int reason = 0; reason < N_DROP_REASONS; reason++)
    {
      rank_shares (&account->by_reason[reason].binaries);
      rank_shares (&account->by_reason[reason].functions);
    }
}

void
account_deinit (struct account *account)
{
  for (int reason = 0; reason < N_DROP_REASONS; reason++)
    {
      arrfree (account->by_reason[reason].binaries);
      arrfree (account->by_reason[reason].functions);
    }
  arrfree (account->binaries);
  arrfree (account->warnings);
  time_use_deinit (&account->time);
  map_deinit (&account->strings);
}

double
account_share (const struct account *account, struct amount amount)
{
  uint64_t samples = account->total.samples
                     - account->by_reason[DROP_OTHER_EVENT].amount.samples;
  return fmax ((double)amount.samples / fmax ((double)samples, 1),
               (double)amount.ranges
                   / fmax ((double)account->total.ranges, 1));
}

const char *
account_hint (const struct account *account, enum drop_reason reason)
{
  const struct reason_total *total = &account->by_reason[reason];
  double least = drop_texts[reason].is_normal ? params.min_advised_normal_share
                                              : params.min_advised_share;
  if (account_share (account, total->avoidable) < least
      || has_warning (account, total->advice))
    return NULL;
  return total->advice;
}

double
account_unseen_share (const struct account *account)
{
  /* The Good-Turing estimate.  */
  return (account->observations
              ? (double)account->singletons / (double)account->observations
              : 1);
}

bool
account_is_sufficient (const struct account *account)
{
  struct amount used = account->by_reason[DROP_NONE].amount;
  return (saturating_add (used.samples, used.ranges)
              >= (uint64_t)params.min_observations
          && account_unseen_share (account) <= params.max_unseen_share
          && !account->has_mismatch);
}
