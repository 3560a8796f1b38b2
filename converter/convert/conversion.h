/* A whole conversion, from recordings and binaries to profiles.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_CONVERT_CONVERSION_H
#define AFDO_CONVERT_CONVERSION_H

#include "converter/convert/request.h"

/* Carry out REQUEST, with the account and warnings on standard error.  */
struct error *convert (const struct conversion_request *request);

#endif
