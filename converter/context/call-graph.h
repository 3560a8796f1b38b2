/* The calls of a binary, and the paths by which one can reach a function.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONTEXT_CALL_GRAPH_H
#define AFDO_CONTEXT_CALL_GRAPH_H

#include "converter/estimate/execution.h"

#define MAX_PATH_LENGTH 5

/* One function after another, each as an index into the calls of the one
   before.  A path of length 0 leads nowhere.  */
struct call_path
{
  uint32_t length;
  uint32_t calls[MAX_PATH_LENGTH];
};

struct call_graph
{
  struct function_table functions; /* It borrows those of the execution.  */
  struct map paths_by_ends;
  struct call_path **paths; /* An stb array.  */
};

void call_graph_init (struct call_graph *graph, struct binary *binary,
                      const struct execution *execution);
void call_graph_deinit (struct call_graph *graph);

/* Return the instruction at the file offset OFFSET.  Its function is null if
   there is none.  */
struct site call_graph_site (struct call_graph *graph, uint64_t offset);

/* Likewise for the call that returns to OFFSET.  */
struct site call_graph_return_site (struct call_graph *graph, uint64_t offset);

/* Return how the call at SITE led to CALLEE, if only one path fits.  Tail
   calls leave no frame, and neither does the caller of a function that has
   not set up a frame pointer.  */
const struct call_path *
call_graph_path (struct call_graph *graph, struct site site,
                 const struct executed_function *callee);

/* Whether SITE leaves a return address.  */
bool site_is_call (struct site site);

#endif
