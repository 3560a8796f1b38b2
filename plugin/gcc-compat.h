/* GCC's headers, in an order that works, and every difference between the
   versions of GCC.  Each file of the plugin includes this first.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_GCC_COMPAT_H
#define AFDO_PLUGIN_GCC_COMPAT_H

#define INCLUDE_ALGORITHM
#define INCLUDE_FUNCTIONAL
#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_SET
#define INCLUDE_STRING
#define INCLUDE_VECTOR
#include "gcc-plugin.h"
#include "bversion.h"

#define GCC_MAJOR BUILDING_GCC_MAJOR
#if GCC_MAJOR < 12
#error "the afdo plugin needs GCC 12 or later"
#endif

#include "backend.h"
#include "target.h"
#include "rtl.h"
#include "tree.h"
#include "gimple.h"
#include "predict.h"
#include "tree-pass.h"
#include "ssa.h"
#include "cgraph.h"
#include "context.h"
#include "pass_manager.h"
#include "diagnostic.h"
#include "gimple-iterator.h"
#include "tree-cfg.h"
#include "tree-cfgcleanup.h"
#include "tree-into-ssa.h"
#include "cfgloop.h"
#include "cfganal.h"
#include "gcov-io.h"
#include "coverage.h"
#include "profile.h"
#include "value-prof.h"
#include "alloc-pool.h"
#include "symbol-summary.h"
#include "sreal.h"
#if GCC_MAJOR >= 14
#include "ipa-cp.h"
#endif
#include "ipa-prop.h"
#include "ipa-fnsummary.h"
#include "ipa-inline.h"
#include "ipa-utils.h"
#include "tree-inline.h"
#include "attribs.h"
#include "calls.h"
#include "expmed.h"
#include "opts.h"
#include "toplev.h"
#include "dumpfile.h"
#include "df.h"
#include "memmodel.h"
#include "emit-rtl.h"
#include "cfgrtl.h"
#include "cfgcleanup.h"
#include "output.h"
#include "fold-const.h"
#include "gimple-fold.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "tree-eh.h"
#include "tree-ssa.h"
#include "alias.h"
#include "builtins.h"
#include "insn-config.h"
#include "recog.h"

#ifdef TARGET_INDIRECT_BRANCH_REGISTER
#define COMPAT_TARGET_X86 1
#else
#define COMPAT_TARGET_X86 0
#endif

/* Return the discriminator of the location WHERE.  From GCC 16 on, loop passes
   use the bits above the lowest eight.  */
static inline unsigned
compat_discriminator (location_t where ATTRIBUTE_UNUSED)
{
#if GCC_MAJOR >= 16
  return get_discriminator_from_loc (where) & 0xff;
#elif GCC_MAJOR >= 13
  return get_discriminator_from_loc (where);
#else
  return 0;
#endif
}

/* Return that of STMT.  Before GCC 13 it belonged to the block, and inlined
   code had none of its own.  */
static inline unsigned
compat_discriminator (const gimple *stmt, bool is_inlined ATTRIBUTE_UNUSED)
{
#if GCC_MAJOR >= 13
  return compat_discriminator (gimple_location (stmt));
#else
  return is_inlined ? 0 : gimple_bb (stmt)->discriminator;
#endif
}

/* See fixup.cc.  */
#define COMPAT_MISCOUNTS_FORWARDERS (GCC_MAJOR < 14)
#define COMPAT_REBUILDS_FREQUENCIES (GCC_MAJOR >= 14)

/* Whether -O2 vectorizes a loop that may leave iterations over.  */
#define COMPAT_CHEAP_VECTORS_HAVE_EPILOGUES (GCC_MAJOR >= 15)

/* Return statements that compute what the assignment STMT does, but that are
   defined for all operands.  */
static inline gimple_seq
compat_define_overflow (gimple *stmt)
{
#if GCC_MAJOR >= 16
  if (gimple_needing_rewrite_undefined (stmt))
    return rewrite_to_defined_unconditional (stmt);
#else
  if (TYPE_OVERFLOW_UNDEFINED (TREE_TYPE (gimple_assign_lhs (stmt)))
      && arith_code_with_undefined_signed_overflow (
          gimple_assign_rhs_code (stmt)))
    return rewrite_to_defined_overflow (stmt);
#endif
  return gimple_seq_alloc_with_stmt (stmt);
}

/* Return the condition of TEST as an operand for a COND_EXPR at the end of
 *SEQ.  GCC 12 needs it spelled out there to compare and move in one.  */
static inline tree
compat_condition (gimple_seq *seq ATTRIBUTE_UNUSED, const gcond *test)
{
#if GCC_MAJOR >= 13
  return gimple_build (seq, gimple_location (test), gimple_cond_code (test),
                       boolean_type_node, gimple_cond_lhs (test),
                       gimple_cond_rhs (test));
#else
  return build2 (gimple_cond_code (test), boolean_type_node,
                 gimple_cond_lhs (test), gimple_cond_rhs (test));
#endif
}

/* Give the inlined CALL, of a new clone, copies of the nodes that it leads to.
   The originals stay as they are.  */
static inline void
compat_copy_inlined_nodes (cgraph_edge *call)
{
#if GCC_MAJOR >= 16
  clone_inlined_nodes (call, true, true, false, nullptr);
#else
  clone_inlined_nodes (call, true, false, nullptr);
#endif
}

/* Whether the user asked for any kind of instrumentation.  */
static inline bool
compat_instrumenting ()
{
#if GCC_MAJOR >= 15
  if (path_coverage_flag)
    return true;
#endif
#if GCC_MAJOR >= 14
  if (condition_coverage_flag)
    return true;
#endif
  return profile_arc_flag || flag_test_coverage;
}

/* Make SUMMARY that of one run, whose largest count is MAX_COUNT.  */
static inline void
compat_fill_summary (gcov_summary *summary, gcov_type max_count)
{
  summary->runs = 1;
  summary->sum_max = max_count;
#if GCC_MAJOR >= 16
  summary->cutoff = 1;
#endif
}

/* Where GCC notes which warnings are errors: all of them, those of each
   option, and those that pragmas name.  From GCC 14 on this is private.  */
#if GCC_MAJOR >= 14
#define COMPAT_WERROR global_dc->m_warning_as_error_requested
#define COMPAT_SEVERITIES global_dc->m_option_classifier.m_classify_diagnostic
#define COMPAT_PRAGMAS global_dc->m_option_classifier.m_classification_history
#else
#define COMPAT_WERROR global_dc->warning_as_error_requested
#define COMPAT_SEVERITIES global_dc->classify_diagnostic
#define COMPAT_PRAGMAS global_dc->classification_history
#endif

#if GCC_MAJOR >= 15
#define COMPAT_N_PRAGMAS ((int)COMPAT_PRAGMAS.length ())
#elif GCC_MAJOR >= 14
#define COMPAT_N_PRAGMAS                                                      \
  global_dc->m_option_classifier.m_n_classification_history
#else
#define COMPAT_N_PRAGMAS global_dc->n_classification_history
#endif

#if GCC_MAJOR >= 16
typedef diagnostics::kind diagnostic_t;
#define DK_ERROR diagnostics::kind::error
#define DK_WARNING diagnostics::kind::warning
#endif

/* The flags that only some versions set for -fprofile-use, as in flags.cc.  */
#if GCC_MAJOR >= 15
#define COMPAT_FEEDBACK_FLAGS(FLAG) FLAG (x_flag_optimize_crc, true)
#else
#define COMPAT_FEEDBACK_FLAGS(FLAG)
#endif

#endif
