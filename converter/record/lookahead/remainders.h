/* The unspent budgets of paths that system calls ended.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_REMAINDERS_H
#define AFDO_RECORD_LOOKAHEAD_REMAINDERS_H

/* No path leads through a system call, so the code just after one would be
   seen too seldom.  The budget that such a path has left is therefore kept,
   and spent when a thread is next found leaving the same call.  Without a
   remainder such a thread is not followed: its time was the kernel's.  */

#include "common/util/map.h"
#include "converter/record/lookahead/budget.h"

#define MAX_REMAINDERS 64

/* It is the same in all processes of one program.  */
struct call_site
{
  const struct image *program;
  uint32_t number;
  uint32_t offset; /* In its page, of the address after the call.  */
};

struct budgets
{
  uint32_t n;
  struct budget each[MAX_REMAINDERS];
};

/* A zeroed set is empty.  */
struct remainders
{
  struct map by_site;
  struct budgets **all; /* An stb array.  */
};

void remainders_add (struct remainders *remainders, struct call_site site,
                     struct budget budget);

/* Remove and return those of SITE.  */
struct budgets remainders_take (struct remainders *remainders,
                                struct call_site site);

void remainders_deinit (struct remainders *remainders);

#endif
