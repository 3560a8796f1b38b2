/* Which functions the data of a binary points to.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/pointers.h"

#include "converter/binary/internal.h"

struct function_pointer *
binary_function_pointers (const struct binary *binary)
{
  struct function_pointer *pointers = NULL;
  uint64_t word;
  ARRAY_FOR_EACH (section, binary->sections)
    for (uint64_t offset = -section->address % sizeof word;
         !section->is_code && offset + sizeof word <= section->size;
         offset += sizeof word)
      {
        memcpy (&word, section->bytes + offset, sizeof word);
        word = le64toh (word);
        struct function_pointer pointer
            = { section->address + offset, binary_symbol_at (binary, word) };
        if (pointer.target && pointer.target->address == word)
          arrput (pointers, pointer);
      }
  return pointers;
}
