/* Build a project, record it, and build it again with the profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_OPTIMIZE_H
#define AFDO_BUILD_OPTIMIZE_OPTIMIZE_H

#include "converter/build/optimize/request.h"

/* Carry out REQUEST, and print the results on standard output.  It is an error
   if the result is surely slower.  */
struct error *optimize (const struct optimize_request *request);

#endif
