/* What recordings hold, tallied by binary and file offset.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/recording.h"

#include "common/util/base.h"

void
recording_deinit (struct recording *recording)
{
  ARRAY_FOR_EACH (binary, recording->binaries)
    recorded_binary_deinit (binary);
  arrfree (recording->binaries);
  ARRAY_FREE_ALL (recording->warnings);
  free (recording->first_script);
}
