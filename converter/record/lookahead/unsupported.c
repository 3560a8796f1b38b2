/* In place of this folder, for a processor that it does not know.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/error.h"
#include "converter/record/record.h"

struct error *
record_check_lookahead (const struct record_request *request
                        __attribute__ ((unused)))
{
  return error_new ("looking ahead is not implemented for this processor");
}

struct error *
record_with_lookahead (const struct record_request *request,
                       struct record_result *result __attribute__ ((unused)))
{
  return record_check_lookahead (request);
}
