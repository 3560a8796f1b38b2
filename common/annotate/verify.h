/* Check the source of a function against what was recorded of it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_ANNOTATE_VERIFY_H
#define AFDO_ANNOTATE_VERIFY_H

#include "common/annotate/match.h"
#include "common/source/fingerprint.h"

/* A zeroed verifier has read nothing yet.  */
struct verifier
{
  struct source_index index;
  struct map by_function, by_versions;
  struct present_function **functions; /* An stb array.  */
  bool **verdicts;                     /* Likewise.  */
  bool saw_edit; /* Some function does not read as it did.  */
};

void verifier_deinit (struct verifier *verifier);

/* Find the tests of MATCH whose meaning has changed.  */
void verify_match (struct verifier *verifier, struct match *match);

#endif
