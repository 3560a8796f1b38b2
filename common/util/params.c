/* Setting and listing the parameters.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/params.h"

#include "common/util/base.h"
#include "common/util/error.h"

struct params params = {
#define DEFPARAM(owner, type, name, initial, least, most, meaning) initial,
#include "common/util/params.def"
#undef DEFPARAM
};

struct param_spec
{
  const char *name, *meaning;
  double initial, least, most;
  /* One of these points into PARAMS.  */
  double *as_double;
  int *as_int;
  enum param_owner owner;
};

static const struct param_spec specs[] = {
#define DEFPARAM(OWNER, type, name, initial, least, most, meaning)            \
  { #name,                                                                    \
    meaning,                                                                  \
    initial,                                                                  \
    least,                                                                    \
    most,                                                                     \
    .as_##type = &params.name,                                                \
    .owner = PARAM_##OWNER },
#include "common/util/params.def"
#undef DEFPARAM
};

static const char *const option_of[]
    = { [PARAM_PLUGIN] = "-fplugin-arg-afdo-param",
        [PARAM_CONVERTER] = "afdo convert --param" };

/* Return the name of SPEC as users write it, with dashes.  */
static char *
spelled_name (const struct param_spec *spec)
{
  char *name = xstrdup (spec->name);
  for (char *c = name; (c = strchr (c, '_'));)
    *c = '-';
  return name;
}

static const struct param_spec *
find_spec (const char *wanted)
{
  for (size_t i = 0; i < ARRAY_SIZE (specs); i++)
    {
      AUTO_FREE char *name = spelled_name (&specs[i]);
      if (strcmp (name, wanted) == 0)
        return &specs[i];
    }
  return NULL;
}

/* Return false if TEXT is no value for SPEC.  */
static bool
set_value (const struct param_spec *spec, const char *text)
{
  char *end;
  double value = strtod (text, &end);
  if (end == text || *end || !(value >= spec->least && value <= spec->most)
      || (spec->as_int && value != (int)value))
    return false;
  if (spec->as_int)
    *spec->as_int = (int)value;
  else
    *spec->as_double = value;
  return true;
}

struct error *
params_set (enum param_owner owner, const char *setting)
{
  const char *equals = strchrnul (setting, '=');
  AUTO_FREE char *name = xstrndup (setting, equals - setting);
  const struct param_spec *spec = find_spec (name);
  if (!spec)
    return error_new ("unknown parameter '%s'; '%s=help' lists them", name,
                      option_of[owner]);
  if (spec->owner != owner)
    return error_new ("the parameter '%s' has no effect here; set it with "
                      "'%s'",
                      name, option_of[spec->owner]);
  if (!*equals || !set_value (spec, equals + 1))
    return error_new ("bad parameter '%s'; write %s=VALUE, with a %snumber "
                      "from %g to %g",
                      setting, name, spec->as_int ? "whole " : "", spec->least,
                      spec->most);
  return NULL;
}

void
params_print (enum param_owner owner, FILE *stream)
{
  for (const struct param_spec *spec = specs;
       spec < specs + ARRAY_SIZE (specs); spec++)
    if (spec->owner == owner)
      {
        AUTO_FREE char *name = spelled_name (spec);
        fprintf (stream, "%s=%g (from %g to %g)\n    %s\n", name,
                 spec->initial, spec->least, spec->most, spec->meaning);
      }
}
