/* An ELF file with its symbols and debug information.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_BINARY_H
#define AFDO_BINARY_BINARY_H

#include "converter/input/drop-reason.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

/* Addresses are those of the ELF file.  Strings and symbols live as long as
   their binary.  */
struct binary;

/* Where else to look for debug information.  */
struct debug_search
{
  const char **directories; /* An stb array.  */
  const char *symfs;        /* The root of the recorded machine, or null.  */
};

/* A run of code with a name.  Aliases share one symbol.  */
struct symbol
{
  const char *name;     /* As in the symbol table.  */
  const char **aliases; /* An stb array of its other names.  */
  uint64_t address, size;
  bool local;
  const char *file; /* From the symbol table, if local; else null.  */
  /* A .cold part and the function that it was split from point to each
     other.  */
  const struct symbol *cold_part, *hot_part;
};

/* Return the function that PART is, or is the cold part of.  */
static inline const struct symbol *
symbol_function (const struct symbol *part)
{
  return part->hot_part ? part->hot_part : part;
}

/* Find the file that a recording calls PATH, with BUILD_ID unless that is
   null: under the symfs, at PATH, in the debug directories, in perf's build-id
   cache, or through debuginfod.  The caller frees *RESULT, which is null if
   there is none.  The error then is that of a file which would not open.  */
struct error *binary_locate (const char *path, const char *build_id,
                             const struct debug_search *options,
                             char **result);

/* Open PATH.  A binary without debug information opens too.  SEARCH may be
   null.  */
struct error *binary_open (const char *path, const struct debug_search *search,
                           struct binary **result);
void binary_close (struct binary *binary);

const char *binary_path (const struct binary *binary);

bool binary_is_aarch64 (const struct binary *binary);

/* When BINARY or its debug file was last written, whichever was earlier.  */
struct timespec binary_time (const struct binary *binary);

/* In hexadecimal, or null.  */
const char *binary_build_id (const struct binary *binary);

/* Return null if BINARY has usable debug information, else an error that says
   what is missing and how to get it.  */
struct error *binary_check_debug_info (const struct binary *binary);

/* Return DROP_NO_DEBUG_INFO or DROP_BAD_DEBUG_INFO as fits that error.  */
enum drop_reason binary_debug_drop_reason (const struct binary *binary);

/* Whether that error is just that BINARY has no trace of any.  */
bool binary_was_built_without_debug_info (const struct binary *binary);

/* Return null, or one error for all the .dwo files that have been missed so
   far.  The functions in them count as having no debug information.  */
struct error *binary_check_split_units (const struct binary *binary);

/* Set *ADDRESS to that of the symbol NAME, of any type, if there is one.  */
bool binary_address_of_name (const struct binary *binary, const char *name,
                             uint64_t *address);

/* Return whether BINARY is relocatable, as a kernel module is, and if so set
 *LAYOUT as module_layout does.  */
struct placed_code;
bool binary_module_layout (const struct binary *binary,
                           struct placed_code **layout);

/* Set *ADDRESS to that of the code at file offset OFFSET, if there is any.  */
bool binary_address_of_offset (const struct binary *binary, uint64_t offset,
                               uint64_t *address);

/* The reverse: set *OFFSET to the file offset of the code at ADDRESS.  */
bool binary_offset_of_address (const struct binary *binary, uint64_t address,
                               uint64_t *offset);

/* Whether OFFSET lies in the stubs through which the linker makes calls.  */
bool binary_offset_is_stub (const struct binary *binary, uint64_t offset);

/* Return the symbols as an stb array, by address.  They do not overlap.  */
const struct symbol *binary_symbols (const struct binary *binary);

/* Return the symbol that covers ADDRESS, or null.  */
const struct symbol *binary_symbol_at (const struct binary *binary,
                                       uint64_t address);

#endif
