/* Tell the link what is hot in the whole program.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_LINK_SUMMARY_H
#define AFDO_PLUGIN_LINK_SUMMARY_H

/* Have the function DECL, which has counts, carry that to the link.  */
void attach_summary (tree decl);

/* Have the link use it.  This comes before other passes of the link.  */
void register_link_summary_pass (const char *name);

#endif
