/* What the names of perf's events say.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/event-name.h"

#include "common/util/base.h"

#include <linux/perf_event.h>

#define MODIFIERS "ukhHGIpPSDWebR"

static const struct
{
  uint32_t type, config;
  const char *name;
} generic_events[] = {
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, "cycles" },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "instructions" },
  { PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branches" },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, "cpu-clock" },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, "task-clock" },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, "page-faults" },
  { PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY, "dummy" },
};

char *
event_name_of (const struct perf_event_attr *attr)
{
  /* On a hybrid processor, the upper half names the kind of core.  */
  for (size_t i = 0; i < ARRAY_SIZE (generic_events); i++)
    if (generic_events[i].type == attr->type
        && generic_events[i].config == (uint32_t)attr->config)
      return xstrdup (generic_events[i].name);
  if (attr->type == PERF_TYPE_RAW)
    return xasprintf ("r%llx", attr->config);
  return xasprintf ("type%u-%llx", attr->type, attr->config);
}

/* Return the modifiers at the end of NAME, or null.  */
static const char *
modifiers_of (const char *name)
{
  const char *mark = strrchr (name, strchr (name, '/') ? '/' : ':');
  return (mark && !mark[1 + strspn (mark + 1, MODIFIERS ":")] ? mark + 1
                                                              : NULL);
}

char *
event_name_stem (const char *name)
{
  const char *slash = strchr (name, '/');
  if (!slash)
    {
      const char *modifiers = modifiers_of (name);
      return modifiers ? xstrndup (name, modifiers - 1 - name)
                       : xstrdup (name);
    }
  /* Either "PMU/EVENT,TERMS/" or "EVENT/TERMS/".  */
  const char *inner = slash + 1;
  size_t length = strcspn (inner, ",/:=");
  if (length && inner[length] != '=')
    return xstrndup (inner, length);
  if (starts_with (inner, "event="))
    return xstrndup (inner, strcspn (inner, "/"));
  return xstrndup (name, slash - name);
}

bool
event_name_matches (const char *name, const char *wanted)
{
  AUTO_FREE char *stem = event_name_stem (name);
  return strcmp (name, wanted) == 0 || strcasecmp (stem, wanted) == 0;
}

bool
event_names_differ_in_pmu (const char *a, const char *b)
{
  AUTO_FREE char *stem = event_name_stem (a);
  return (strchr (a, '/') && strchr (b, '/') && event_name_matches (b, stem)
          && strncmp (a, b, strcspn (a, "/") + 1) != 0);
}

enum period_unit
event_name_unit (const char *name)
{
  static const struct
  {
    const char *part;
    enum period_unit unit;
  } units[]
      = { { "miss", PERIOD_UNKNOWN },        { "misp", PERIOD_UNKNOWN },
          { "stall", PERIOD_UNKNOWN },       { "-clock", PERIOD_NANOSECONDS },
          { "cycles", PERIOD_CYCLES },       { "clk_unhalted", PERIOD_CYCLES },
          { "branch", PERIOD_BRANCHES },     { "br_", PERIOD_BRANCHES },
          { "ex_ret_brn", PERIOD_BRANCHES }, { "event=0xc4", PERIOD_BRANCHES },
          { "r20c4", PERIOD_BRANCHES },      { "inst", PERIOD_INSTRUCTIONS } };
  for (size_t i = 0; i < ARRAY_SIZE (units); i++)
    if (strcasestr (name, units[i].part))
      return units[i].unit;
  return PERIOD_UNKNOWN;
}

bool
event_name_is_precise (const char *name)
{
  const char *modifiers = modifiers_of (name);
  return (modifiers && strpbrk (modifiers, "pP")
          && event_name_unit (name) != PERIOD_NANOSECONDS);
}
