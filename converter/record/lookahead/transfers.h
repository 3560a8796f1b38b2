/* What remains of a transfer that a stop has cut short.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_TRANSFERS_H
#define AFDO_RECORD_LOOKAHEAD_TRANSFERS_H

#include "converter/record/lookahead/trampoline.h"

/* If the call of TRACEE, left alone, would have transferred more, set *REST
   to ask for that, and return true.  */
bool transfer_find_rest (struct tracee *tracee, struct continuation *rest);

#endif
