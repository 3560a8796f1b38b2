/* What became of every sample of a conversion.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_ACCOUNT_H
#define AFDO_CONVERT_ACCOUNT_H

#include "converter/estimate/execution.h"
#include "converter/report/time-use.h"

#include <stdio.h>

/* The part of one reason that fell in a binary, or in a function of it.  */
struct share
{
  const char *binary, *function; /* FUNCTION is null for a whole binary.  */
  struct amount amount;
};

struct reason_total
{
  struct amount amount;
  /* Stb arrays, which account_finish sorts with the largest first.  */
  struct share *binaries, *functions;
  /* What to do about the largest part that anything can be done about, or
     null; the size of that part; and that of all such parts.  */
  const char *advice;
  struct amount advice_for, avoidable;
};

/* A binary that was converted.  */
struct account_binary
{
  const char *path, *build_id;
  const char *matched_by; /* Null if no recorded binary was taken for it.  */
};

/* The amounts BY_REASON add up to TOTAL.  A zeroed account is empty.  */
struct account
{
  struct amount total;
  struct reason_total by_reason[N_DROP_REASONS];
  struct account_binary *binaries; /* An stb array.  */
  const char **warnings;           /* An stb array.  */
  /* The plain samples and ranges in converted binaries, and how many of them
     are the only one at their place.  */
  uint64_t observations, singletons;
  bool has_mismatch; /* A binary seems not to be the one that was recorded.  */
  struct time_use time;
  struct map strings;
};

/* Enter the totals and warnings of RECORDING, and what reached no binary.  It
   must still have all its binaries.  */
void account_add_recording (struct account *account,
                            const struct recording *recording);

/* Enter SAMPLES, which were not converted, under REASON.  Unless it is null,
   CAUSE takes the place of the usual advice.  */
void account_add_unused (struct account *account, enum drop_reason reason,
                         const struct recorded_binary *samples,
                         const char *cause);

/* Enter BINARY as converted, whether or not it got samples.  */
void account_add_binary (struct account *account, const struct binary *binary,
                         const char *matched_by);

/* Weigh how well SAMPLES, as they were counted, cover their code.  */
void account_add_coverage (struct account *account,
                           const struct recorded_binary *samples);

/* Enter the SAMPLES of BINARY as EXECUTION used or lost them.  This is
   cheaper after correlate, which reads the same debug information.  */
void account_add_execution (struct account *account, struct binary *binary,
                            const struct recorded_binary *samples,
                            const struct execution *execution);

/* Take over ERR, if there is one, as a warning.  */
void account_add_warning (struct account *account, struct error *err);

/* Sum and sort the shares.  Call this after the last addition.  */
void account_finish (struct account *account);
void account_deinit (struct account *account);

/* Return AMOUNT as a share of what was recorded of the chosen event: that of
   its samples or of its ranges, whichever is larger.  */
double account_share (const struct account *account, struct amount amount);

/* Return the advice for REASON if it concerns enough of the run, or null.  */
const char *account_hint (const struct account *account,
                          enum drop_reason reason);

/* Return the share of further samples that would fall where none has yet.  */
double account_unseen_share (const struct account *account);

/* Return whether the profile rests on enough samples to be trusted.  */
bool account_is_sufficient (const struct account *account);

/* Write ACCOUNT for people, with more detail if VERBOSE.  */
void account_print (const struct account *account, bool verbose, FILE *stream);
void account_write_json (const struct account *account, FILE *stream);

#endif
