/* Why a sample, or a range of its branch records, went unused.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/drop-reason.h"

#include <stddef.h>

const struct drop_text drop_texts[N_DROP_REASONS] = {
  [DROP_NONE] = { "used", "used", NULL },
  [DROP_OTHER_BUILD]
  = { "other_build", "in another build of the binary",
      "give -b the very build that was recorded, or record again" },
  [DROP_NO_DEBUG_INFO]
  = { "no_debug_info", "in code without debug information",
      "build that code with -g, or give --debug-dir" },
  [DROP_BAD_DEBUG_INFO]
  = { "bad_debug_info", "in code whose debug information cannot be read",
      "copy or build the binary again" },
  [DROP_NO_FILE] = { "no_file", "in a binary that cannot be opened",
                     "give its file with -b, or its root with --symfs" },
  [DROP_OTHER_BINARY] = { "other_binary", "in another binary",
                          "add -b for each of those that you will rebuild" },
  [DROP_STUB] = { "plt_stub", "in the linker's stubs (PLT)",
                  "building with -fno-plt avoids them", true },
  [DROP_THUNK]
  = { "thunk", "in thunks for returns and indirect branches", NULL, true },
  [DROP_NO_FUNCTION]
  = { "no_function", "outside any function",
      "give -b the unstripped build that was recorded", true },
  [DROP_NO_INSTRUCTION]
  = { "no_instruction", "in the middle of an instruction",
      "the binary may have changed; give -b the build that was recorded",
      true },
  [DROP_BAD_RANGE] = { "bad_range", "on a path that the code cannot take",
                       "record every kind of branch (perf record -b), or give "
                       "--ignore-branches",
                       true },
  [DROP_NO_MAPPING]
  = { "no_mapping", "at an address with no mapping",
      "record user code only (perf record -e EVENT:u), with a longer period "
      "if records were lost",
      true },
  [DROP_NO_BRANCHES] = { "no_branches", "without branch records",
                         "give --ignore-branches to use them", true },
  [DROP_OTHER_EVENT]
  = { "other_event", "of another event",
      "to use these instead, name their event with --event" },
};
