/* The value histograms of an instance.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_VALUES_H
#define AFDO_PROFILE_VALUES_H

#include "common/profile/profile.h"

/* The counts of one position and kind, by rising value.  */
struct value_histogram
{
  const struct value_count *begin, *end;
};

/* Move *HISTOGRAM on to the next one of INSTANCE, or if it is zeroed to the
   first.  Return false if there is none.  */
bool instance_next_histogram (const struct instance *instance,
                              struct value_histogram *histogram);

/* The executions that were seen, of any class.  */
uint64_t value_histogram_total (const struct profile *profile,
                                struct value_histogram histogram);

extern const char *const value_kind_names[N_VALUE_KINDS];

/* Return the word for the class VALUE, which the caller frees.  */
char *value_class_name (enum value_kind kind, uint64_t value);

/* The reverse: set *VALUE to the class called NAME, if there is one.  */
bool value_class_parse (enum value_kind kind, const char *name,
                        uint64_t *value);

/* Return a phrase such as "Size 8 (75%), 16 (25%)", for people.  The
   caller frees it.  */
char *value_histogram_describe (const struct profile *profile,
                                struct value_histogram histogram);

#endif
