/* A GCC plugin that reports what the "profile" pass, be it GCC's or ours,
   makes of each block, and then ends the compilation.
   SPDX-License-Identifier: GPL-3.0-or-later

   The pass may split, add and renumber blocks.  So blocks are taken as they
   stand before it, and found again by their statements.  The report goes to
   the file given by -fplugin-arg-observer-report, with tabs between fields:

     function  SYMBOL  NAME  SHARED-BETWEEN-UNITS
     block     INDEX  FILE:LINE  STATEMENTS  GUESS  RESULT
     seconds   CPU-TIME-OF-THE-PASS

   GUESS and RESULT are three fields each: the count, whether the block is
   optimised for size, and the probabilities of the branch that ends it.  */

#define INCLUDE_MAP
#define INCLUDE_MEMORY
#define INCLUDE_STRING
#define INCLUDE_VECTOR
// clang-format off
#include "gcc-plugin.h"
#include "backend.h"
#include "tree.h"
#include "gimple.h"
#include "predict.h"
#include "tree-pass.h"
#include "cgraph.h"
#include "diagnostic-core.h"
#include "gimple-iterator.h"
#include "tree-cfg.h"
#include "sreal.h"
// clang-format on

int plugin_is_GPL_compatible;

namespace
{

struct estimate
{
  double count = 0;
  bool cold = false;
  std::vector<double> probabilities;
};

struct observed_block
{
  int index;
  expanded_location place;
  /* After the pass some of these may have been freed: only compare them.  */
  std::vector<const gimple *> statements;
  estimate guess;
};

struct observed_function
{
  std::string heading;
  std::vector<observed_block> blocks;
};

/* Where a statement stands after the pass.  */
using statement_map
    = std::map<const gimple *, std::pair<function *, basic_block>>;

const char *report_name;
const opt_pass *profile_pass;
clock_t pass_start;
std::vector<observed_function> functions;

std::vector<const gimple *>
statements_of (basic_block bb)
{
  std::vector<const gimple *> statements;
  for (auto gsi = gsi_start_bb (bb); !gsi_end_p (gsi); gsi_next (&gsi))
    {
      const gimple *stmt = gsi_stmt (gsi);
      if (!is_gimple_debug (stmt) && gimple_code (stmt) != GIMPLE_LABEL
          && gimple_code (stmt) != GIMPLE_PREDICT && !gimple_clobber_p (stmt))
        statements.push_back (stmt);
    }
  return statements;
}

/* Return the ways out of the "if" or "switch" that ends BB, in an order that
   does not depend on the order of its edges.  */
auto_vec<edge>
branch_edges (function *fn, basic_block bb)
{
  auto_vec<edge> edges;
  gimple *last = gsi_stmt (gsi_last_nondebug_bb (bb));
  if (safe_dyn_cast<gcond *> (last))
    {
      edges.safe_grow (2);
      extract_true_false_edges_from_block (bb, &edges[0], &edges[1]);
    }
  else if (gswitch *stmt = safe_dyn_cast<gswitch *> (last))
    for (unsigned i = 0; i < gimple_switch_num_labels (stmt); i++)
      {
        edge e = gimple_switch_edge (fn, stmt, i);
        if (!edges.contains (e))
          edges.safe_push (e);
      }
  return edges;
}

std::vector<double>
branch_probabilities (function *fn, basic_block bb)
{
  std::vector<double> probabilities;
  for (edge e : branch_edges (fn, bb))
    probabilities.push_back (e->probability.initialized_p ()
                                 ? e->probability.to_reg_br_prob_base ()
                                       / double (REG_BR_PROB_BASE)
                                 : 0);
  return probabilities;
}

bool
is_cold (function *fn, basic_block bb)
{
  return optimize_function_for_size_p (fn) || !maybe_hot_bb_p (fn, bb);
}

observed_block
observe_block (function *fn, basic_block bb)
{
  observed_block block = { bb->index, {}, statements_of (bb), {} };
  for (const gimple *stmt : block.statements)
    if (!block.place.file)
      block.place = expand_location (gimple_location (stmt));
  profile_count entry = ENTRY_BLOCK_PTR_FOR_FN (fn)->count;
  block.guess = { bb->count.to_sreal_scale (entry).to_double (),
                  is_cold (fn, bb), branch_probabilities (fn, bb) };
  return block;
}

void
observe_functions ()
{
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      /* Instrumentation keeps no counts for a body that is defined elsewhere
         and is here only to be inlined.  */
      if (DECL_EXTERNAL (node->decl))
        continue;
      functions.push_back ({ std::string (node->asm_name ()) + "\t"
                                 + node->name () + "\t"
                                 + (TREE_PUBLIC (node->decl) ? "1" : "0"),
                             {} });
      function *fn = DECL_STRUCT_FUNCTION (node->decl);
      basic_block bb;
      FOR_EACH_BB_FN (bb, fn)
        if (!statements_of (bb).empty ())
          functions.back ().blocks.push_back (observe_block (fn, bb));
    }
}

