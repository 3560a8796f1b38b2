/* The recorder's side of the engine.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_PROCESS_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_PROCESS_H

#include "converter/record/lookahead/memory.h"
#include "converter/record/lookahead/page-history.h"
#include "converter/record/lookahead/protocol.h"

/* A zeroed one is not running.  */
struct engine
{
  pid_t pid;
  int channel;
  struct exchange *exchange;
  bool is_busy;
  bool runs_beside; /* On another processor than we do.  */
  /* The process that engine_prepare last copied pages of, or 0; and the
     code_hash that it had.  */
  pid_t prepared_pid;
  uint32_t prepared_hash;
  /* Our own copies of what the engine could overwrite.  */
  uint32_t n_pages;
  uint64_t pages[MAX_PAGES];
};

struct engine_request
{
  const struct cpu_registers *registers;
  struct memory *memory; /* Open.  */
  uint32_t budget;
  int64_t deadline;
  const struct page_use *history;                /* An stb array.  */
  const struct block_functions *block_functions; /* It may be null.  */
  struct memory_latencies latencies;
  bool has_spare_processor; /* Besides that of the stopped thread.  */
};

#define ENGINE_PART "lib/afdo/lookahead-engine"

/* Start the engine from PART of this installation, unless it is running.  */
struct error *engine_start (struct engine *engine, const char *part);

/* Copy from the open MEMORY of a running process the constant pages of the stb
   array HISTORY, which takes that work out of the next pause.  */
void engine_prepare (struct engine *engine, struct memory *memory,
                     const struct page_use *history);

/* Have the engine follow a stopped thread, and give it the pages that it asks
   for.  Return by the deadline; the thread may then go on.  */
void engine_follow (struct engine *engine,
                    const struct engine_request *request);

/* Wait for the engine to finish, and set *PATH, whose branches then lie in the
   code of MEMORY.  If the engine has died, hangs or talks nonsense, end it and
   return false.  */
bool engine_take_path (struct engine *engine, const struct memory *memory,
                       struct branch_path *path);

/* Return an stb array of the pages that the last path used.  */
uint64_t *engine_used_pages (const struct engine *engine);

/* Return the processor time that the engine has taken.  */
int64_t engine_processor_time (const struct engine *engine);

void engine_deinit (struct engine *engine);

#endif
