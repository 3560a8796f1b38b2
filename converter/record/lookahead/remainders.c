/* The unspent budgets of paths that system calls ended.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/record/lookahead/remainders.h"

#include "common/util/base.h"

/* The engine names the sites, so their number needs a limit.  */
#define MAX_SITES 65536

void
remainders_add (struct remainders *remainders, struct call_site site,
                struct budget budget)
{
  struct budgets *budgets
      = map_find (&remainders->by_site, &site, sizeof site);
  if (!budgets && arrlen (remainders->all) < MAX_SITES)
    {
      budgets = XCNEW (struct budgets);
      *map_slot (&remainders->by_site, &site, sizeof site) = budgets;
      arrput (remainders->all, budgets);
    }
  if (budgets && budgets->n < MAX_REMAINDERS)
    budgets->each[budgets->n++] = budget;
}

struct budgets
remainders_take (struct remainders *remainders, struct call_site site)
{
  struct budgets taken = { 0 };
  struct budgets *budgets
      = map_find (&remainders->by_site, &site, sizeof site);
  if (budgets)
    {
      taken = *budgets;
      budgets->n = 0;
    }
  return taken;
}

void
remainders_deinit (struct remainders *remainders)
{
  ARRAY_FREE_ALL (remainders->all);
  map_deinit (&remainders->by_site);
}
