/* The instances of a profile that a unit answers for.  Several units may claim
   one instance, and what none claims is lost to the build.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_CLAIMS_H
#define AFDO_ANNOTATE_CLAIMS_H

#include "common/annotate/steps.h"

/* What became of an instance, less the calls that are inlined in it.  */
struct claim
{
  const struct catalog_record *record;
  struct weight weight;
  /* No code was matched with it, so another claim may know better.  */
  bool is_presumed;
};

struct claimant
{
  struct unit *unit;
  struct map defined, declared; /* Sets of lookup keys.  */
  struct map claimed;           /* A set of records.  */
};

void claimant_init (struct claimant *claimant, struct unit *unit);
void claimant_deinit (struct claimant *claimant);

/* Each of these returns an stb array, which the caller frees.  Call them in
   this order.  */

/* The claims of FUNCTION's matches.  */
struct claim *claim_matched (struct claimant *claimant,
                             const struct function_counts *function);

/* Those of the definition FUNCTION, if it was left without a body, as is a
   thunk, an alias or a function that GCC has inlined everywhere.  */
struct claim *claim_bodiless (struct claimant *claimant,
                              const struct declaration *function);

/* Those of FUNCTION, if it was recorded in the unit's file and is unused.  */
struct claim *claim_unused (struct claimant *claimant,
                            const struct catalog_record *function);

#endif
