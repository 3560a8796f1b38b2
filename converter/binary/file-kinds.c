/* Saying what a file is, where it is no binary that we read.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/file-kinds.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <unistd.h>

#define START_SIZE 1024

#define NAME_PROGRAM "name the program or library that was recorded"
#define NAME_LINKED "name the program or library that it was linked into"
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
explain_not_elf (const struct elf_file *file)
{
  char start[START_SIZE];
  ssize_t size = pread (file->descriptor, start, sizeof start, 0);
  if (size < 0)
    return error_from_errno (file->path, "read");
  if (size == 0)
    return error_new ("%s: the file is empty; copy or build it again",
                      file->path);
  if (size >= SELFMAG && memcmp (start, ELFMAG, SELFMAG) == 0)
    return error_new ("%s: its ELF header is damaged or cut short; copy or "
                      "build the file again",
                      file->path);
  for (size_t i = 0; i < ARRAY_SIZE (signatures); i++)
    if (has_signature (start, size, &signatures[i]))
      return error_new ("%s: not an ELF file, but %s; %s", file->path,
                        signatures[i].kind, signatures[i].next_step);
  return error_new ("%s: not an ELF file; " NAME_PROGRAM, file->path);
}

static const char *
machine_name (unsigned machine)
{
  static const struct
  {
    unsigned machine;
    const char *name;
  } names[] = { { EM_386, "x86" },
                { EM_X86_64, "x86-64" },
                { EM_ARM, "Arm" },
                { EM_AARCH64, "AArch64" },
                { EM_PPC, "PowerPC" },
                { EM_PPC64, "PowerPC" },
                { EM_S390, "IBM Z" },
                { EM_RISCV, "RISC-V" },
                { EM_MIPS, "MIPS" },
                { EM_SPARCV9, "SPARC" },
                { EM_LOONGARCH, "LoongArch" },
                { EM_BPF, "BPF" } };
  for (size_t i = 0; i < ARRAY_SIZE (names); i++)
    if (names[i].machine == machine)
      return names[i].name;
  return "an unknown processor";
}

struct error *
explain_architecture (const struct elf_file *file)
{
  const GElf_Ehdr *header = &file->header;
  return error_new (
      "%s: unsupported architecture (ELF machine %u): it is %s%s code for %s; "
      "build for 64-bit x86 or little-endian AArch64",
      file->path, header->e_machine,
      header->e_ident[EI_CLASS] == ELFCLASS64 ? "64-bit" : "32-bit",
      header->e_ident[EI_DATA] == ELFDATA2LSB ? "" : " big-endian",
      machine_name (header->e_machine));
}

static const char *
why_no_code (const struct elf_file *file)
{
  if (file->header.e_type == ET_CORE)
    return "it is a core dump; " NAME_PROGRAM;
  if (file->header.e_shoff == 0)
    return "its section table was stripped or packed; name the file as the "
           "linker wrote it";
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    if (starts_with (elf_file_section_name (file, &header), ".gnu.lto_"))
      return "it is an LTO object; " NAME_LINKED;
  if (elf_file_debug_section (file, "info.dwo"))
    return "it is split debug information (.dwo or .dwp); " NAME_LINKED;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    if ((header.sh_flags & SHF_EXECINSTR) && header.sh_type != SHT_NOBITS)
      return "it has only data; " NAME_PROGRAM;
  return "it is a separate debug file; name the program itself, and the "
         "directory of its debug file with --debug-dir";
}

struct error *
explain_lack_of_code (const struct elf_file *file)
{
  return error_new ("%s: no section holds code, as %s", file->path,
                    why_no_code (file));
}
