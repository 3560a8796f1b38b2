/* Which outcomes of a recorded jump lead where in GIMPLE.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_CONDITIONS_H
#define AFDO_PLUGIN_CONDITIONS_H

/* An outcome that a jump for a statement can have.  */
struct test_outcome
{
  edge way; /* Where control then goes; null if another jump decides.  */
  uint32_t outcome;
  /* The SSA name that is compared with zero, if it is an integer that no
     assignment defines; else null.  It may be a truth value from elsewhere. */
  tree foreign;
};

/* Return those of TEST, a gcond or a gswitch.  */
std::vector<test_outcome> test_outcomes (gimple *test);

/* Whether the result of CALL is no truth value, even once it is expanded.  */
bool returns_quantity (gimple *call);

#endif
