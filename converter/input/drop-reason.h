/* Why a sample, or a range of its branch records, went unused.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_DROP_REASON_H
#define AFDO_INPUT_DROP_REASON_H

#include <stdbool.h>

/* In the order in which the account lists them.  */
enum drop_reason
{
  DROP_NONE, /* It was used.  */
  DROP_OTHER_BUILD,
  DROP_NO_DEBUG_INFO,
  DROP_BAD_DEBUG_INFO,
  DROP_NO_FILE,
  DROP_OTHER_BINARY,
  DROP_STUB, /* It is in the PLT.  */
  DROP_THUNK,
  DROP_NO_FUNCTION,
  DROP_NO_INSTRUCTION, /* It is inside one.  */
  DROP_BAD_RANGE,      /* It runs backwards or across a jump.  */
  DROP_NO_MAPPING,
  DROP_NO_BRANCHES,
  DROP_OTHER_EVENT,
  N_DROP_REASONS
};

struct drop_text
{
  const char *key;    /* For programs.  */
  const char *label;  /* For people.  */
  const char *advice; /* What to do, unless something better is known.  */
  bool is_normal;     /* A sound recording has some.  */
};

extern const struct drop_text drop_texts[N_DROP_REASONS];

#endif
