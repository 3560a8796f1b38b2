/* Decoding the packets of Arm's Statistical Profiling Extension.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/perf/arm-spe.h"

#include "common/util/error.h"

#include <sys/param.h>

#define MAX_WAITING (1 << 20)
#define MAX_PACKET_SIZE 10

/* The first byte of a packet.  From PACKET_SIZED on, bits 4 and 5 give the
   size of its payload.  */
enum
{
  PACKET_END = 0x01,
  PACKET_EXTENDED = 0x20, /* And the next three.  */
  PACKET_SIZED = 0x40,
  PACKET_EVENTS = 0x42,    /* With any size.  */
  PACKET_OPERATION = 0x48, /* Plus its class.  */
  PACKET_CONTEXT = 0x64,   /* Plus the exception level, less 1.  */
  PACKET_TIMESTAMP = 0x71,
  PACKET_ADDRESS = 0xb0,
  PACKET_TARGET = 0xb1,
  PACKET_PREVIOUS_TARGET = 0xb4
};

#define SIZE_BITS 0x30
#define LOW_TWO_BITS 3
#define CLASS_BRANCH 2
#define EVENT_RETIRED (1 << 1)
#define EVENT_NOT_TAKEN (1 << 6)

/* The terms branch_filter, load_filter and store_filter.  */
#define CONFIG_BRANCHES (UINT64_C (1) << 32)
#define CONFIG_MEMORY (UINT64_C (3) << 33)

struct spe_operation
{
  uint64_t address, target, previous_target; /* 0 if absent.  */
  uint32_t thread;
  bool is_branch, not_taken, not_retired;
};

const struct perf_event *
arm_spe_event (const struct perf_events *events)
{
  ARRAY_FOR_EACH (event, events->all)
    if (starts_with ((*event)->name, "arm_spe"))
      return *event;
  /* Without names, take the first that is not one of Linux's own.  */
  ARRAY_FOR_EACH (event, events->all)
    if ((*event)->attr.type >= PERF_TYPE_MAX)
      return *event;
  return NULL;
}

struct error *
arm_spe_start (struct arm_spe *spe, const struct perf_event *event,
               struct collector *collector)
{
  const struct perf_event_attr *attr = &event->attr;
  collector->marks_not_taken = true;
  spe->period = attr->sample_period;
  spe->only_branches = (attr->config & CONFIG_BRANCHES
                        || strstr (event->name, "branch_filter=1"));
  uint64_t event_filter = attr->config1, min_latency = attr->config2;
  if ((attr->config & CONFIG_MEMORY && !spe->only_branches)
      || event_filter & ~(uint64_t)EVENT_RETIRED || min_latency)
    return error_new ("%s: its Arm SPE trace was filtered by memory access, "
                      "event or latency, so it does not show how often code "
                      "ran; record with -e arm_spe/branch_filter=1,jitter=1/u",
                      collector->name);
  return NULL;
}

void
arm_spe_describe (const struct arm_spe *spe, struct collector *collector)
{
  collector->precise = collector->is_trace = true;
  /* Where there are ranges, only the samples of branches are used.  */
  collector->unit
      = (spe->only_branches || collector->stacks ? PERIOD_BRANCHES
                                                 : PERIOD_INSTRUCTIONS);
}

/* Return the address in PAYLOAD, whose top byte has the exception level.  */
static uint64_t
address_in (uint64_t payload)
{
  const uint64_t top_byte = UINT64_C (0xff) << 56;
  return payload >> 61 & LOW_TWO_BITS ? payload | top_byte
                                      : payload & ~top_byte;
}

static void
apply_packet (struct spe_operation *operation, unsigned header,
              uint64_t payload)
{
  if (header == PACKET_ADDRESS)
    operation->address = address_in (payload);
  else if (header == PACKET_TARGET)
    operation->target = address_in (payload);
  else if (header == PACKET_PREVIOUS_TARGET)
    operation->previous_target = address_in (payload);
  else if ((header & ~LOW_TWO_BITS) == PACKET_CONTEXT)
    operation->thread = payload;
  else if ((header & ~LOW_TWO_BITS) == PACKET_OPERATION)
    operation->is_branch = (header & LOW_TWO_BITS) == CLASS_BRANCH;
  else if ((header & ~SIZE_BITS) == PACKET_EVENTS)
    {
      operation->not_retired = !(payload & EVENT_RETIRED);
      operation->not_taken = payload & EVENT_NOT_TAKEN;
    }
}

/* Add the packet at CUR to *OPERATION, and return whether it ends that.  */
static bool
read_packet (struct cursor *cur, struct spe_operation *operation)
{
  unsigned header = cursor_number (cur, 1, "a packet"), extension = 0;
  if ((header & ~LOW_TWO_BITS) == PACKET_EXTENDED)
    {
      extension = header & LOW_TWO_BITS;
      header = cursor_number (cur, 1, "a packet");
    }
  if (header < PACKET_SIZED)
    return header == PACKET_END;
  uint64_t payload = cursor_number (
      cur, (size_t)1 << ((header & SIZE_BITS) >> 4), "a packet");
  if (!extension)
    apply_packet (operation, header, payload);
  return header == PACKET_TIMESTAMP;
}

void
arm_spe_read (struct arm_spe *spe, struct cursor *body, struct stream *stream,
              struct collector *collector)
{
  const char *what = "a trace record";
  uint64_t left = cursor_number (body, 8, what);
  cursor_take (body, 20, what);
  const struct spe_operation blank
      = { .thread = cursor_number (body, 4, what) };

  struct spe_operation operation = blank;
  while (left && !body->error)
    {
      struct cursor packet = stream_peek (stream, MIN (left, MAX_PACKET_SIZE));
      bool is_last = read_packet (&packet, &operation);
      /* A full buffer can end within a packet.  */
      if (packet.error)
        {
          error_free (packet.error);
          return;
        }
      stream_advance (stream, packet.pos);
      left -= packet.pos;
      if (!is_last)
        continue;
      if (operation.address && !operation.not_retired)
        arrput (spe->operations, operation);
      if (arrlen (spe->operations) == MAX_WAITING)
        arm_spe_flush (spe, collector);
      operation = blank;
    }
}

static void
add_operation (const struct arm_spe *spe,
               const struct spe_operation *operation,
               struct collector *collector)
{
  /* The previous target makes a range of a taken branch.  Where that earlier
     branch came from is unknown, so it is marked as none of the program's.  */
  const struct branch branches[]
      = { { operation->address, operation->target,
            operation->not_taken ? BRANCH_NOT_TAKEN : 0 },
          { 0, operation->previous_target, BRANCH_ABORTED } };
  bool is_taken = operation->is_branch && !operation->not_taken;
  bool has_range = (is_taken && operation->previous_target
                    && !collector->options->ignore_branches);
  struct sample sample
      = { .pid = collector_likely_pid (collector, operation->thread,
                                       operation->address),
          .address = operation->address,
          .count = 1,
          .events = spe->period,
          .branches = branches,
          .n_branches
          = has_range ? ARRAY_SIZE (branches) : spe->only_branches };
  if (spe->only_branches && !operation->is_branch)
    collector_skip (collector, DROP_OTHER_EVENT, 1);
  else
    collector_add_sample (collector, &sample);
}

void
arm_spe_flush (struct arm_spe *spe, struct collector *collector)
{
  ARRAY_FOR_EACH (operation, spe->operations)
    add_operation (spe, operation, collector);
  arrfree (spe->operations);
}
