/* Copy and clear blocks of a known size without string instructions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_BLOCK_MOVES_H
#define AFDO_PLUGIN_BLOCK_MOVES_H

void register_block_move_passes (const char *plugin_name);

#endif
