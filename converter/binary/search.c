/* Finding files that belong to a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/search.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <zlib.h>

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/* A search for one file.  Candidates are tried until RESULT is open.  */
struct hunt
{
  const char *build_id; /* Null if unknown.  */
  uint32_t checksum;    /* Checked, unless 0, where there is no build id.  */
  bool (*suits) (const struct elf_file *);
  const struct debug_search *search;
  char **roots; /* The debug directories, as an stb array.  */
  char *stale;  /* The first candidate that came from another build.  */
  struct error *failure; /* Of the first that exists and would not open.  */
  struct elf_file *result;
};

static const char *
symfs_of (const struct hunt *hunt)
{
  return hunt->search && hunt->search->symfs ? hunt->search->symfs : "";
}

static void
hunt_start (struct hunt *hunt)
{
  if (hunt->search)
    ARRAY_FOR_EACH (directory, hunt->search->directories)
      arrput (hunt->roots, xstrdup (*directory));
  if (*symfs_of (hunt))
    arrput (hunt->roots,
            concat (symfs_of (hunt), SYSTEM_DEBUG_DIRECTORY, NULL));
  arrput (hunt->roots, xstrdup (SYSTEM_DEBUG_DIRECTORY));
}

static void
hunt_deinit (struct hunt *hunt)
{
  ARRAY_FREE_ALL (hunt->roots);
  free (hunt->stale);
  error_free (hunt->failure);
}

static bool
is_same_build (const struct hunt *hunt, const struct elf_file *file)
{
  if (hunt->build_id)
    return file->build_id && strcmp (file->build_id, hunt->build_id) == 0;
  if (!hunt->checksum)
    return true;
  size_t size;
  const char *bytes = elf_rawfile (file->elf, &size);
  return bytes && crc32_z (0, (const Bytef *)bytes, size) == hunt->checksum;
}

/* Try the path that FORMAT gives.  */
static void __attribute__ ((format (printf, 2, 3)))
try_path (struct hunt *hunt, const char *format, ...)
{
  if (hunt->result->elf)
    return;
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *path = xvasprintf (format, arguments);
  va_end (arguments);

  struct error *err = elf_file_init (hunt->result, path);
  struct stat status;
  if (err && !hunt->failure && stat (path, &status) == 0
      && S_ISREG (status.st_mode))
    hunt->failure = err;
  else
    error_free (err);
  if (!hunt->result->elf)
    return;
  bool suits = hunt->suits (hunt->result);
  if (suits && is_same_build (hunt, hunt->result))
    return;
  if (suits && !hunt->stale)
    hunt->stale = xstrdup (path);
  elf_file_deinit (hunt->result);
}

/* Try the file NAME that perf's build-id cache keeps for the build.  */
static void
try_perf_cache (struct hunt *hunt, const char *name)
{
  const char *id = hunt->build_id;
  const char *cache = getenv ("PERF_BUILDID_DIR"), *home = getenv ("HOME");
  if (cache)
    try_path (hunt, "%s/.build-id/%.2s/%s/%s", cache, id, id + 2, name);
  else if (home)
    try_path (hunt, "%s/.debug/.build-id/%.2s/%s/%s", home, id, id + 2, name);
}

/* Try the places that are named after the build id: those of distributions,
   which end in SUFFIX, and those of perf, which end in PERF_NAME.  */
static void
try_build_id (struct hunt *hunt, const char *suffix, const char *perf_name)
{
  const char *id = hunt->build_id;
  if (!id || strlen (id) < 2)
    return;
  ARRAY_FOR_EACH (root, hunt->roots)
    {
      try_path (hunt, "%s/.build-id/%.2s/%s%s", *root, id, id + 2, suffix);
      try_path (hunt, "%s/.build-id/%.2s/%s/%s", *root, id, id + 2, perf_name);
    }
  try_perf_cache (hunt, perf_name);
}

/* Ask the debuginfod servers, if the user named any, for the debug file or
   for the program.  libdwfl loads the client library only now.  */
