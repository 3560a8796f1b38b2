/* Tests of the parameters.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/params.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "testsuite/support/check.h"

TEST (each_default_is_in_its_range)
{
#define DEFPARAM(owner, type, name, initial, least, most, meaning)            \
  CHECK (params.name >= (least) && params.name <= (most));
#include "common/util/params.def"
#undef DEFPARAM
}

TEST (a_value_is_set)
{
  CHECK (!params_set (PARAM_PLUGIN, "min-promoted-share=0.5"));
  CHECK (params.min_promoted_share == 0.5);
  CHECK (!params_set (PARAM_CONVERTER, "min-observations=7"));
  CHECK_EQ (params.min_observations, 7);
}

TEST (a_bad_setting_changes_nothing_and_says_why)
{
  static const char *const cases[][2]
      = { { "", "unknown parameter" },
          { "min-observation=1", "unknown parameter 'min-observation'" },
          { "min-promoted-share=0.5", "-fplugin-arg-afdo-param" },
          { "min-observations", "min-observations=VALUE" },
          { "min-observations=", "a whole number from 0" },
          { "min-observations=-1", "a whole number from 0" },
          { "min-observations=1.5", "a whole number from 0" },
          { "min-observations=1e99", "a whole number from 0" },
          { "min-observations=nan", "a whole number from 0" },
          { "min-observations=1k", "a whole number from 0" } };
  const struct params before = params;
  for (size_t i = 0; i < ARRAY_SIZE (cases); i++)
    {
      struct error *err = params_set (PARAM_CONVERTER, cases[i][0]);
      CHECK (err && strstr (err->message, cases[i][1]));
      error_free (err);
    }
  CHECK_EQ (params.min_observations, before.min_observations);
  CHECK (params.min_promoted_share == before.min_promoted_share);
}
