/* What came of looking ahead.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/account.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/record/lookahead/clock.h"
#include "converter/record/lookahead/cpu.h"
#include "converter/util/command.h"

#include <sys/param.h>

static void
count_unfollowed (struct look_account *account, const char *name)
{
  ARRAY_FOR_EACH (known, account->unfollowed)
    if (known->name == name)
      {
        known->count++;
        return;
      }
  arrput (account->unfollowed, ((struct unfollowed){ name, 1 }));
}

void
look_account_add_path (struct look_account *account,
                       const struct branch_path *path)
{
  account->paths++;
  account->ends[path->end]++;
  if (path->end == END_INSTRUCTION && cpu_instruction_name (path->end_number))
    count_unfollowed (account, cpu_instruction_name (path->end_number));
}

void
look_account_add_pause (struct look_account *account, int64_t pause)
{
  account->pauses++;
  account->total_pause += pause;
  account->longest_pause = MAX (account->longest_pause, pause);
}

void
look_account_add_refusal (struct look_account *account, struct error *err)
{
  if (account->refused++ == 0)
    account->first_refusal = err;
  else
    error_free (err);
}

static int
compare_unfollowed (const void *first, const void *second)
{
  const struct unfollowed *a = first, *b = second;
  return (a->count != b->count ? COMPARE (b->count, a->count)
                               : strcmp (a->name, b->name));
}

static void
append_count (char **list, const char *name, uint64_t count)
{
  if (count == 0)
    return;
  AUTO_FREE char *old = *list;
  *list = xasprintf ("%s%s%s %" PRIu64, old ? old : "", old ? ", " : "", name,
                     count);
}

static void
print_early_ends (struct look_account *account)
{
  AUTO_FREE char *list = NULL;
  append_count (&list, "system calls", account->ends[END_SYSTEM_CALL]);
  append_count (&list, "unreadable memory", account->ends[END_MEMORY]);
  append_count (&list, "tests of the time", account->ends[END_TIME]);
  append_count (&list, "faults", account->ends[END_FAULT]);
  append_count (&list, "the limit on pauses", account->ends[END_STOPPED]);
  ARRAY_SORT (account->unfollowed, compare_unfollowed);
  ARRAY_FOR_EACH (instruction, account->unfollowed)
    append_count (&list, instruction->name, instruction->count);
  if (list)
    command_note ("records were cut short by: %s", list);
}

void
look_account_print (struct look_account *account)
{
  if (account->pauses)
    command_note ("looked ahead %" PRIu64 " times; a pause took %" PRId64
                  " us on average and %" PRId64 " us at most",
                  account->paths,
                  account->total_pause / (int64_t)account->pauses
                      / MICROSECOND,
                  account->longest_pause / MICROSECOND);
  print_early_ends (account);
  if (account->engine_failures)
    command_note ("warning: %" PRIu64 " records were lost, since the process "
                  "that looks ahead died or hung",
                  account->engine_failures);
  if (account->refused)
    command_note ("warning: %" PRIu64 " processes were not recorded in full; "
                  "for the first, %s",
                  account->refused, account->first_refusal->message);
  if (account->foreign)
    command_note ("warning: %" PRIu64 " processes were not recorded, since "
                  "their programs are unreadable or for another architecture; "
                  "use --mode timer",
                  account->foreign);
}

void
look_account_deinit (struct look_account *account)
{
  arrfree (account->unfollowed);
  error_free (account->first_refusal);
}
