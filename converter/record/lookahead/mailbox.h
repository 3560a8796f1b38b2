/* Passing a message through shared memory, to a receiver that polls.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_MAILBOX_H
#define AFDO_RECORD_LOOKAHEAD_MAILBOX_H

/* A receiver opens its mailbox before it asks, polls that for a while, and
   closes it.  A message that finds it closed must go another way.  */

#include <stdbool.h>
#include <stdint.h>

/* Messages lie between these.  */
#define MAILBOX_CLOSED 0
#define MAILBOX_OPEN UINT8_MAX

struct mailbox
{
  _Alignas(64) uint8_t state; /* Alone in its cache line.  */
};

static inline void
mailbox_open (struct mailbox *mailbox)
{
  __atomic_store_n (&mailbox->state, MAILBOX_OPEN, __ATOMIC_RELEASE);
}

static inline bool
mailbox_is_open (const struct mailbox *mailbox)
{
  return __atomic_load_n (&mailbox->state, __ATOMIC_RELAXED) == MAILBOX_OPEN;
}

/* Return whether MAILBOX took MESSAGE.  */
static inline bool
mailbox_put (struct mailbox *mailbox, uint8_t message)
{
  uint8_t open = MAILBOX_OPEN;
  return __atomic_compare_exchange_n (&mailbox->state, &open, message, false,
                                      __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

/* Return the message that has come, or 0.  */
static inline uint8_t
mailbox_close (struct mailbox *mailbox)
{
  uint8_t state = __atomic_exchange_n (&mailbox->state, MAILBOX_CLOSED,
                                       __ATOMIC_ACQ_REL);
  return state == MAILBOX_OPEN ? 0 : state;
}

#endif
