/* Turn GIMPLE into the plain structures of body.h.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "plugin/gcc-compat.h"

#include "plugin/conditions.h"
#include "plugin/describe.h"
#include "plugin/probes.h"

position
description::position_of (uint32_t frame, location_t where,
                          unsigned discriminator) const
{
  expanded_location location = expand_location (where);
  return { position_line (&m_frames[frame].function->id, location.file,
                          location.line),
           (uint32_t)location.column, discriminator };
}

/* Return the frame that holds the lexical BLOCK, adding it if need be.  */
uint32_t
description::frame_of (tree block)
{
  while (block && TREE_CODE (block) == BLOCK
         && !inlined_function_outer_scope_p (block))
    block = BLOCK_SUPERCONTEXT (block);
  if (!block || TREE_CODE (block) != BLOCK)
    return 0;
  auto known = m_frame_of_block.find (block);
  if (known != m_frame_of_block.end ())
    return known->second;

  uint32_t frame = frame_of (BLOCK_SUPERCONTEXT (block));
  tree callee = block_ultimate_origin (block);
  if (callee && TREE_CODE (callee) == FUNCTION_DECL)
    {
      location_t call = BLOCK_SOURCE_LOCATION (block);
      m_frames.push_back (
          { m_profile.declare (callee), frame,
            position_of (frame, call, compat_discriminator (call)), 0 });
      frame = m_frames.size () - 1;
    }
  return m_frame_of_block[block] = frame;
}

static bool
is_known (location_t where)
{
  return LOCATION_LOCUS (where) > BUILTINS_LOCATION;
}

/* Whether BB is where all the computed gotos of its function meet.  */
static bool
is_goto_dispatcher (basic_block bb)
{
  gimple *last = gsi_stmt (gsi_last_nondebug_bb (bb));
  return last && computed_goto_p (last);
}

void
description::add_edges (basic_block bb)
{
  m_first_edge[bb->index] = m_edges.size ();
  bool is_dispatcher
      = bb->index >= NUM_FIXED_BLOCKS && is_goto_dispatcher (bb);
  for (edge e : bb->succs)
    {
      double guess = 1.0 / EDGE_COUNT (bb->succs);
      if (e->probability.initialized_p () && !is_dispatcher)
        guess = e->probability.to_sreal ().to_double ();
      else if (e->flags & EDGE_COMPLEX && !is_dispatcher)
        guess = 0;
      m_edges.push_back (
          { (uint32_t)bb->index, (uint32_t)e->dest->index, guess });
      edges.push_back (e);
    }

  profile_count entry = ENTRY_BLOCK_PTR_FOR_FN (fun)->count;
  m_guesses[bb->index] = entry.nonzero_p () && bb->count.initialized_p ()
                             ? bb->count.to_sreal_scale (entry).to_double ()
                             : 1;
}

uint32_t
description::index_of (edge e) const
{
  uint32_t index = m_first_edge[e->src->index];
  while (edges[index] != e)
    index++;
  return index;
}

/* Add the outcomes of TEST, the last statement so far.  */
void
description::add_outcomes (gimple *test)
{
  for (const test_outcome &item : test_outcomes (test))
    {
      uint32_t origin = ORIGIN_OWN;
      if (item.foreign && SSA_NAME_IS_DEFAULT_DEF (item.foreign))
        origin = ORIGIN_PARAMETER;
      else if (m_call_of_result.count (item.foreign))
        origin = m_call_of_result[item.foreign];
      m_outcomes.push_back ({ (uint32_t)m_statements.size () - 1, item.outcome,
                              item.way ? index_of (item.way) : NO_EDGE,
                              origin });
    }
}

/* Note that code from WHERE will be put on the edge E.  */
void
description::add_edge_code (edge e, location_t where)
{
  if (!is_known (where))
    return;
  uint32_t frame = frame_of (LOCATION_BLOCK (where));
  m_statements.push_back (
      { STATEMENT_EDGE, index_of (e), frame,
        position_of (frame, where, compat_discriminator (where)), nullptr });
  statements.push_back (nullptr);
}

