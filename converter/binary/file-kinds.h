/* Saying what a file is, where it is no binary that we read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BINARY_FILE_KINDS_H
#define AFDO_BINARY_FILE_KINDS_H

#include "converter/binary/elf-file.h"

/* Return the error for FILE, which libelf does not take for ELF.  */
struct error *explain_not_elf (const struct elf_file *file);

/* Return the error for an ELF file that has no decoder.  */
struct error *explain_architecture (const struct elf_file *file);

/* Return the error for an ELF file in which no section holds code.  */
struct error *explain_lack_of_code (const struct elf_file *file);

#endif
