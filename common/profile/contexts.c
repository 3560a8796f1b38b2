/* Folding the calling contexts of a profile back into its functions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/contexts.h"

#include "common/util/base.h"

struct folder
{
  struct profile *copy;
  bool keeps_chosen;
  struct map bases; /* Functions of COPY, by identity and compiler.  */
};

/* The strings of ID belong to the original profile.  */
static void **
base_slot (struct folder *folder, const struct identity *id, uint32_t compiler)
{
  const uintptr_t key[] = { (uintptr_t)id->name, (uintptr_t)id->unit,
                            (uintptr_t)id->source, id->line, compiler };
  return map_slot (&folder->bases, key, sizeof key);
}

static struct instance *
base_of (struct folder *folder, const struct identity *id, uint32_t compiler)
{
  struct instance *base = *base_slot (folder, id, compiler);
  return base ? base : profile_function (folder->copy, id, 0, compiler);
}

/* Add FROM, which lies in a function that COMPILER built, to TO.  */
static void
fold (struct folder *folder, struct instance *to, const struct instance *from,
      uint32_t compiler)
{
  struct instance own = *from;
  own.inlined = NULL;
  instance_add (folder->copy, to, &own);
  ARRAY_FOR_EACH (item, from->inlined)
    {
      const struct instance *callee = *item;
      bool stays
          = callee->kind == INSTANCE_INLINED
            || (callee->kind == INSTANCE_CHOSEN && folder->keeps_chosen);
      fold (folder,
            stays ? instance_callee (folder->copy, to, callee->call,
                                     &callee->id, callee->kind)
                  : base_of (folder, &callee->id, compiler),
            callee, compiler);
    }
}

static struct instance *
counterpart (struct profile *copy, const struct instance *function)
{
  return profile_function (copy, &function->id, function->shape,
                           function->compiler);
}

static const struct profile *
fold_profile (const struct profile *profile, bool keeps_chosen,
              struct profile *copy)
{
  if (!profile->has_contexts)
    return profile;
  struct folder folder = { .copy = copy, .keeps_chosen = keeps_chosen };
  profile_copy_heading (copy, profile);
  ARRAY_FOR_EACH (function, profile->functions)
    *base_slot (&folder, &(*function)->id, (*function)->compiler)
        = counterpart (copy, *function);
  ARRAY_FOR_EACH (function, profile->functions)
    {
      struct instance *to = counterpart (copy, *function);
      function_note_run (to, (*function)->first_run);
      fold (&folder, to, *function, to->compiler);
    }
  map_deinit (&folder.bases);
  profile_sort (copy);
  return copy;
}

const struct profile *
profile_without_contexts (const struct profile *profile, struct profile *copy)
{
  return fold_profile (profile, false, copy);
}

const struct profile *
profile_with_chosen_contexts (const struct profile *profile,
                              struct profile *copy)
{
  return fold_profile (profile, true, copy);
}

bool
instance_has_context (const struct instance *instance, enum instance_kind kind)
{
  ARRAY_FOR_EACH (callee, instance->inlined)
    if ((*callee)->kind == kind || instance_has_context (*callee, kind))
      return true;
  return false;
}

/* Take the entries of CONTEXT off the target of CALL that names it.  */
static void
remove_calls (const struct point *call, const struct instance *context)
{
  ARRAY_FOR_EACH (target, call->targets)
    if (target->name == context->id.name && target->unit == context->id.unit)
      for (int kind = 0; kind < N_EVIDENCES; kind++)
        if (__builtin_sub_overflow (target->counts.of[kind],
                                    context->entry.of[kind],
                                    &target->counts.of[kind]))
          target->counts.of[kind] = 0;
}

void
instance_inline_contexts (struct instance *instance)
{
  ARRAY_FOR_EACH (callee, instance->inlined)
    {
      const struct point *call
          = (*callee)->kind == INSTANCE_INLINED
                ? NULL
                : instance_find_point (instance, (*callee)->call, POINT_CODE);
      if (call)
        remove_calls (call, *callee);
      instance_inline_contexts (*callee);
    }
}
