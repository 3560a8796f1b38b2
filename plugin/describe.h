/* A function's GIMPLE, described for the code in common/.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_DESCRIBE_H
#define AFDO_PLUGIN_DESCRIBE_H

#include "plugin/unit-profile.h"

/* Block numbers are GCC's.  It holds until the function changes.  */
class description
{
public:
  description (unit_profile &profile, function *fun,
               std::vector<body_loop> loops = {});
  description (const description &) = delete;
  description &operator= (const description &) = delete;

  function *const fun;
  struct body body;
  /* What each of BODY's statements and edges stands for.  */
  std::vector<gimple *> statements;
  std::vector<edge> edges;

private:
  uint32_t frame_of (tree block);
  position position_of (uint32_t frame, location_t where,
                        unsigned discriminator) const;
  void add_edges (basic_block bb);
  uint32_t index_of (edge e) const;
  void add_outcomes (gimple *test);
  void add_edge_code (edge e, location_t where);
  void add_statement (gimple *stmt);
  void add_block (basic_block bb);

  unit_profile &m_profile;
  std::map<tree, uint32_t> m_frame_of_block;
  std::vector<uint32_t> m_first_edge; /* For each block.  */
  std::vector<body_frame> m_frames;
  std::vector<body_statement> m_statements;
  std::vector<body_edge> m_edges;
  std::vector<double> m_guesses;
  std::vector<body_loop> m_loops;
  std::vector<body_outcome> m_outcomes;
  std::map<tree, uint32_t> m_call_of_result;
};

#endif
