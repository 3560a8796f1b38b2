/* What came of looking ahead.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ACCOUNT_H
#define AFDO_RECORD_LOOKAHEAD_ACCOUNT_H

#include "converter/record/lookahead/protocol.h"

#include <stdbool.h>

struct unfollowed
{
  const char *name;
  uint64_t count;
};

/* A zeroed one is empty.  */
struct look_account
{
  uint64_t paths, ends[N_PATH_ENDS];
  struct unfollowed *unfollowed; /* An stb array.  */
  uint64_t engine_failures;

  uint64_t pauses;
  int64_t total_pause, longest_pause;

  uint64_t refused, foreign; /* Processes that were not recorded.  */
  struct error *first_refusal;
};

void look_account_add_path (struct look_account *account,
                            const struct branch_path *path);
void look_account_add_pause (struct look_account *account, int64_t pause);

/* Count a process as refused for the reason ERR, which is taken over.  */
void look_account_add_refusal (struct look_account *account,
                               struct error *err);

void look_account_print (struct look_account *account);
void look_account_deinit (struct look_account *account);

#endif
