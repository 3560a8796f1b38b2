/* The sample account, for people.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/account.h"

#include "common/util/base.h"
#include "common/util/params.h"
#include "converter/util/display.h"

#include <math.h>

#define FEW_SHARES 3
#define MANY_SHARES 20

/* Unless asked for all, give details only of losses of this many percent.  */
#define NOTABLE_PERCENT 1.0

/* Used samples of a smaller share do not stand for the whole run.  */
#define MOST_OF_RUN 0.9

struct account_printer
{
  const struct account *account;
  bool verbose;
  FILE *stream;
};

static void
print_cell (FILE *stream, uint64_t part, uint64_t whole)
{
  if (part)
    fprintf (stream, "%10" PRIu64 " %5.1f%%", part, percentage (part, whole));
  else
    fprintf (stream, "%17s", "");
}

static void
print_amount (const struct account_printer *printer, struct amount amount)
{
  struct amount total = printer->account->total;
  print_cell (printer->stream, amount.samples, total.samples);
  if (total.ranges)
    print_cell (printer->stream, amount.ranges, total.ranges);
}

static void
print_share (const struct account_printer *printer, const struct share *share)
{
  AUTO_FREE char *function
      = share->function ? display_name (share->function, false) : NULL;
  print_amount (printer, share->amount);
  fputs (share->function ? "      " : "    ", printer->stream);
  display_text (printer->stream, function ? function : share->binary);
  putc ('\n', printer->stream);
}

/* Print the largest binaries of TOTAL, and under them its largest
   functions.  */
static void
print_shares (const struct account_printer *printer,
              const struct reason_total *total)
{
  size_t limit = printer->verbose ? MANY_SHARES : FEW_SHARES;
  for (size_t i = 0; i < arrlenu (total->binaries) && i < limit; i++)
    {
      print_share (printer, &total->binaries[i]);
      for (size_t j = 0; j < arrlenu (total->functions) && j < limit; j++)
        if (total->functions[j].binary == total->binaries[i].binary)
          print_share (printer, &total->functions[j]);
    }
}

static void
print_reason (const struct account_printer *printer, enum drop_reason reason)
{
  const struct reason_total *total = &printer->account->by_reason[reason];
  struct amount amount = total->amount, all = printer->account->total;
  if (!amount.samples && !amount.ranges)
    return;
  print_amount (printer, amount);
  fprintf (printer->stream, "  %s\n", drop_texts[reason].label);
  if (!printer->verbose && reason != DROP_NONE
      && percentage (amount.samples, all.samples) < NOTABLE_PERCENT
      && percentage (amount.ranges, all.ranges) < NOTABLE_PERCENT)
    return;
  print_shares (printer, total);
  const char *hint = account_hint (printer->account, reason);
  if (hint)
    {
      print_amount (printer, (struct amount){ 0 });
      fputs ("    hint: ", printer->stream);
      display_text (printer->stream, hint);
      putc ('\n', printer->stream);
    }
}

/* Whether so many samples could be saved that no longer run is called for.  */
static bool
losses_explain_lack (const struct account *account)
{
  double used = account_share (account, account->by_reason[DROP_NONE].amount);
  for (int reason = DROP_NONE + 1; reason < N_DROP_REASONS; reason++)
    {
      struct amount lost = account->by_reason[reason].avoidable;
      if (reason != DROP_OTHER_EVENT && reason != DROP_OTHER_BINARY
          && account_share (account, lost) > used
          && saturating_add (lost.samples, lost.ranges)
                 >= (uint64_t)params.min_observations)
        return true;
    }
  return false;
}

static void
print_verdict (const struct account *account, FILE *stream)
{
  ARRAY_FOR_EACH (binary, account->binaries)
    if (binary->matched_by)
      {
        display_text (stream, binary->path);
        fprintf (stream, " was matched by %s.\n", binary->matched_by);
      }
  /* An error or a warning then says what is wrong.  */
  if (!account->by_reason[DROP_NONE].binaries || account->has_mismatch)
    return;
  AUTO_FREE char *time = time_use_summary (&account->time);
  if (account->time.total > 0)
    fprintf (stream, "%s\n", time);
  if (account_is_sufficient (account))
    fprintf (stream,
             "There are enough samples: they reach the code of about %.0f%% "
             "of the run%s.\n",
             floor (100 * (1 - account_unseen_share (account))),
             account_share (account, account->by_reason[DROP_NONE].amount)
                     < MOST_OF_RUN
                 ? " in the converted code"
                 : "");
  else if (losses_explain_lack (account))
    fputs ("There are too few samples to trust, as most were dropped.\n",
           stream);
  else
    fputs ("There are too few samples to trust.  Record for longer, or with a "
           "shorter period.\n",
           stream);
}

void
account_print (const struct account *account, bool verbose, FILE *stream)
{
  if (!account->total.samples && !account->total.ranges)
    return;
  const struct account_printer printer = { account, verbose, stream };
  fprintf (stream, account->total.ranges ? "%10s%17s\n" : "%10s\n", "samples",
           "ranges");
  print_amount (&printer, account->total);
  fputs ("  recorded\n", stream);
  for (int reason = 0; reason < N_DROP_REASONS; reason++)
    print_reason (&printer, reason);
  print_verdict (account, stream);
}
