/* What became of every sample of a conversion.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/account.h"

#include "common/base.h"
#include "common/error.h"
#include "converter/input/tally.h"

/* Below this many observations, even the hot counts are mostly noise.  */
#define MIN_OBSERVATIONS 1000
#define MAX_UNSEEN_SHARE 0.15
#define MAX_MISFIT_SHARE 0.2

const struct drop_text drop_texts[N_DROP_REASONS] = {
  [DROP_NONE] = { "used", "used", NULL },
  [DROP_OTHER_BUILD]
  = { "other_build", "in another build of the binary",
      "give -b the very build that was recorded, or record again" },
  [DROP_NO_DEBUG_INFO]
  = { "no_debug_info", "in code without debug information",
      "build that code with -g, or give --debug-dir" },
  [DROP_NO_FILE] = { "no_file", "in a binary that cannot be opened",
                     "give its file with -b, or its root with --symfs" },
  [DROP_OTHER_BINARY] = { "other_binary", "in another binary",
                          "add -b for each of those that you will rebuild" },
  [DROP_STUB] = { "plt_stub", "in the linker's stubs (PLT)",
                  "these are normal; building with -fno-plt avoids them" },
  [DROP_NO_FUNCTION]
  = { "no_function", "outside any function",
      "a few are normal; if there are many, give -b the unstripped build "
      "that was recorded" },
  [DROP_NO_INSTRUCTION]
  = { "no_instruction", "in the middle of an instruction",
      "the binary may have changed; give -b the build that was recorded" },
  [DROP_BAD_RANGE]
  = { "bad_range", "on a path that the code cannot take",
      "interrupts cause a few; if there are many, record every branch (-b) "
      "and check the build" },
  [DROP_NO_MAPPING]
  = { "no_mapping", "at an address with no mapping",
      "record user code only (:u) with a larger buffer (-m), and give perf "
      "script --show-mmap-events" },
  [DROP_NO_BRANCHES] = { "no_branches", "without branch records",
                         "a few are normal; if there are many, give "
                         "--ignore-branches" },
  [DROP_OTHER_EVENT]
  = { "other_event", "of another event", "choose the event with --event" },
};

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

void
account_add_recording (struct account *account,
                       const struct recording *recording)
{
  add_amount (&account->total, recording->total);
  for (int reason = 0; reason < N_DROP_REASONS; reason++)
    enter (account, reason, NULL, NULL, recording->skipped[reason]);
  ARRAY_FOR_EACH (warning, recording->warnings)
    arrput (account->warnings, map_intern (&account->strings, *warning));
}

void
account_add_unused (struct account *account, enum drop_reason reason,
                    const struct recorded_binary *samples)
{
  struct amount amount = { samples->plain.samples + samples->own_stacks,
                           tally_total (samples->ranges) };
  enter (account, reason, samples->path ? samples->path : "(no name)", NULL,
         amount);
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

/* Return the drop reason of whole samples with branch records: none if any of
   their ranges was used, else that of most ranges.  */
static enum drop_reason
reason_for_stacks (const struct execution *execution)
{
  ARRAY_FOR_EACH (function, execution->functions)
    if (function->samples)
      return DROP_NONE;
  const struct loss *largest = NULL;
  ARRAY_FOR_EACH (loss, execution->losses)
    if (!largest || loss->count > largest->count)
      largest = loss;
  return largest ? largest->reason : DROP_BAD_RANGE;
}

/* Without a build id, the only sign of another build is that the samples do
   not fit the code.  */
static void
check_fit (struct account *account, const char *path,
           const struct recorded_binary *samples,
           const struct execution *execution)
{
  double misfits = 0;
  ARRAY_FOR_EACH (loss, execution->losses)
    if (loss->reason == DROP_NO_INSTRUCTION || loss->reason == DROP_BAD_RANGE)
      misfits += (double)loss->count;
  double all = (double)tally_total (samples->addresses)
               + (double)tally_total (samples->ranges);
  if (!samples->build_id && misfits > MAX_MISFIT_SHARE * all)
    account_add_warning (
        account, error_new ("%s: %.0f%% of its samples do not fit its code, "
                            "so it is probably not the build that was "
                            "recorded; give -b that one, or record again",
                            path, 100 * misfits / all));
}

void
account_add_execution (struct account *account, const struct binary *binary,
                       const struct recorded_binary *samples,
                       const struct execution *execution)
{
  const char *path = binary_path (binary);
  ARRAY_FOR_EACH (function, execution->functions)
    enter (account, DROP_NONE, path, function->code.symbol->name,
           amount_of (samples, function->samples));
  ARRAY_FOR_EACH (loss, execution->losses)
    enter (account, loss->reason, path,
           loss->symbol ? loss->symbol->name : NULL,
           amount_of (samples, loss->count));
  enter (account, reason_for_stacks (execution), path, NULL,
         (struct amount){ .samples = samples->own_stacks });
  check_fit (account, path, samples, execution);
}

void
account_add_warning (struct account *account, struct error *err)
{
  if (err)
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
  if (a->amount.ranges != b->amount.ranges)
    return COMPARE (b->amount.ranges, a->amount.ranges);
  if (a->amount.samples != b->amount.samples)
    return COMPARE (b->amount.samples, a->amount.samples);
  return compare_places (a, b);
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
  map_deinit (&account->strings);
}

enum drop_reason
account_main_loss (const struct account *account)
{
  /* What befell the wanted binary counts for more than what lay elsewhere.  */
  static const enum drop_reason telling[]
      = { DROP_OTHER_BUILD, DROP_NO_DEBUG_INFO, DROP_NO_INSTRUCTION,
          DROP_NO_FUNCTION };
  for (size_t i = 0; i < ARRAY_SIZE (telling); i++)
    if (account->by_reason[telling[i]].binaries)
      return telling[i];
  enum drop_reason largest = DROP_BAD_RANGE;
  for (int reason = DROP_NONE + 1; reason < N_DROP_REASONS; reason++)
    if (account->by_reason[reason].amount.samples
        > account->by_reason[largest].amount.samples)
      largest = reason;
  return largest;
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
  return (saturating_add (used.samples, used.ranges) >= MIN_OBSERVATIONS
          && account_unseen_share (account) <= MAX_UNSEEN_SHARE);
}
