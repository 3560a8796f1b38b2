/* A number that a command prints, such as requests a second.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/timing/metric.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/progress.h"

#include <math.h>
#include <regex.h>

const char *
metric_check_pattern (const char *pattern)
{
  regex_t regex;
  if (regcomp (&regex, pattern, REG_EXTENDED) != 0)
    return "it is no extended regular expression";
  size_t n_groups = regex.re_nsub;
  regfree (&regex);
  return n_groups ? NULL
                  : "put the number in parentheses, as in '([0-9.]+) tps'";
}

struct matches
{
  regex_t regex;
  double sum_of_logs;
  size_t count;
};

static struct error *
add_line (struct matches *matches, const char *line, const char *step_name)
{
  regmatch_t groups[2];
  if (regexec (&matches->regex, line, ARRAY_SIZE (groups), groups, 0) != 0
      || groups[1].rm_so < 0)
    return NULL;
  AUTO_FREE char *text
      = xstrndup (line + groups[1].rm_so, groups[1].rm_eo - groups[1].rm_so);
  char *end;
  double number = strtod (text, &end);
  if (*end || !isfinite (number) || number <= 0)
    return error_new ("the %s command printed '%s', where --metric finds "
                      "'%s'; it must find a number above 0",
                      step_name, line, text);
  matches->sum_of_logs += log (number);
  matches->count++;
  return NULL;
}

static struct error *
add_log (struct matches *matches, const struct shell_step *step)
{
  FILE *file = fopen (step->log, "re");
  if (!file)
    return error_from_errno (step->log, "read");
  AUTO_FREE char *text = NULL;
  size_t size = 0;
  struct error *err = NULL;
  while (!err && getline (&text, &size, file) > 0)
    /* A progress display ends its lines with a carriage return.  */
    for (char *rest = text; !err && rest;)
      err = add_line (matches, strsep (&rest, "\r\n"), step->name);
  fclose (file);
  return err;
}

struct error *
metric_read (const char *pattern, const struct shell_step *step, double *value)
{
  struct matches matches = { 0 };
  regcomp (&matches.regex, pattern, REG_EXTENDED);
  struct error *err = add_log (&matches, step);
  regfree (&matches.regex);
  if (err)
    return err;
  if (matches.count == 0)
    {
      progress_clear ();
      step_show_output (step);
      return error_new ("the %s command printed no line that --metric '%s' "
                        "matches; see its output above",
                        step->name, pattern);
    }
  *value = exp (matches.sum_of_logs / (double)matches.count);
  return NULL;
}
