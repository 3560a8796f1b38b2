/* Keep the warnings that depend on optimization from stopping a build.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_WARNINGS_H
#define AFDO_PLUGIN_WARNINGS_H

/* From the first pass that a profile can affect, report warnings as warnings,
   whatever -Werror, -Werror=NAME and pragmas say.  */
void tolerate_late_warnings (const char *plugin_name);

#endif
