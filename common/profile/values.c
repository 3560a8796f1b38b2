/* The value histograms of an instance.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/profile/values.h"

#include "common/util/base.h"

const char *const value_kind_names[N_VALUE_KINDS] = {
  "Size", "InlineSize", "Divisor", "Trips", "Branch", "Move", "Outcome"
};

bool
instance_next_histogram (const struct instance *instance,
                         struct value_histogram *histogram)
{
  if (!arrlen (instance->values))
    return false;
  const struct value_count *last = &arrlast (instance->values);
  const struct value_count *begin
      = histogram->end ? histogram->end : instance->values;
  const struct value_count *end = begin;
  while (end <= last && end->kind == begin->kind
         && position_compare (&end->at, &begin->at) == 0)
    end++;
  *histogram = (struct value_histogram){ begin, end };
  return begin != end;
}

uint64_t
value_histogram_total (const struct profile *profile,
                       struct value_histogram histogram)
{
  struct counts total = { 0 };
  for (; histogram.begin != histogram.end; histogram.begin++)
    counts_add (&total, &histogram.begin->counts);
  return profile_executions (profile, &total);
}

char *
value_class_name (enum value_kind kind, uint64_t value)
{
  if (kind == VALUE_BRANCH || kind == VALUE_MOVE)
    return xstrdup (value ? "miss" : "hit");
  if (kind == VALUE_OUTCOME)
    return outcome_name ((uint32_t)value);
  bool is_size = kind == VALUE_SIZE || kind == VALUE_INLINE_SIZE;
  if (!is_size && value == VALUE_OTHER)
    return xstrdup ("other");
  return xasprintf ("%" PRIu64 "%s", value,
                    is_size && value > MAX_EXACT_VALUE ? "+" : "");
}

bool
value_class_parse (enum value_kind kind, const char *name, uint64_t *value)
{
  *value = value_class (kind, kind == VALUE_OUTCOME ? outcome_parse (name)
                              : strcmp (name, "miss") == 0
                                  ? 1
                                  : strtoull (name, NULL, 10));
  AUTO_FREE char *proper = value_class_name (kind, *value);
  return strcmp (name, proper) == 0;
}

char *
value_histogram_describe (const struct profile *profile,
                          struct value_histogram histogram)
{
  double total = (double)value_histogram_total (profile, histogram);
  char *text = xstrdup (value_kind_names[histogram.begin->kind]);
  const char *separator = "";
  for (const struct value_count *item = histogram.begin;
       total > 0 && item != histogram.end; item++)
    {
      double percent
          = 100 * (double)profile_executions (profile, &item->counts) / total;
      if (percent < 1)
        continue;
      AUTO_FREE char *name = value_class_name (item->kind, item->value);
      AUTO_FREE char *part = xasprintf (" %s (%.0f%%)", name, percent);
      text = reconcat (text, text, separator, part, NULL);
      separator = ",";
    }
  return text;
}
