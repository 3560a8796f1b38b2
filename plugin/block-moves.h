/* Copy and clear hot blocks without string instructions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_BLOCK_MOVES_H
#define AFDO_PLUGIN_BLOCK_MOVES_H

void avoid_string_instructions (const char *name);

#endif
