/* Keep the inlining without which a program may not build.
   SPDX-License-Identifier: GPL-3.0-or-later

   Some inline functions work only when inlined, and at -O2 they always are.
   But GCC does not inline a call that a profile shows to be cold.  */

#include "plugin/gcc-compat.h"

#include "langhooks.h"

#include "plugin/growth.h"
#include "plugin/needed-inlining.h"
#include "plugin/sections.h"

/* Whether STMT wants a constant for an operand that is not yet one.  */
static bool
lacks_immediate (const gasm *stmt)
{
  for (unsigned i = 0; i < gimple_asm_ninputs (stmt); i++)
    {
      tree input = gimple_asm_input_op (stmt, i);
      const char *constraint
          = TREE_STRING_POINTER (TREE_VALUE (TREE_PURPOSE (input)));
      /* On every target, I to P are ranges of integers.  */
      if (!constraint[strspn (constraint, "insEFIJKLMNOP,")]
          && TREE_CODE (TREE_VALUE (input)) == SSA_NAME)
        return true;
    }
  return false;
}

/* Whether STMT is an error unless constant arguments settle it.  NEEDY has the
   functions that are known to hold such statements.  */
static bool
needs_constants (const gimple *stmt, hash_set<tree> &needy)
{
  if (const gasm *assembly = dyn_cast<const gasm *> (stmt))
    return lacks_immediate (assembly);
  tree callee = is_gimple_call (stmt) ? gimple_call_fndecl (stmt) : NULL_TREE;
  return callee
         && (needy.contains (callee)
             || lookup_attribute ("error", DECL_ATTRIBUTES (callee)));
}

static bool
needs_constants (cgraph_node *node, hash_set<tree> &needy)
{
  if (!DECL_ARGUMENTS (node->decl))
    return false;
  basic_block bb;
  FOR_EACH_BB_FN (bb, DECL_STRUCT_FUNCTION (node->decl))
    for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
         gsi_next (&gsi))
      if (needs_constants (gsi_stmt (gsi), needy))
        return true;
  return false;
}

/* In C, no unit need have a definition of an "inline" function to call.  */
static bool
may_lack_definition (cgraph_node *node)
{
  return lang_GNU_C () && DECL_EXTERNAL (node->decl);
}

/* Whether a build without a profile may have inlined every call of NODE.  */
static bool
may_vanish (cgraph_node *node)
{
  tree decl = node->decl;
  if (!node->has_gimple_body_p () || !gimple_has_body_p (decl)
      || !DECL_DECLARED_INLINE_P (decl) || !opt_for_fn (decl, optimize)
      || !node->can_remove_if_no_direct_calls_p ())
    return false;
  /* Most of such a body goes once its arguments are known.  */
  return function_size (node)
         <= opt_for_fn (decl, param_max_inline_insns_single)
                * opt_for_fn (decl, param_inline_heuristics_hint_percent)
                / 100;
}

/* Whether NODE has counts, and a section that its code must stay in.  */
static bool
is_counted_in_named_section (cgraph_node *node)
{
  function *fun = DECL_STRUCT_FUNCTION (node->decl);
  return *named_section (node->decl) && fun && fun->cfg
         && profile_status_for_fn (fun) == PROFILE_READ;
}

/* Out of line, an inline callee would lie outside its caller's section.  ORDER
   has callers first.  */
static void
keep_code_in_sections (const std::vector<cgraph_node *> &order)
{
  hash_set<cgraph_node *> inlined;
  for (cgraph_node *node : order)
    if (inlined.contains (node) || is_counted_in_named_section (node))
      for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (may_vanish (call->callee) && !call->recursive_p ())
          {
            DECL_DISREGARD_INLINE_LIMITS (call->callee->decl) = 1;
            inlined.add (call->callee);
          }
}

void
keep_needed_inlining ()
{
  std::vector<cgraph_node *> order (symtab->cgraph_count);
  order.resize (ipa_reverse_postorder (order.data ()));
  keep_code_in_sections (order);
  std::reverse (order.begin (), order.end ());
  hash_set<tree> needy;
  for (cgraph_node *node : order)
    {
      if (!may_vanish (node))
        continue;
      if (needs_constants (node, needy))
        needy.add (node->decl);
      if (needy.contains (node->decl) || may_lack_definition (node))
        DECL_DISREGARD_INLINE_LIMITS (node->decl) = 1;
    }
}
