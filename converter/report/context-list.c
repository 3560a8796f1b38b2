/* The calling contexts of a profile, from the hottest down.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/context-list.h"

#include "common/format/text.h"
#include "common/util/base.h"
#include "converter/report/weight.h"
#include "converter/util/display.h"

static void
add_context (struct context_list *list, const struct profile *profile,
             const struct instance *instance, const char *path,
             uint64_t weight)
{
  if (!weight)
    return;
  struct listed_context listed
      = { xstrdup (path), instance, weight,
          profile_executions (profile, &instance->entry) };
  arrput (list->items, listed);
}

/* List the contexts within INSTANCE, which lies at PATH.  Return its weight
   without theirs.  */
static uint64_t
list_within (struct context_list *list, const struct profile *profile,
             const struct instance *instance, const char *path)
{
  uint64_t weight = instance_weight (
      profile, &(struct instance){ .points = instance->points });
  ARRAY_FOR_EACH (item, instance->inlined)
    {
      const struct instance *callee = *item;
      AUTO_FREE char *name = display_name (callee->id.name, false);
      AUTO_FREE char *inner = xasprintf ("%s:%" PRId32 FRAME_SEPARATOR "%s",
                                         path, callee->call.line, name);
      uint64_t own = list_within (list, profile, callee, inner);
      if (callee->kind == INSTANCE_INLINED)
        weight = saturating_add (weight, own);
      else
        add_context (list, profile, callee, inner, own);
    }
  return weight;
}

static int
compare_contexts (const void *left, const void *right)
{
  const struct listed_context *a = left, *b = right;
  if (a->weight != b->weight)
    return COMPARE (b->weight, a->weight);
  int order = strcmp (a->path, b->path);
  return order ? order : COMPARE (b->entry, a->entry);
}

void
context_list_init (struct context_list *list, const struct profile *profile,
                   bool with_bases)
{
  list->items = NULL;
  if (!profile->has_contexts)
    return;
  ARRAY_FOR_EACH (function, profile->functions)
    {
      AUTO_FREE char *name = display_name ((*function)->id.name, false);
      uint64_t weight = list_within (list, profile, *function, name);
      if (with_bases)
        add_context (list, profile, *function, name, weight);
    }
  ARRAY_SORT (list->items, compare_contexts);
}

void
context_list_deinit (struct context_list *list)
{
  ARRAY_FOR_EACH (item, list->items)
    free (item->path);
  arrfree (list->items);
}