statement_map
locate_statements ()
{
  statement_map homes;
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    {
      function *fn = DECL_STRUCT_FUNCTION (node->decl);
      basic_block bb;
      FOR_EACH_BB_FN (bb, fn)
        for (const gimple *stmt : statements_of (bb))
          homes[stmt] = { fn, bb };
    }
  return homes;
}

/* Return what the pass has made of BLOCK.  A block that it removed, or left
   with a guess that is relative to the function's entry, counts as zero.  */
estimate
find_result (const observed_block &block, const statement_map &homes)
{
  estimate result;
  for (const gimple *stmt : block.statements)
    {
      auto home = homes.find (stmt);
      if (home == homes.end ())
        continue;
      function *fn = home->second.first;
      basic_block bb = home->second.second;
      profile_count count = bb->count.ipa ();
      result.count = count.initialized_p () ? count.to_gcov_type () : 0;
      result.cold = is_cold (fn, bb);
      if (stmt == block.statements.back ()
          && !block.guess.probabilities.empty ())
        result.probabilities = branch_probabilities (fn, bb);
    }
  return result;
}

void
print_estimate (FILE *out, const estimate &value)
{
  fprintf (out, "\t%.9g\t%d\t", value.count, value.cold);
  for (double probability : value.probabilities)
    fprintf (out, " %g", probability);
}

void
write_report (double seconds)
{
  FILE *out = fopen (report_name, "w");
  if (!out)
    fatal_error (UNKNOWN_LOCATION, "cannot write %qs: %m", report_name);
  statement_map homes = locate_statements ();
  for (const observed_function &fn : functions)
    {
      fprintf (out, "function\t%s\n", fn.heading.c_str ());
      for (const observed_block &block : fn.blocks)
        {
          fprintf (out, "block\t%d\t%s:%d\t%zu", block.index,
                   block.place.file ? lbasename (block.place.file) : "",
                   block.place.line, block.statements.size ());
          print_estimate (out, block.guess);
          print_estimate (out, find_result (block, homes));
          fputc ('\n', out);
        }
    }
  fprintf (out, "seconds\t%f\n", seconds);
  if (fclose (out) != 0)
    fatal_error (UNKNOWN_LOCATION, "cannot write %qs: %m", report_name);
}

/* GCC calls this before every pass, even one that it then skips.  */
void
before_pass (void *, void *)
{
  if (!profile_pass && strcmp (current_pass->name, "profile") == 0)
    {
      profile_pass = current_pass;
      observe_functions ();
      pass_start = clock ();
    }
  else if (profile_pass
           && (current_pass == profile_pass->sub
               || current_pass == profile_pass->next))
    {
      write_report (double (clock () - pass_start) / CLOCKS_PER_SEC);
      exit (seen_error () ? FATAL_EXIT_CODE : SUCCESS_EXIT_CODE);
    }
}

} // namespace

int
plugin_init (plugin_name_args *info, plugin_gcc_version *)
{
  if (info->argc != 1 || !info->argv[0].value)
    {
      error ("the observer needs %<-fplugin-arg-observer-report=FILE%>");
      return 1;
    }
  report_name = info->argv[0].value;
  register_callback (info->base_name, PLUGIN_OVERRIDE_GATE, before_pass,
                     nullptr);
  return 0;
}
