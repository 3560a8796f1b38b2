/* From our shares to GCC's probabilities.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PLUGIN_PROBABILITY_H
#define AFDO_PLUGIN_PROBABILITY_H

/* Return SHARE, from 0 to 1, as a probability that is "never" only for 0.  */
inline profile_probability
to_probability (double share)
{
  const gcov_type whole = (gcov_type)1 << 28, least = share > 0 ? 4 : 0;
  return profile_probability::probability_in_gcov_type (
      std::max ((gcov_type)(share * whole), least), whole);
}

#endif
