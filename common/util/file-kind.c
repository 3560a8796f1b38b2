/* Naming a file that was given in place of a recording or a profile.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/file-kind.h"

#include "common/util/base.h"

#include <regex.h>
#include <sys/param.h>

#define MAGIC(offset, bytes) offset, sizeof (bytes) - 1, bytes
#define FOREIGN(name)                                                         \
  {                                                                           \
    name, ROLE_FOREIGN, NULL                                                  \
  }
#define PACKED(name)                                                          \
  {                                                                           \
    name, ROLE_FOREIGN, "unpack it first"                                     \
  }

/* In both tables, the first match wins.  */
static const struct
{
  size_t offset, size;
  const char *bytes;
  struct file_kind kind;
} binary_kinds[] = {
  { MAGIC (0, "PERFILE2"), { "a recording", ROLE_RECORDING, NULL } },
  { MAGIC (0, "2ELIFREP"), { "a recording", ROLE_RECORDING, NULL } },
  { MAGIC (0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"),
    { "a recording by gperftools", ROLE_RECORDING, NULL } },
  { MAGIC (0, "\177ELF"), { "a binary", ROLE_BINARY, NULL } },
  { MAGIC (0, "adcg\2\0\0\0"), { "a profile", ROLE_PROFILE, NULL } },
  { MAGIC (0, "adcg\3\0\0\0"), { "a profile", ROLE_PROFILE, NULL } },
  { MAGIC (0, "adcg\1\0\0\0"), FOREIGN ("a profile for GCC 11 or earlier") },
  { MAGIC (0, "adcg"),
    { "a .gcda file of -fprofile-generate", ROLE_FOREIGN,
      "give it to GCC with -fprofile-use" } },
  { MAGIC (0, "oncg"), FOREIGN ("a .gcno file of -ftest-coverage") },
  { MAGIC (2, "forpl\xff"), FOREIGN ("a .profraw file of LLVM") },
  { MAGIC (2, "forpm\xff"), FOREIGN ("a heap profile of LLVM's MemProf") },
  { MAGIC (0, "\xfflprofi\x81"), FOREIGN ("a .profdata file of LLVM") },
  { MAGIC (2, "\xd0\xb1\xf4\xc9\x94\xa8S"),
    { "a binary sample profile of LLVM", ROLE_FOREIGN,
      "'llvm-profdata merge --sample --text' makes a text profile of it" } },
  { MAGIC (0, "gmon"), FOREIGN ("a gmon.out file of gprof") },
  { MAGIC (0, "SIMPLEPERF"), FOREIGN ("a report of simpleperf") },
  { MAGIC (0, "DTiJ"), FOREIGN ("a jitdump file") },
  { MAGIC (0, "\x1f\x8b"),
    { "a file compressed with gzip", ROLE_FOREIGN,
      "unpack it first, or if it is a pprof file, give it to 'afdo "
      "convert'" } },
  { MAGIC (0, "\x28\xb5\x2f\xfd"), PACKED ("a file compressed with zstd") },
  { MAGIC (0, "\3757zXZ\0"), PACKED ("a file compressed with xz") },
  { MAGIC (4, "1AY&SY"), PACKED ("a file compressed with bzip2") },
  { MAGIC (0, "\x04\x22\x4d\x18"), PACKED ("a file compressed with lz4") },
  { MAGIC (0, "PK\3\4"), PACKED ("a zip archive") },
  { MAGIC (0, "7z\xbc\xaf"), PACKED ("a 7z archive") },
  { MAGIC (257, "ustar"), PACKED ("a tar archive") },
  { MAGIC (0, "!<arch>\n"), FOREIGN ("a static library or a package") },
};

#define HEX "[0-9a-f]+"
#define LINE_END "[ \t\r]*$"

static const struct
{
  const char *pattern;
  struct file_kind kind;
} text_kinds[] = {
  { "PERF_RECORD_|0x" HEX "/0x" HEX "| [0-9]+\\.[0-9]{6,9}: ",
    { "the output of 'perf script'", ROLE_RECORDING, NULL } },
  { "^" HEX "->?" HEX ":[0-9]+" LINE_END,
    { "a text sample file", ROLE_RECORDING, NULL } },
  { "^![A-Z][a-zA-Z]+:|^[^ \n]+:[0-9]+:[0-9]+\r?\n[ \t]+(!|[0-9.]+: )",
    { "a text profile", ROLE_PROFILE, NULL } },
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
    { "a pointer of Git LFS", ROLE_FOREIGN, "run 'git lfs pull' first" } },
  { "^[[{][ \r\n{]*\"", FOREIGN ("a JSON file") },
  { "^[^ \t#;][^;]*;.+ [0-9]+" LINE_END,
    FOREIGN ("a list of folded stacks, as for a flame graph") },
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
