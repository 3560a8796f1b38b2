/* Saying what a file is, where it is no ELF file.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/file-kinds.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <elf.h>
#include <unistd.h>

#define START_SIZE 1024

#define NAME_VMLINUX "name the vmlinux of its build or of its debug package"
#define ONLY_LINUX "only programs for Linux can be converted"
#define DECOMPRESS(tool) "decompress it with " tool ", and name the result"

/* A signature's offset, if it may be anywhere near the start.  */
#define ANYWHERE (-1)
#define BYTES(text) text, sizeof (text) - 1

/* The first that fits counts: a kernel may also be a PE file.  */
static const struct signature
{
  int offset;
  const char *bytes;
  size_t size;
  const char *kind, *next_step;
} signatures[] = {
  { 0x202, BYTES ("HdrS"), "a compressed kernel image", NAME_VMLINUX },
  { 0, BYTES ("MZ\0\0zimg"), "a compressed kernel image", NAME_VMLINUX },
  { 0x38, BYTES ("ARMd"), "a kernel's boot image", NAME_VMLINUX },
  { 0, BYTES ("!<arch>\ndebian"), "a Debian package", "unpack it first" },
  { 0, BYTES ("\xed\xab\xee\xdb"), "an RPM package", "unpack it first" },
  { 0, BYTES ("PK\3\4"), "a zip archive", "unpack it first" },
  { 0x101, BYTES ("ustar"), "a tar archive", "unpack it first" },
  { 0, BYTES ("!<arch>\n"), "a static library (an archive)", NAME_LINKED },
  { 0, BYTES ("!<thin>\n"), "a static library (a thin archive)", NAME_LINKED },
  { 0, BYTES ("BC\xc0\xde"), "LLVM bitcode (an LTO object)", NAME_LINKED },
  { 0, BYTES ("\x1f\x8b"), "compressed with gzip", DECOMPRESS ("gunzip") },
  { 0, BYTES ("\3757zXZ\0"), "compressed with xz", DECOMPRESS ("unxz") },
  { 0, BYTES ("(\xb5/\xfd"), "compressed with zstd", DECOMPRESS ("unzstd") },
  { 0, BYTES ("BZh"), "compressed with bzip2", DECOMPRESS ("bunzip2") },
  { 0, BYTES ("\4\"M\x18"), "compressed with lz4", DECOMPRESS ("unlz4") },
  { 0, BYTES ("MZ"), "a Windows (PE) binary", ONLY_LINUX },
  { 0, BYTES ("\xcf\xfa\xed\xfe"), "a Mach-O binary", ONLY_LINUX },
  { 0, BYTES ("\xce\xfa\xed\xfe"), "a Mach-O binary", ONLY_LINUX },
  { 0, BYTES ("\xca\xfe\xba\xbe"), "a universal Mach-O binary or a Java class",
    ONLY_LINUX },
  { 0, BYTES ("\0asm"), "a WebAssembly module", ONLY_LINUX },
  { 0, BYTES ("PERFILE2"), "a perf recording", NAME_PROGRAM },
  { 0, BYTES ("adcg"), "a profile", NAME_PROGRAM },
  { ANYWHERE, BYTES (" - temporary wrapper script for "),
    "a libtool wrapper script", "name the program in .libs/ beside it" },
  { ANYWHERE, BYTES (" - a libtool library file"), "a libtool library file",
    "name the shared library in .libs/ beside it" },
  { 0, BYTES ("#!"), "a script", "name the program that it runs" },
  { ANYWHERE, BYTES ("GNU ld script"), "a linker script",
    "name the shared library that it lists" },
};

static bool
has_signature (const char *start, size_t size, const struct signature *sign)
{
  if (sign->offset == ANYWHERE)
    return memmem (start, size, sign->bytes, sign->size);
  return (sign->offset + sign->size <= size
          && memcmp (start + sign->offset, sign->bytes, sign->size) == 0);
}

struct error *
explain_not_elf (const char *path, int descriptor)
{
  char start[START_SIZE];
  ssize_t size = pread (descriptor, start, sizeof start, 0);
  if (size < 0)
    return error_from_errno (path, "read");
  if (size == 0)
    return error_new ("%s: the file is empty; copy or build it again", path);
  if (size >= SELFMAG && memcmp (start, ELFMAG, SELFMAG) == 0)
    return error_new ("%s: its ELF header is damaged or cut short; copy or "
                      "build the file again",
                      path);
  for (size_t i = 0; i < ARRAY_SIZE (signatures); i++)
    if (has_signature (start, size, &signatures[i]))
      return error_new ("%s: not an ELF file, but %s; %s", path,
                        signatures[i].kind, signatures[i].next_step);
  return error_new ("%s: not an ELF file; " NAME_PROGRAM, path);
}
