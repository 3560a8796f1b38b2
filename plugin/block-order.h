/* Order the blocks of the functions that have counts.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_BLOCK_ORDER_H
#define AFDO_PLUGIN_BLOCK_ORDER_H

void register_block_order_pass (const char *name);

#endif
