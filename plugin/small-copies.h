/* Copy and fill small blocks without a call.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_SMALL_COPIES_H
#define AFDO_PLUGIN_SMALL_COPIES_H

/* Whether STMT calls memcpy or its kin, so that its size is of use.  */
bool is_stringop (gimple *stmt);

/* Note that such a STMT mostly has a size that MOVES of
   WIDTH bytes cover.  */
void expect_small_size (gimple *stmt, unsigned width, unsigned moves);

void register_small_copy_pass (const char *plugin_name);

#endif