static statement_kind
kind_of (gimple *stmt)
{
  if (gimple_debug_inline_entry_p (stmt))
    return STATEMENT_ENTRY;
  if (gimple_debug_begin_stmt_p (stmt))
    return STATEMENT_MARKER;
  if (is_a<gcond *> (stmt) || is_a<gswitch *> (stmt))
    return STATEMENT_TEST;
  if (!is_gimple_call (stmt) || gimple_call_internal_p (stmt))
    return STATEMENT_CODE;
  return gimple_call_fndecl (stmt) ? STATEMENT_CALL : STATEMENT_INDIRECT_CALL;
}

/* Whether STMT leaves no trace in a binary.  */
static bool
is_invisible (gimple *stmt)
{
  return is_gimple_debug (stmt)
             ? !gimple_debug_nonbind_marker_p (stmt)
             : is_a<glabel *> (stmt) || gimple_clobber_p (stmt)
                   || gimple_code (stmt) == GIMPLE_PREDICT;
}

void
description::add_statement (gimple *stmt)
{
  if (is_invisible (stmt) || !is_known (gimple_location (stmt)))
    return;
  statement_kind kind = kind_of (stmt);
  const declaration *callee = nullptr;
  if (kind == STATEMENT_CALL)
    {
      tree decl = gimple_call_fndecl (stmt);
      cgraph_node *node = cgraph_node::get (decl);
      callee = m_profile.declare (node ? node->ultimate_alias_target ()->decl
                                       : decl);
    }
  uint32_t frame = frame_of (gimple_block (stmt));
  position at = position_of (frame, gimple_location (stmt),
                             compat_discriminator (stmt, frame != 0));
  probed_function probed;
  if (uint32_t number = probe_number (stmt, &probed))
    {
      kind = STATEMENT_PROBE;
      at = { 0, 0, number };
      m_frames[frame].checksum = probed.checksum;
    }
  m_statements.push_back (
      { kind, (uint32_t)gimple_bb (stmt)->index, frame, at, callee });
  statements.push_back (stmt);
  if (kind == STATEMENT_TEST)
    add_outcomes (stmt);
  else if (is_gimple_call (stmt) && gimple_call_lhs (stmt)
           && !returns_quantity (stmt))
    m_call_of_result[gimple_call_lhs (stmt)] = m_statements.size () - 1;
}

void
description::add_block (basic_block bb)
{
  /* Other arguments of a PHI seldom need an instruction.  */
  for (gphi_iterator gsi = gsi_start_phis (bb); !gsi_end_p (gsi);
       gsi_next (&gsi))
    for (edge e : bb->preds)
      if (is_gimple_min_invariant (PHI_ARG_DEF_FROM_EDGE (gsi.phi (), e)))
        add_edge_code (e, gimple_phi_arg_location_from_edge (gsi.phi (), e));
  for (gimple_stmt_iterator gsi = gsi_start_bb (bb); !gsi_end_p (gsi);
       gsi_next (&gsi))
    add_statement (gsi_stmt (gsi));
}

description::description (unit_profile &profile, function *fun,
                          std::vector<body_loop> loops)
    : fun (fun), m_profile (profile),
      m_first_edge (last_basic_block_for_fn (fun)),
      m_guesses (last_basic_block_for_fn (fun)), m_loops (std::move (loops))
{
  m_frames.push_back ({ profile.declare (fun->decl), 0, {}, 0 });
  for (size_t i = 0; i < m_guesses.size (); i++)
    if (basic_block bb = BASIC_BLOCK_FOR_FN (fun, i))
      add_edges (bb);

  std::vector<int> order (n_basic_blocks_for_fn (fun));
  order.resize (
      pre_and_rev_post_order_compute_fn (fun, nullptr, order.data (), false));
  for (int index : order)
    add_block (BASIC_BLOCK_FOR_FN (fun, index));

  body = { m_frames.size (), m_statements.size (), m_guesses.size (),
           m_edges.size (),  m_frames.data (),     m_statements.data (),
           m_edges.data (),  m_guesses.data (),    m_loops.size (),
           m_loops.data (),  m_outcomes.size (),   m_outcomes.data () };
}
