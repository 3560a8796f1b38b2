/* Unroll only the loops that gain enough for their size.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_UNROLLING_H
#define AFDO_PLUGIN_UNROLLING_H

void register_unrolling_pass (const char *name);

#endif
