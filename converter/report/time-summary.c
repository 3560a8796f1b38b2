/* How much of the time a rebuild can reach, for people and for programs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/time-use.h"

#include "common/util/base.h"

/* The summary names so many places, of so many percent each.  */
#define MAX_NAMED_PLACES 3
#define NOTABLE_PERCENT 0.5

double
time_use_percentage (const struct time_use *time, double amount)
{
  return time->total > 0 ? 100 * amount / time->total : 0;
}

double
time_use_outside (const struct time_use *time)
{
  double outside = 0;
  ARRAY_FOR_EACH (part, time->parts)
    if ((*part)->place != TIME_REBUILT)
      outside += (*part)->amount;
  return time_use_percentage (time, outside) / 100;
}

static int
compare_amounts (const void *left, const void *right)
{
  const struct time_part *a = left, *b = right;
  if (a->amount != b->amount)
    return COMPARE (b->amount, a->amount);
  return a->place != b->place || a->binary == b->binary
             ? COMPARE (a->place, b->place)
             : strcmp (a->binary, b->binary);
}

struct time_part *
time_use_by_binary (const struct time_use *time)
{
  struct time_part *sums = NULL;
  SCOPED (map) numbers = { 0 };
  ARRAY_FOR_EACH (item, time->parts)
    {
      const struct time_part *part = *item;
      const uintptr_t key[] = { part->place, (uintptr_t)part->binary };
      uintptr_t *number = (uintptr_t *)map_slot (&numbers, key, sizeof key);
      if (!*number)
        {
          arrput (sums,
                  ((struct time_part){ part->place, .binary = part->binary }));
          *number = arrlenu (sums);
        }
      sums[*number - 1].amount += part->amount;
    }
  ARRAY_SORT (sums, compare_amounts);
  return sums;
}

char *
time_part_describe (const struct time_part *part)
{
  static const char *const phrases[N_TIME_PLACES]
      = { [TIME_REBUILT] = "",
          [TIME_NOT_COMPILED]
          = "assembly or code without debug information of ",
          [TIME_STUBS] = "the linker's stubs of ",
          [TIME_OTHER_BINARY] = "",
          [TIME_KERNEL] = "the kernel",
          [TIME_NO_FILE] = "generated or unknown code" };
  AUTO_FREE char *text = concat (phrases[part->place], part->binary, NULL);
  return printable (text);
}

static bool
shows_kernel (const struct time_use *time)
{
  ARRAY_FOR_EACH (part, time->parts)
    if ((*part)->place == TIME_KERNEL)
      return true;
  return false;
}

char *
time_use_summary (const struct time_use *time)
{
  char *text = xasprintf ("%.0f%% of the %s is in code that is not rebuilt",
                          100 * time_use_outside (time),
                          time->is_not_time     ? "recording"
                          : shows_kernel (time) ? "time"
                                                : "time in user space");
  AUTO_ARRAY struct time_part *parts = time_use_by_binary (time);
  size_t n = 0;
  ARRAY_FOR_EACH (part, parts)
    {
      double percent = time_use_percentage (time, part->amount);
      if (part->place == TIME_REBUILT || percent <= NOTABLE_PERCENT
          || n++ >= MAX_NAMED_PLACES)
        continue;
      AUTO_FREE char *place = time_part_describe (part);
      AUTO_FREE char *phrase = xasprintf ("%.0f%% in %s", percent, place);
      text = reconcat (text, text, n == 1 ? ": " : ", ", phrase, NULL);
    }
  return reconcat (
      text, text, ".",
      time->is_not_time ? "  Its samples are not known to measure time." : "",
      NULL);
}

json_t *
time_use_json (const struct time_use *time)
{
  static const char *const keys[N_TIME_PLACES]
      = { "rebuilt",      "not_compiled", "plt_stub",
          "other_binary", "kernel",       "no_file" };
  json_t *places = json_array ();
  AUTO_ARRAY struct time_part *parts = time_use_by_binary (time);
  ARRAY_FOR_EACH (part, parts)
    json_array_append_new (places,
                           json_pack ("{ss so sf}", "place", keys[part->place],
                                      "binary", json_from_text (part->binary),
                                      "share", part->amount / time->total));
  return json_pack ("{sb sf so}", "is_time", !time->is_not_time, "not_rebuilt",
                    time_use_outside (time), "places", places);
}
