/* The open profile, and the names that it has for GCC's functions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_UNIT_PROFILE_H
#define AFDO_PLUGIN_UNIT_PROFILE_H

extern "C"
{
#include "common/annotate/unit.h"
#include "common/stale/rename.h"
}

class unit_profile
{
public:
  /* Open PATH.  Return null after reporting an error.  */
  static std::unique_ptr<unit_profile> open (const char *path);

  explicit unit_profile (const char *path) : path (path) {}
  unit_profile (const unit_profile &) = delete;
  unit_profile &operator= (const unit_profile &) = delete;
  ~unit_profile () { unit_deinit (&data); }

  const declaration *declare (tree decl);

  /* Declare each function, while the front end can still mangle its name.  */
  void declare_all ();

  /* Whether any function of the unit got a sample.  */
  bool knows_unit ();

  /* Report an error if a part could not be read.  */
  void check () const;

  /* Convert executions to GCC's counts, and back.  Only zero gives zero.  */
  gcov_type to_count (double executions) const;
  double to_executions (gcov_type count) const;

  unit data = {};
  struct catalog &catalog = data.catalog;
  const profile_summary &summary = catalog.reader.summary;
  const char *const path;

private:
  double m_multiplier = 1;
  std::map<unsigned, const declaration *> m_declarations; /* By DECL_UID.  */
};

#endif
