/* Decoding the packets of Arm's Statistical Profiling Extension.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/arm-spe.h"

#include "common/error.h"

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

struct operation
{
  uint64_t address, target, previous_target; /* 0 if absent.  */
  uint32_t thread;
  bool is_branch, not_taken, not_retired;
};

/* Return the address in PAYLOAD, whose top byte has the exception level.  */
static uint64_t
address_in (uint64_t payload)
{
  const uint64_t top_byte = UINT64_C (0xff) << 56;
  return payload >> 61 & LOW_TWO_BITS ? payload | top_byte
                                      : payload & ~top_byte;
}

static void
apply_packet (struct operation *operation, unsigned header, uint64_t payload)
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
read_packet (struct cursor *cur, struct operation *operation)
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
  const struct operation blank = { .thread = cursor_number (body, 4, what) };

  struct operation operation = blank;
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
add_operation (const struct operation *operation, uint64_t period,
               struct collector *collector)
{
  /* The previous target makes a range of a taken branch.  Where that earlier
     branch came from is unknown, so it is marked as none of the program's.  */
  const struct branch branches[]
      = { { operation->address, operation->target, 0 },
          { 0, operation->previous_target, BRANCH_ABORTED } };
  bool has_range = (operation->is_branch && !operation->not_taken
                    && operation->previous_target);
  struct sample sample
      = { .pid = collector_likely_pid (collector, operation->thread,
                                       operation->address),
          .address = operation->address,
          .count = 1,
          .events = period,
          .branches = branches,
          .n_branches = has_range ? ARRAY_SIZE (branches) : 0 };
  collector_add_sample (collector, &sample);
}

void
arm_spe_flush (struct arm_spe *spe, struct collector *collector)
{
  ARRAY_FOR_EACH (operation, spe->operations)
    add_operation (operation, spe->period, collector);
  arrfree (spe->operations);
}

void
arm_spe_deinit (struct arm_spe *spe)
{
  arrfree (spe->operations);
}
