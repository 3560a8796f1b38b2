/* The open profile, and the names that it has for GCC's functions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_UNIT_PROFILE_H
#define AFDO_PLUGIN_UNIT_PROFILE_H

extern "C"
{
#include "common/annotate/unit.h"
}

class unit_profile
{
public:
  /* Open PATH.  Return null after reporting an error.  */
  static std::unique_ptr<unit_profile> open (const char *path);

  unit_profile (unit *data, const char *path);
  unit_profile (const unit_profile &) = delete;
  unit_profile &operator= (const unit_profile &) = delete;
  ~unit_profile ();

  const declaration *declare (tree decl);

  /* Declare each function, while the front end can still mangle its name.  */
  void declare_all ();

  /* Whether any function of the unit got a sample.  */
  bool knows_unit ();

  /* Report an error, and return false, if a part could not be read.  */
  bool check () const;

  /* Convert executions to GCC's counts, and back.  Only zero gives zero.  */
  gcov_type to_count (double executions) const;
  double to_executions (gcov_type count) const;

  unit *const data;
  const char *const path;

private:
  double m_multiplier;
  std::map<unsigned, const declaration *> m_declarations; /* By DECL_UID.  */
};

#endif
