/* Following one thread for a stretch.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_LOOKAHEAD_ENGINE_FOLLOW_H
#define AFDO_RECORD_LOOKAHEAD_ENGINE_FOLLOW_H

#include "converter/record/lookahead/protocol.h"

/* Work out the path that EXCHANGE asks for.  */
void follow (struct exchange *exchange);

#endif
