/* What the compiler did with hot code, and what it refused.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_REPORT_DECISIONS_H
#define AFDO_REPORT_DECISIONS_H

#include <stdbool.h>
#include <stdint.h>

/* Equal strings are equal pointers.  Either source may be null.  */
struct decision
{
  const char *function, *function_source; /* What was being compiled.  */
  const char *source;
  uint32_t line;
  const char *topic, *text;
  uint64_t count; /* In the compiler's own unit.  */
};

/* Add up the equal ones of the stb array *DECISIONS, and put the hottest
   first.  */
void decisions_rank (struct decision **decisions);

bool decision_is_refusal (const struct decision *decision);

/* Return the function that DECISION would inline or promote a call to, or
   null. The caller frees it.  */
char *decision_callee (const struct decision *decision);

/* Return the text of DECISION for people, which the caller frees.  */
char *decision_describe (const struct decision *decision);

#endif
