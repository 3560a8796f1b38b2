/* Naming a file that is not the recording, profile or binary it should be.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/file-kind.h"

#include "common/util/base.h"

#include <regex.h>
#include <sys/param.h>

#define MAGIC(offset, bytes) offset, sizeof (bytes) - 1, bytes
#define KIND(...) .kind = { __VA_ARGS__ }
#define FOREIGN(name) KIND (name, .role = ROLE_FOREIGN)
#define NO_BINARY(name, advice) KIND (name, ROLE_FOREIGN, NULL, advice)
#define PACKED(name) KIND (name, ROLE_FOREIGN, UNPACK, UNPACK)
#define COMPRESSED(tool, undo)                                                \
  KIND ("a file compressed with " tool, ROLE_FOREIGN, UNPACK,                 \
        DECOMPRESS (undo))

#define UNPACK "unpack it first"
#define DECOMPRESS(tool) "decompress it with " tool ", and name the result"
#define NAME_VMLINUX "name the vmlinux of its build or of its debug package"
#define ONLY_LINUX "only programs for Linux can be converted"

/* In both tables, the first match wins.  */
static const struct
{
  size_t offset, size;
  const char *bytes;
  struct file_kind kind;
} binary_kinds[] = {
  { MAGIC (0, "PERFILE2"),
    { "a recording", ROLE_RECORDING, NULL,
      "name the program that this perf recording is of" } },
  { MAGIC (0, "2ELIFREP"), { "a recording", .role = ROLE_RECORDING } },
  { MAGIC (0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"),
    { "a recording by gperftools", .role = ROLE_RECORDING } },
  { MAGIC (0, "\177ELF"), { "a binary", .role = ROLE_BINARY } },
  { MAGIC (0, "adcg\2\0\0\0"), { "a profile", .role = ROLE_PROFILE } },
  { MAGIC (0, "adcg\3\0\0\0"), { "a profile", .role = ROLE_PROFILE } },
  { MAGIC (0, "adcg\1\0\0\0"), FOREIGN ("a profile for GCC 11 or earlier") },
  { MAGIC (0, "adcg"),
    { "a .gcda file of -fprofile-generate", ROLE_FOREIGN,
      .advice = "give it to GCC with -fprofile-use" } },
  { MAGIC (0, "oncg"), FOREIGN ("a .gcno file of -ftest-coverage") },
  { MAGIC (2, "forpl\xff"), FOREIGN ("a .profraw file of LLVM") },
  { MAGIC (2, "forpm\xff"), FOREIGN ("a heap profile of LLVM's MemProf") },
  { MAGIC (0, "\xfflprofi\x81"), FOREIGN ("a .profdata file of LLVM") },
  { MAGIC (2, "\xd0\xb1\xf4\xc9\x94\xa8S"),
    { "a binary sample profile of LLVM", ROLE_FOREIGN,
      .advice
      = "'llvm-profdata merge --sample --text' makes a text profile of it" } },
  { MAGIC (0, "gmon"), FOREIGN ("a gmon.out file of gprof") },
  { MAGIC (0, "SIMPLEPERF"), FOREIGN ("a report of simpleperf") },
  { MAGIC (0, "DTiJ"), FOREIGN ("a jitdump file") },
  { MAGIC (0, "\x1f\x8b"),
    { "a file compressed with gzip", ROLE_FOREIGN,
      "unpack it first, or if it is a pprof file, give it to 'afdo "
      "convert'",
      DECOMPRESS ("gunzip") } },
  { MAGIC (0, "\x28\xb5\x2f\xfd"), COMPRESSED ("zstd", "unzstd") },
  { MAGIC (0, "\3757zXZ\0"), COMPRESSED ("xz", "unxz") },
  { MAGIC (4, "1AY&SY"), COMPRESSED ("bzip2", "bunzip2") },
  { MAGIC (0, "\x04\x22\x4d\x18"), COMPRESSED ("lz4", "unlz4") },
  { MAGIC (0, "PK\3\4"), PACKED ("a zip archive") },
  { MAGIC (0, "7z\xbc\xaf"), PACKED ("a 7z archive") },
  { MAGIC (257, "ustar"), PACKED ("a tar archive") },
  { MAGIC (0, "!<arch>\ndebian"), PACKED ("a Debian package") },
  { MAGIC (0, "\xed\xab\xee\xdb"), PACKED ("an RPM package") },
  { MAGIC (0, "!<arch>\n"), NO_BINARY ("a static library", NAME_LINKED) },
  { MAGIC (0, "!<thin>\n"), NO_BINARY ("a thin archive", NAME_LINKED) },
  { MAGIC (0, "BC\xc0\xde"),
    NO_BINARY ("LLVM bitcode (an LTO object)", NAME_LINKED) },
  { MAGIC (0x202, "HdrS"), NO_BINARY ("a compressed kernel", NAME_VMLINUX) },
  { MAGIC (0, "MZ\0\0zimg"), NO_BINARY ("a compressed kernel", NAME_VMLINUX) },
  { MAGIC (0x38, "ARMd"), NO_BINARY ("a kernel's boot image", NAME_VMLINUX) },
  { MAGIC (1, "\xfa\xed\xfe"), NO_BINARY ("a Mach-O binary", ONLY_LINUX) },
  { MAGIC (0, "\xca\xfe\xba\xbe"),
    NO_BINARY ("a universal Mach-O binary or a Java class", ONLY_LINUX) },
  { MAGIC (0, "\0asm"), NO_BINARY ("a WebAssembly module", ONLY_LINUX) },
};

#define HEX "[0-9a-f]+"
#define TEXT_START "\\`"
#define LINE_END "[ \t\r]*$"

static const struct
{
  const char *pattern;
  struct file_kind kind;
} text_kinds[] = {
  { " - temporary wrapper script for ",
    NO_BINARY ("a libtool wrapper script",
               "name the program in .libs/ beside it") },
  { " - a libtool library file",
    NO_BINARY ("a libtool library file",
               "name the shared library in .libs/ beside it") },
  { "GNU ld script",
    NO_BINARY ("a linker script", "name the shared library that it lists") },
  { TEXT_START "#! */",
    NO_BINARY ("a script", "name the program that it runs") },
  { "PERF_RECORD_|0x" HEX "/0x" HEX "| [0-9]+\\.[0-9]{6,9}: ",
    { "the output of 'perf script'", .role = ROLE_RECORDING } },
  { "^" HEX "->?" HEX ":[0-9]+" LINE_END,
    { "a text sample file", .role = ROLE_RECORDING } },
  { "^![A-Z][a-zA-Z]+:|^[^ \n]+:[0-9]+:[0-9]+\r?\n[ \t]+(!|[0-9.]+: )",
    { "a text profile", .role = ROLE_PROFILE } },
  { "^Cmdline: .*simpleperf", FOREIGN ("a report of simpleperf") },
  { "^# +(Overhead|Children) |^# Samples: .* of event",
    FOREIGN ("the output of 'perf report'") },
  { "Source code & Disassembly", FOREIGN ("the output of 'perf annotate'") },
  { "Performance counter stats|^[0-9.]+,[a-z]*,[^,]+,[0-9]+,[0-9.]+,",
    FOREIGN ("the output of 'perf stat'") },
  { "^# callgrind format|^events: +Ir",
    FOREIGN ("a file of Callgrind or Cachegrind") },
  { "^(boltedcollection|no_lbr)|^ *profile-version:"
    "|^[0-4] [^ ]+ " HEX " [0-4] [^ ]+ " HEX " [0-9]+ [0-9]+" LINE_END,
    FOREIGN ("an .fdata or YAML profile of BOLT") },
  { "^[BFT] [0-9a-fX:]+ [0-9a-fX:]+ [0-9a-fX: ]+" LINE_END,
    FOREIGN ("a pre-aggregated profile of BOLT") },
  { "^# Func Hash:", FOREIGN ("a .proftext file of LLVM") },
  { "^Flat profile:", FOREIGN ("the output of gprof") },
  { "^ +-: +0:Source:|^SF:/", FOREIGN ("a coverage report") },
  { "^version https://git-lfs",
    { "a pointer of Git LFS", ROLE_FOREIGN,
      .advice = "run 'git lfs pull' first" } },
  { "^[[{][ \r\n{]*\"", FOREIGN ("a JSON file") },
  { "^[^ \t#;][^;]*;.+ [0-9]+" LINE_END,
    FOREIGN ("a list of folded stacks, as for a flame graph") },
  /* Last, since a text may begin so too.  */
  { TEXT_START "MZ", NO_BINARY ("a Windows (PE) binary", ONLY_LINUX) },
};

static bool
matches (const char *text, const char *pattern)
{
  regex_t regex;
  if (regcomp (&regex, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
    return false;
  bool found = regexec (&regex, text, 0, NULL, 0) == 0;
  regfree (&regex);
  return found;
}

const struct file_kind *
file_kind_of (const void *start, size_t size)
{
  size = MIN (size, FILE_KIND_BYTES);
  if (size == 0)
    return NULL;
  AUTO_FREE char *text = xmemdup (start, size, size + 1);
  for (size_t i = 0; i < ARRAY_SIZE (binary_kinds); i++)
    if (size >= binary_kinds[i].offset + binary_kinds[i].size
        && !memcmp (text + binary_kinds[i].offset, binary_kinds[i].bytes,
                    binary_kinds[i].size))
      return &binary_kinds[i].kind;
  for (size_t i = 0; i < ARRAY_SIZE (text_kinds); i++)
    if (matches (text, text_kinds[i].pattern))
      return &text_kinds[i].kind;
  return NULL;
}
