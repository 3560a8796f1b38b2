/* Copy and clear hot structures without string instructions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_BLOCK_MOVES_H
#define AFDO_PLUGIN_BLOCK_MOVES_H

void prefer_plain_moves ();

#endif
