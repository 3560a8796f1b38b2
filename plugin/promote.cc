/* Promote indirect and virtual calls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/arguments.h"
#include "plugin/dumps.h"
#include "plugin/promote-link.h"
#include "plugin/promote.h"
#include "plugin/sections.h"
#include "plugin/thresholds.h"

/* Whether a new reference to NODE cannot make the link fail.  */
static bool
can_refer_to (cgraph_node *node)
{
  if (node->inlined_to || node->alias || node->comdat_local_p ())
    return false;
  bool is_virtual = DECL_VIRTUAL_P (node->decl);
  if (node->definition && !DECL_EXTERNAL (node->decl))
    return node->address_taken || is_virtual || TREE_PUBLIC (node->decl);
  return node->address_taken && !is_virtual;
}

/* Whether CALL is virtual, and goes through the slot of the function DECL.  */
static bool
fills_slot (const gcall *call, tree decl)
{
  tree called = gimple_call_fn (call);
  return TREE_CODE (called) == OBJ_TYPE_REF
         && tree_int_cst_equal (OBJ_TYPE_REF_TOKEN (called),
                                DECL_VINDEX (decl));
}

/* Return the function of this unit that TARGET of CALL names, or null.  */
static cgraph_node *
find_target (unit_profile &profile, const gcall *call,
             const call_count &target)
{
  auto is_target = [&] (tree decl) {
    return catalog_names (&profile.catalog, &target.callee,
                          profile.declare (decl));
  };
  cgraph_node *node, *found = nullptr;
  FOR_EACH_FUNCTION (node)
    {
      if (!can_refer_to (node))
        continue;
      /* The variants of a destructor have one name when they are inlined.  */
      if (fills_slot (call, node->decl)
          && is_target (DECL_ORIGIN (node->decl)))
        return node;
      if (!found && is_target (node->decl))
        found = node;
    }
  return found;
}

/* Whether the function DECL takes and returns what CALL says.  */
static bool
type_fits (const gcall *call, tree decl)
{
  tree type = TREE_TYPE (decl), called = gimple_call_fntype (call);
  if (!types_compatible_p (TREE_TYPE (called), TREE_TYPE (type))
      || !comp_type_attributes (called, type)
      || stdarg_p (called) != stdarg_p (type) || DECL_STATIC_CHAIN (decl))
    return false;

  unsigned n = 0;
  for (tree list = TYPE_ARG_TYPES (type);
       list && !VOID_TYPE_P (TREE_VALUE (list)); list = TREE_CHAIN (list), n++)
    {
      if (n == gimple_call_num_args (call))
        return false;
      tree formal = TREE_VALUE (list);
      tree actual = TREE_TYPE (gimple_call_arg (call, n));
      /* Small integers may be widened, and objects go by reference.  */
      if (!useless_type_conversion_p (formal, actual)
          && !(INTEGRAL_TYPE_P (formal) && actual == integer_type_node
               && TYPE_PRECISION (formal) < TYPE_PRECISION (actual))
          && !(TREE_ADDRESSABLE (formal) && POINTER_TYPE_P (actual)))
        return false;
    }
  return n == gimple_call_num_args (call) || stdarg_p (type);
}

/* Return why CALL must not be promoted to TARGET, or null.  */
static const char *
obstacle (const gcall *call, const cgraph_node *target)
{
  if (!target)
    return "this unit does not have it";
  if (!type_fits (call, target->decl))
    return "its type does not fit";
  if (!gimple_vdef (call) || gimple_call_must_tail_p (call)
      || gimple_call_chain (call)
      || ((gimple_call_flags (call) | flags_from_decl_or_type (target->decl))
          & (ECF_NORETURN | ECF_RETURNS_TWICE)))
    return "it is no ordinary call";
  if (!in_same_named_section (current_function_decl, target->decl))
    return "it or the caller has a section of its own";
  for (const char *name : { "always_inline", "error", "warning" })
    if (lookup_attribute (name, DECL_ATTRIBUTES (target->decl)))
      return "a direct call of it could be diagnosed";
  return nullptr;
}

/* Return how often the statement of TARGET ran.  Its block's count, once it is
   set, includes the calls into other binaries.  */
