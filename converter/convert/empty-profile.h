/* Why a conversion used nothing of worth.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_EMPTY_PROFILE_H
#define AFDO_CONVERT_EMPTY_PROFILE_H

#include "converter/convert/request.h"
#include "converter/convert/targets.h"

/* Return why converting TARGETS for REQUEST gave nothing to write, by its
   finished ACCOUNT; or null if it gave something.  */
struct error *explain_empty_profile (const struct conversion_request *request,
                                     const struct targets *targets,
                                     const struct account *account);

#endif
