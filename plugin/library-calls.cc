/* Have hot calls of shared libraries bypass the PLT.
   SPDX-License-Identifier: GPL-3.0-or-later

   A call through the GOT saves a jump, as with -fno-plt.  But it is longer,
   and mispredicted unless it has run lately, so other calls keep the PLT.  */

#include "plugin/gcc-compat.h"

#include "plugin/add-pass.h"
#include "plugin/counts.h"
#include "plugin/library-calls.h"
#include "plugin/thresholds.h"

#if COMPAT_TARGET_X86

static bool
has_prefix (tree decl, std::initializer_list<const char *> prefixes)
{
  const char *name = IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (decl));
  return std::any_of (prefixes.begin (), prefixes.end (),
                      [&] (const char *p) { return startswith (name, p); });
}

/* Whether DECL is in libc or libstdc++, which the driver always links.  */
static bool
is_in_standard_library (tree decl)
{
  if (fndecl_built_in_p (decl, BUILT_IN_NORMAL))
    return has_prefix (
        decl, { "mem", "str", "malloc", "calloc", "realloc", "free" });
  return DECL_IS_REPLACEABLE_OPERATOR (decl)
         || has_prefix (decl,
                        { "__dynamic_cast", "__errno_location", "__ctype_" })
         || (DECL_IN_SYSTEM_HEADER (decl)
             && has_prefix (decl, { "_ZSt", "_ZNS", "_ZNKS" }));
}

static bool
is_ifunc (tree decl)
{
  cgraph_node *node = cgraph_node::get (decl);
  while (node && !node->ifunc_resolver && node->alias && node->analyzed)
    node = node->get_alias_target ();
  return node && node->ifunc_resolver;
}

/* The GOT is filled at load time.  A program may count on lazy binding for a
   function that is loaded later, or whose resolver calls through the PLT.  */
static bool
can_bind_at_load (rtx symbol)
{
  tree decl = SYMBOL_REF_DECL (symbol);
  return decl && TREE_CODE (decl) == FUNCTION_DECL && !is_ifunc (decl)
         && (!DECL_EXTERNAL (decl) || is_in_standard_library (decl));
}

/* GCC's patterns refuse the change where it is unfit, as with retpolines.  */
static void
call_through_got (rtx_insn *call)
{
  rtx *target = &XEXP (XEXP (get_call_rtx_from (call), 0), 0);
  if (!SYMBOL_REF_P (*target) || SYMBOL_REF_LOCAL_P (*target)
      || !can_bind_at_load (*target))
    return;
  rtx slot = gen_rtx_UNSPEC (Pmode, gen_rtvec (1, *target), UNSPEC_GOTPCREL);
  validate_change (call, target,
                   gen_const_mem (Pmode, gen_rtx_CONST (Pmode, slot)), false);
}

static void
bypass_plt (function *fun)
{
  basic_block bb;
  rtx_insn *insn;
  FOR_EACH_BB_FN (bb, fun)
    if (is_hot (bb->count))
      FOR_BB_INSNS (bb, insn)
        if (CALL_P (insn))
          call_through_got (insn);
}

static bool
may_bypass_plt (function *fun)
{
  return was_entered (fun) && optimize_function_for_speed_p (fun) && flag_pic
         && TARGET_LP64 && !OPTION_SET_P (flag_plt);
}

void
register_library_call_pass (const char *name)
{
  add_rtl_pass (name, PASS_POS_INSERT_BEFORE, "bbro", 1,
                { "afdo_got", may_bypass_plt, bypass_plt });
}

#else

void
register_library_call_pass (const char *)
{
}

#endif
