/* What the compiler did with hot code, and what it refused.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/decisions.h"

#include "common/util/base.h"
#include "converter/util/display.h"

/* What a late pass says of a call that stayed indirect.  The reason, if there
   is one, is in a decision that sorts just after it.  */
#define NOT_PROMOTED "not promoted"

static int
compare_places (const struct decision *a, const struct decision *b)
{
  const char *ours[]
      = { a->function, a->function_source, a->source, a->topic };
  const char *theirs[]
      = { b->function, b->function_source, b->source, b->topic };
  for (size_t i = 0; i < ARRAY_SIZE (ours); i++)
    {
      /* A link may know the files by other paths than their units did.  */
      int order = strcmp (lbasename (ours[i] ? ours[i] : ""),
                          lbasename (theirs[i] ? theirs[i] : ""));
      if (order)
        return order;
    }
  return COMPARE (a->line, b->line);
}

static int
compare_subjects (const void *left, const void *right)
{
  const struct decision *a = left, *b = right;
  int order = compare_places (a, b);
  return order ? order : strcmp (a->text, b->text);
}

static int
compare_counts (const void *left, const void *right)
{
  const struct decision *a = left, *b = right;
  return a->count != b->count ? COMPARE (b->count, a->count)
                              : compare_subjects (a, b);
}

void
decisions_rank (struct decision **decisions)
{
  struct decision *sums = NULL;
  ARRAY_SORT (*decisions, compare_subjects);
  ARRAY_FOR_EACH (decision, *decisions)
    {
      struct decision *last = sums ? &arrlast (sums) : NULL;
      if (last && compare_subjects (last, decision) == 0)
        last->count = saturating_add (last->count, decision->count);
      else if (last && compare_places (last, decision) == 0
               && strcmp (last->text, NOT_PROMOTED) == 0)
        *last = *decision;
      else
        arrput (sums, *decision);
    }
  ARRAY_SORT (sums, compare_counts);
  arrfree (*decisions);
  *decisions = sums;
}

bool
decision_is_refusal (const struct decision *decision)
{
  return starts_with (decision->text, "not ");
}

/* Return where the callee's name begins in the text of DECISION, or null.  */
static const char *
find_callee (const struct decision *decision)
{
  const char *text = decision->text
                     + (decision_is_refusal (decision) ? strlen ("not ") : 0);
  static const char *const verbs[] = { "inlined ", "promoted to " };
  for (size_t i = 0; i < ARRAY_SIZE (verbs); i++)
    if (starts_with (text, verbs[i]))
      return text + strlen (verbs[i]);
  return NULL;
}

char *
decision_callee (const struct decision *decision)
{
  const char *name = find_callee (decision);
  return name ? xstrndup (name, strcspn (name, ":")) : NULL;
}

char *
decision_describe (const struct decision *decision)
{
  if (strcmp (decision->text, NOT_PROMOTED) == 0)
    return xstrdup (NOT_PROMOTED ": the profile has no frequent target that "
                                 "can be called directly from here");
  AUTO_FREE char *callee = decision_callee (decision);
  if (!callee)
    return xstrdup (decision->text);
  const char *start = find_callee (decision);
  AUTO_FREE char *shown = display_name (callee, false);
  return xasprintf ("%.*s%s%s", (int)(start - decision->text), decision->text,
                    shown, start + strlen (callee));
}
