/* Keep the loop optimizations that the profile turns on to hot loops.
   SPDX-License-Identifier: GPL-3.0-or-later

   No threshold can do that for two of them.  Interchange does not ask what is
   hot, and the vectorizer has one cost model for a whole function.  Both leave
   alone a loop that is marked not to be vectorized.  */

#include "plugin/gcc-compat.h"

#include "tree-scalar-evolution.h"

#include "plugin/add-pass.h"
#include "plugin/cold-loops.h"
#include "plugin/flags.h"
#include "plugin/thresholds.h"

/* The numbers of the loops that were marked for the sake of interchange.  */
static std::vector<int> marked;

/* GCC's guess for a deep nest, once inlined, can multiply a trace into a hot
   count.  */
static bool
is_only_guessed (class loop *loop)
{
  if (loop->header->count.reliable_p ())
    return false;
  for (; loop_outer (loop); loop = loop_outer (loop))
    if (is_unsampled (loop_preheader_edge (loop)->count ()))
      return true;
  return false;
}

static bool
is_cold (class loop *loop)
{
  if (is_hot (loop->header->count) && !is_only_guessed (loop))
    return false;
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    if (!is_cold (inner))
      return false;
  return !loop->force_vectorize;
}

static void
before_interchange (function *fun)
{
  marked.clear ();
  if (is_on_without_profile (&gcc_options::x_flag_loop_interchange))
    return;
  for (class loop *loop : loops_list (fun, 0))
    if (!loop->dont_vectorize && is_cold (loop))
      {
        loop->dont_vectorize = true;
        marked.push_back (loop->num);
      }
}

bool
suits_plain_cost_model (class loop *loop)
{
  if (!is_on_without_profile (&gcc_options::x_flag_tree_loop_vectorize))
    return false;
  if (COMPAT_CHEAP_VECTORS_HAVE_EPILOGUES
      || cost_model_without_profile () != VECT_COST_MODEL_VERY_CHEAP)
    return true;
  /* No iteration may be left over.  */
  tree rounds = number_of_latch_executions (loop);
  return rounds != chrec_dont_know
         && tree_ctz (fold_build2 (PLUS_EXPR, TREE_TYPE (rounds), rounds,
                                   build_one_cst (TREE_TYPE (rounds))))
                > 0;
}

static void
after_interchange (function *fun)
{
  for (int number : marked)
    if (class loop *loop = get_loop (fun, number))
      loop->dont_vectorize = false;
  for (class loop *loop : loops_list (fun, LI_ONLY_INNERMOST))
    if (is_cold (loop) && !suits_plain_cost_model (loop))
      loop->dont_vectorize = true;
}

static bool
has_feedback_flags (function *)
{
  return profile_info && flag_branch_probabilities;
}

void
register_cold_loop_passes (const char *name)
{
  add_function_pass (
      name, PASS_POS_INSERT_BEFORE, "linterchange", 1,
      { "*afdo_cold_loops", has_feedback_flags, before_interchange });
  add_function_pass (
      name, PASS_POS_INSERT_AFTER, "linterchange", 1,
      { "*afdo_cold_loops", has_feedback_flags, after_interchange });
}