static void
try_debuginfod (struct hunt *hunt, bool want_debug)
{
  const char *servers = getenv ("DEBUGINFOD_URLS");
  if (hunt->result->elf || !hunt->build_id || !servers || !*servers)
    return;
  AUTO_ARRAY unsigned char *id = NULL;
  for (const char *digit = hunt->build_id; digit[0] && digit[1]; digit += 2)
    arrput (id, strtoul ((char[]){ digit[0], digit[1], 0 }, NULL, 16));

  char *no_directories = "";
  const Dwfl_Callbacks callbacks = { .debuginfo_path = &no_directories };
  Dwfl *session = dwfl_begin (&callbacks);
  Dwfl_Module *module
      = session ? dwfl_report_module (session, "", 0, 0) : NULL;
  /* These fail only for lack of memory.  */
  if (!module || dwfl_module_report_build_id (module, id, arrlenu (id), 0))
    xmalloc_failed (arrlenu (id));
  AUTO_FREE char *name = NULL;
  Elf *elf = NULL;
  int descriptor
      = want_debug ? dwfl_standard_find_debuginfo (module, NULL, "", 0, NULL,
                                                   NULL, 0, &name)
                   : dwfl_build_id_find_elf (module, NULL, "", 0, &name, &elf);
  if (descriptor >= 0)
    {
      AUTO_FREE char *link = xasprintf ("/proc/self/fd/%d", descriptor);
      AUTO_FREE char *cached = lrealpath (link);
      try_path (hunt, "%s", cached);
      close (descriptor);
    }
  dwfl_end (session);
}

/* Return the directory that really holds PATH.  The caller frees it.  */
static char *
real_directory (const char *path)
{
  char *directory = lrealpath (path);
  directory[lbasename (directory) - directory] = '\0';
  return directory;
}

/* Try NAME wherever GDB would for a debug link in the file at PATH, and at the
   top of each debug directory.  */
static void
try_debug_link (struct hunt *hunt, const char *path, const char *name)
{
  AUTO_FREE char *directory = real_directory (path);
  try_path (hunt, "%s%s", directory, name);
  try_path (hunt, "%s.debug/%s", directory, name);
  /* Each tail of the directory, since it may lie under another root.  */
  ARRAY_FOR_EACH (root, hunt->roots)
    for (char *tail = strchr (directory, '/'); tail;
         tail = strchr (tail + 1, '/'))
      try_path (hunt, "%s%s%s", *root, tail, name);
}

struct error *
search_debug_file (const struct elf_file *program,
                   const struct debug_search *search, struct elf_file *debug)
{
  SCOPED (hunt) hunt = { .build_id = program->build_id,
                         .suits = elf_file_has_dwarf,
                         .search = search,
                         .result = debug };
  hunt_start (&hunt);
  const char *link = dwelf_elf_gnu_debuglink (program->elf, &hunt.checksum);
  try_build_id (&hunt, ".debug", "debug");
  if (link)
    try_debug_link (&hunt, program->path, link);
  if (program->build_id)
    {
      /* Guesses are safe, since the build id tells a wrong one.  */
      const char *name = lbasename (program->path);
      AUTO_FREE char *debug_name = concat (name, ".debug", NULL);
      try_debug_link (&hunt, program->path, debug_name);
      try_debug_link (&hunt, program->path, name);
      try_build_id (&hunt, "", "elf");
    }
  try_debuginfod (&hunt, true);

  if (debug->elf)
    return NULL;
  if (hunt.stale)
    return error_new ("%s: no debug information, and %s comes from another "
                      "build; name the directory of the right one with "
                      "--debug-dir",
                      program->path, hunt.stale);
  if (hunt.failure)
    return error_new (
        "%s: no debug information, and its debug file is no use: %s",
        program->path, hunt.failure->message);
  if (link)
    return error_new ("%s: no debug information, and its debug file %s was "
                      "not found; install its debug package, name the "
                      "directory with --debug-dir, or set DEBUGINFOD_URLS",
                      program->path, link);
  return error_new ("%s: no debug information; build it with -g and record "
                    "again, or name the directory of its debug file with "
                    "--debug-dir",
                    program->path);
}

