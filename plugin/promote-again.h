/* Bring back the promotions at the link that GCC's inliner has undone.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PROMOTE_AGAIN_H
#define AFDO_PLUGIN_PROMOTE_AGAIN_H

/* Return the count of the indirect CALL, with the targets that it has been
   promoted to.  */
profile_count whole_count (cgraph_edge *call);

/* Call these before and after that inliner.  */
void note_promotions ();
void restore_promotions ();

#endif
