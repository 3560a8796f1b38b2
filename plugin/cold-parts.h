/* Split the cold blocks out of inline functions and templates too.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_COLD_PARTS_H
#define AFDO_PLUGIN_COLD_PARTS_H

void split_comdat_functions (const char *plugin_name);

#endif