static double
calls_at (const unit_profile &profile, const gcall *call,
          const call_count &target)
{
  profile_count count = gimple_bb (call)->count.ipa ();
  if (!count.initialized_p ())
    return target.total;
  return std::max (target.total,
                   profile.to_executions (count.to_gcov_type ()));
}

static bool
deserves_promotion (const unit_profile &profile, const call_count &target,
                    double calls)
{
  return flag_value_profile_transformations
         && target.count - target.unproven >= params.min_promoted_share * calls
         && profile.to_count (calls) >= get_hot_bb_threshold ();
}

/* Say why not even TARGET, the most frequent of CALL, deserves promotion.  */
static void
explain_refusal (const unit_profile &profile, gcall *call,
                 const call_count &target, double calls)
{
  if (!is_hot (gimple_bb (call)->count))
    return;
  if (!flag_value_profile_transformations)
    report_decision (MSG_MISSED_OPTIMIZATION, call,
                     "not promoted to %s: -fvpt is off", target.callee.name);
  else if (profile.to_count (calls) < get_hot_bb_threshold ())
    return;
  else if (target.unproven > 0)
    report_decision (MSG_MISSED_OPTIMIZATION, call,
                     "not promoted to %s: it is a guess, and sure only for "
                     "%.1f%% of the call",
                     target.callee.name,
                     100 * std::max (target.count - target.unproven, 0.0)
                         / calls);
  else
    report_decision (MSG_MISSED_OPTIMIZATION, call,
                     "not promoted to %s: it has only %.1f%% of the call",
                     target.callee.name, 100 * target.count / calls);
}

static bool
promote (unit_profile &profile, gcall *call, const call_count &target,
         double calls, double calls_left)
{
  cgraph_node *callee = find_target (profile, call, target);
  if (const char *reason = obstacle (call, callee))
    {
      report_decision (MSG_MISSED_OPTIMIZATION, call, "not promoted to %s: %s",
                       target.callee.name, reason);
      return false;
    }
  report_decision (MSG_OPTIMIZED_LOCATIONS, call,
                   "promoted to %s: %.1f%% of a hot call", callee->asm_name (),
                   100 * target.count / calls);
  gcov_type taken = profile.to_count (target.count);
  gimple_ic (call, callee,
             profile_probability::probability_in_gcov_type (
                 taken, std::max (taken, profile.to_count (calls_left))));
  return true;
}

/* Return TARGET of CALL as the link knows it.  */
static link_target
leave_for_link (const unit_profile &profile, gcall *call,
                const call_count &target, double calls)
{
  report_decision (MSG_OPTIMIZED_LOCATIONS, call,
                   "left %s for the link to promote: %.1f%% of a hot call",
                   target.callee.name, 100 * target.count / calls);
  return { link_number (target.callee, gimple_call_fntype (call)),
           profile.to_count (target.count) };
}

/* Promote CALL to its targets, from BEGIN to END.  Return whether the code
   changed.  */
static bool
promote_call (unit_profile &profile, gcall *call, const call_count *begin,
              const call_count *end, promotion_places places)
{
  bool changed = false;
  double calls = calls_at (profile, call, *begin), calls_left = calls;
  std::vector<link_target> elsewhere;
  for (const call_count *target = begin; target != end; target++)
    {
      if (!deserves_promotion (profile, *target, calls))
        {
          if (target == begin && places.here)
            explain_refusal (profile, call, *target, calls);
          continue;
        }
      if (places.at_link && !find_target (profile, call, *target))
        elsewhere.push_back (leave_for_link (profile, call, *target, calls));
      else if (places.here
               && promote (profile, call, *target, calls, calls_left))
        {
          calls_left -= target->count;
          changed = true;
        }
    }
  defer_promotion (call, elsewhere, profile.to_count (calls_left));
  return changed;
}

bool
promote_calls (unit_profile &profile, const description &code,
               const call_counts &targets, promotion_places places)
{
  bool changed = false;
  const call_count *last = targets.items + targets.n;
  for (const call_count *begin = targets.items, *end; begin != last;
       begin = end)
    {
      end = std::find_if (begin, last, [&] (const call_count &target) {
        return target.statement != begin->statement;
      });
      gcall *call = as_a<gcall *> (code.statements[begin->statement]);
      if (!gimple_call_fndecl (call))
        changed |= promote_call (profile, call, begin, end, places);
    }
  return changed;
}