static bool
is_any_file (const struct elf_file *file)
{
  return file->elf;
}

static bool
is_supplement (const struct elf_file *file)
{
  return file->supplement.is_self;
}

struct error *
search_shared_file (const struct elf_file *debug,
                    const struct debug_search *search, struct elf_file *shared)
{
  const char *name = debug->supplement.name;
  const void *id;
  ssize_t id_size
      = name ? 0 : dwelf_dwarf_gnu_debugaltlink (debug->dwarf, &name, &id);
  if (id_size < 0)
    return error_new ("%s: section .gnu_debugaltlink: cannot read it: %s; "
                      "copy or build the file again",
                      debug->path, dwarf_errmsg (-1));
  if (!name)
    return NULL;
  AUTO_FREE char *build_id = id_size ? build_id_text (id, id_size) : NULL;
  SCOPED (hunt) hunt
      = { .build_id = id_size ? build_id : debug->supplement.checksum,
          .suits = id_size ? is_any_file : is_supplement,
          .search = search,
          .result = shared };
  hunt_start (&hunt);
  AUTO_FREE char *directory = real_directory (debug->path);
  try_path (&hunt, "%s%s", *name == '/' ? symfs_of (&hunt) : directory, name);
  try_build_id (&hunt, ".debug", "debug");
  const char *in_tree = strstr (name, "/.dwz/");
  if (in_tree)
    ARRAY_FOR_EACH (root, hunt.roots)
      try_path (&hunt, "%s%s", *root, in_tree);
  try_debug_link (&hunt, debug->path, lbasename (name));
  try_debuginfod (&hunt, true);
  if (shared->elf)
    return NULL;
  if (hunt.failure && !hunt.stale)
    return error_new ("%s: its supplementary debug file is no use: %s",
                      debug->path, hunt.failure->message);
  return error_new (
      "%s: part of the debug information is in %s, which %s; "
      "name the directory of the right supplementary file with --debug-dir",
      debug->path, name,
      hunt.stale ? "comes from another build" : "was not found");
}

static bool
has_code (const struct elf_file *file)
{
  GElf_Shdr header;
  for (Elf_Scn *scn = NULL; elf_file_next_section (file, &scn, &header);)
    if ((header.sh_flags & SHF_EXECINSTR) && header.sh_type == SHT_PROGBITS)
      return true;
  return false;
}

/* Try the places where distributions keep the running kernel.  */
static void
try_kernel (struct hunt *hunt)
{
  struct utsname system;
  if (!hunt->build_id || uname (&system) != 0)
    return;
  ARRAY_FOR_EACH (root, hunt->roots)
    {
      try_path (hunt, "%s/vmlinux", *root);
      try_path (hunt, "%s/boot/vmlinux-%s", *root, system.release);
      try_path (hunt, "%s/lib/modules/%s/vmlinux", *root, system.release);
    }
  try_path (hunt, "/lib/modules/%s/build/vmlinux", system.release);
}

struct error *
binary_locate (const char *path, const char *build_id,
               const struct debug_search *search, char **result)
{
  SCOPED (elf_file) file = { 0 };
  SCOPED (hunt) hunt = {
    .build_id = build_id, .suits = has_code, .search = search, .result = &file
  };
  hunt_start (&hunt);
  if (*path == '[')
    try_kernel (&hunt);
  if (*symfs_of (&hunt))
    try_path (&hunt, "%s/%s", symfs_of (&hunt), path + (*path == '/'));
  /* Only a build id can show that this machine has the other one's file.  */
  if (build_id || !*symfs_of (&hunt))
    try_path (&hunt, "%s", path);
  try_build_id (&hunt, "", "elf");
  if (build_id)
    ARRAY_FOR_EACH (root, hunt.roots)
      try_path (&hunt, "%s/%s", *root, lbasename (path));
  try_debuginfod (&hunt, false);

  *result = file.elf ? xstrdup (file.path) : NULL;
  return !file.elf && hunt.failure ? error_new ("%s", hunt.failure->message)
                                   : NULL;
}
