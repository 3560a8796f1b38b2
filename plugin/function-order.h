/* Have the linker put the hottest functions of all units together.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_FUNCTION_ORDER_H
#define AFDO_PLUGIN_FUNCTION_ORDER_H

void register_function_order_pass (const char *name);

#endif
