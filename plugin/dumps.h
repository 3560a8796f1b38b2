/* Dump files and remarks.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_DUMPS_H
#define AFDO_PLUGIN_DUMPS_H

#include "plugin/unit-profile.h"

/* Open and close the file of -fdump-ipa-afdo, if that was asked for.  */
void begin_dump ();
void end_dump ();

/* Record a decision about STMT in the dump, and as a remark of KIND.  */
void report_decision (dump_flags_t kind, gimple *stmt, const char *format,
                      ...) ATTRIBUTE_PRINTF_3;

/* Have the plugin NAME write the summary at the end, if that was asked for. */
void register_summary (const char *name);

/* Write FUNCTIONS to every dump that was asked for, and tell the user if much
   of PROFILE did not match them.  */
void report_counts (unit_profile &profile,
                    const std::vector<function_counts> &functions);

#endif
