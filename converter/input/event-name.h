/* What the names of perf's events say.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_INPUT_EVENT_NAME_H
#define AFDO_INPUT_EVENT_NAME_H

#include "converter/input/recording.h"

struct perf_event_attr;

/* Return a new string with the name that perf would give ATTR.  */
char *event_name_of (const struct perf_event_attr *attr);

/* Return a new string with NAME less its PMU, terms and modifiers, so that
   "cpu_core/cycles,period=9/u" and "cycles:u" both give "cycles".  */
char *event_name_stem (const char *name);

/* Return whether a user who asks for WANTED means the event NAME.  */
bool event_name_matches (const char *name, const char *wanted);

/* Return whether A and B name one event on two kinds of core.  */
bool event_names_differ_in_pmu (const char *a, const char *b);

enum period_unit event_name_unit (const char *name);

/* Return whether NAME has a modifier that asks for no skid, and is no
   timer, which would ignore that.  */
bool event_name_is_precise (const char *name);

#endif
