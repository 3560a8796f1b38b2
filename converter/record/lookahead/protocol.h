/* What the recorder and the engine share.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_PROTOCOL_H
#define AFDO_RECORD_LOOKAHEAD_PROTOCOL_H

/* The two take turns at one struct exchange in shared memory, and pass the
   turn with a message of one byte: by a mailbox, or else by the channel.  The
   recorder may add pages at any time.  */

#include "converter/input/value-record.h"
#include "converter/record/lookahead/mailbox.h"

/* From the folder of the processor that we are built for.  */
#include "cpu-registers.h"

#include <stdint.h>

/* The engine starts with these two descriptors, and closes the second.  */
#define CHANNEL_DESCRIPTOR 0
#define EXCHANGE_DESCRIPTOR 1

/* Memory is copied in these units, whatever the kernel's page size.  */
#define COPY_PAGE_SIZE 4096
#define MAX_PAGES 256
#define MAX_BRANCHES 4096
#define MAX_VALUES 2048
#define MAX_BLOCK_FUNCTIONS 512

enum message
{
  MESSAGE_FOLLOW = 1, /* To the engine: the request is filled in.  */
  MESSAGE_NEED_PAGE,  /* From it: add the page at WANTED_PAGE.  */
  MESSAGE_PAGE_ADDED, /* To it.  */
  MESSAGE_STOP,       /* To it, in place of a page.  */
  MESSAGE_DONE        /* From it: the path is filled in, or it has started.  */
};

struct span
{
  uint64_t start, end;
};

static inline bool
span_holds (struct span span, uint64_t address)
{
  return address - span.start < span.end - span.start;
}

struct page_entry
{
  uint64_t address;
  uint8_t protection; /* PROT_READ and the like; 0 if it may not be read.  */
  uint8_t used;       /* Set by the engine.  */
};

enum branch_kind
{
  BRANCH_JUMP,
  BRANCH_CALL,
  BRANCH_RETURN
};

/* Costs stand for time, in units of starting one simple instruction.  */
#define COST_CYCLE 4
#define COST_NEAREST_CACHE (4 * COST_CYCLE)

/* What a load costs beyond that, if it goes at random to data whose size is 2
   to the power of SMALLEST_FOOTPRINT, and each double of that.  */
#define SMALLEST_FOOTPRINT 18
#define N_FOOTPRINTS 9
#define MAX_LATENCY (2000 * COST_CYCLE)
struct memory_latencies
{
  uint32_t of[N_FOOTPRINTS];
};

struct path_branch
{
  uint64_t from, to;
  uint32_t cost; /* Of the path so far.  */
  uint8_t kind;
  uint8_t length; /* Of the instruction.  */
  /* The way here from the branch before depends on the time.  */
  uint8_t follows_gap;
};

enum path_end
{
  END_NONE, /* It goes on.  */
  END_BUDGET,
  END_SYSTEM_CALL,
  END_INSTRUCTION, /* One that cannot be followed.  */
  END_MEMORY,      /* That may not be accessed or copied.  */
  END_TIME,        /* What comes next depends on that.  */
  END_FAULT,
  END_STOPPED,
  N_PATH_ENDS
};

/* What a thread is about to do.  This is all that leaves the engine.  */
struct branch_path
{
  uint32_t end, cost;
  /* For END_SYSTEM_CALL, its number and the address after it.  For
     END_INSTRUCTION, a number for cpu_instruction_name.  */
  uint32_t end_number;
  uint64_t end_address;
  uint32_t n_branches, n_values;
  struct path_branch branches[MAX_BRANCHES];
  struct value_record values[MAX_VALUES];
};

/* Where a process has memcpy and its kin, and the slots that lead to them.  */
struct block_functions
{
  uint32_t hash; /* Of what they were found from.  */
  uint32_t n;
  uint64_t addresses[MAX_BLOCK_FUNCTIONS]; /* In order.  */
};

struct exchange
{
  struct cpu_registers registers;
  uint32_t pid;
  /* The path ends with the first taken branch at this cost or more.  */
  uint32_t budget;
  struct memory_latencies latencies;
  struct span vdso; /* With its data.  */
  struct block_functions block_functions;

  bool engine_polls;
  struct mailbox to_engine, to_recorder;

  uint64_t wanted_page;
  uint32_t n_pages;
  struct page_entry pages[MAX_PAGES];
  _Alignas(COPY_PAGE_SIZE) uint8_t contents[MAX_PAGES][COPY_PAGE_SIZE];

  struct branch_path path;
};

#endif
