/* Finding files that belong to a binary.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/internal.h"

#include "common/util/error.h"
#include "converter/util/display.h"

#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <zlib.h>

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/* A search for one file.  Candidates are tried until RESULT is open.  */
struct file_search
{
  const char *build_id; /* Null if unknown.  */
  uint32_t checksum;    /* Checked, unless 0, where there is no build id.  */
  bool (*suits) (const struct elf_file *); /* Null if any file does.  */
  const char *symfs;                       /* Empty if there is none.  */
  char **roots; /* The debug directories, as an stb array.  */
  char *stale;  /* The first candidate that came from another build.  */
  struct error *failure; /* Of the first that exists and would not open.  */
  struct elf_file *result;
};

/* Set the places to look in from OPTIONS, which may be null.  */
static void
file_search_start (struct file_search *search,
                   const struct debug_search *options)
{
  search->symfs = options && options->symfs ? options->symfs : "";
  if (options)
    ARRAY_FOR_EACH (directory, options->directories)
      arrput (search->roots, xstrdup (*directory));
  if (*search->symfs)
    arrput (search->roots,
            concat (search->symfs, SYSTEM_DEBUG_DIRECTORY, NULL));
  arrput (search->roots, xstrdup (SYSTEM_DEBUG_DIRECTORY));
}

static void
file_search_deinit (struct file_search *search)
{
  ARRAY_FREE_ALL (search->roots);
  free (search->stale);
  error_free (search->failure);
}

static bool
is_same_build (const struct file_search *search, const struct elf_file *file)
{
  if (search->build_id)
    return file->build_id && strcmp (file->build_id, search->build_id) == 0;
  if (!search->checksum)
    return true;
  size_t size;
  const char *bytes = elf_rawfile (file->elf, &size);
  return bytes && crc32_z (0, (const Bytef *)bytes, size) == search->checksum;
}

/* Try the path that FORMAT gives.  */
static void __attribute__ ((format (printf, 2, 3)))
try_path (struct file_search *search, const char *format, ...)
{
  if (search->result->elf)
    return;
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *path = xvasprintf (format, arguments);
  va_end (arguments);

  struct error *err = elf_file_init (search->result, path);
  struct stat status;
  if (err && !search->failure && stat (path, &status) == 0
      && S_ISREG (status.st_mode))
    search->failure = err;
  else
    error_free (err);
  if (!search->result->elf)
    return;
  bool suits = !search->suits || search->suits (search->result);
  if (suits && is_same_build (search, search->result))
    return;
  if (suits && !search->stale)
    search->stale = xstrdup (path);
  elf_file_deinit (search->result);
}

/* Try the file NAME that perf's build-id cache keeps for the build.  */
static void
try_perf_cache (struct file_search *search, const char *name)
{
  const char *id = search->build_id;
  const char *cache = getenv ("PERF_BUILDID_DIR"), *home = getenv ("HOME");
  if (cache)
    try_path (search, "%s/.build-id/%.2s/%s/%s", cache, id, id + 2, name);
  else if (home)
    try_path (search, "%s/.debug/.build-id/%.2s/%s/%s", home, id, id + 2,
              name);
}

/* Try the places that are named after the build id: those of distributions,
   which end in SUFFIX, and those of perf, which end in PERF_NAME.  */
static void
try_build_id (struct file_search *search, const char *suffix,
              const char *perf_name)
{
  const char *id = search->build_id;
  if (!id || strlen (id) < 2)
    return;
  ARRAY_FOR_EACH (root, search->roots)
    {
      try_path (search, "%s/.build-id/%.2s/%s%s", *root, id, id + 2, suffix);
      try_path (search, "%s/.build-id/%.2s/%s/%s", *root, id, id + 2,
                perf_name);
    }
  try_perf_cache (search, perf_name);
}

/* Ask the debuginfod servers, if the user named any, for the debug file or
   for the program.  libdwfl loads the client library only now.  */
static void
try_debuginfod (struct file_search *search, bool want_debug)
{
  const char *servers = getenv ("DEBUGINFOD_URLS");
  if (search->result->elf || !search->build_id || !servers || !*servers)
    return;
  AUTO_ARRAY unsigned char *id = NULL;
  for (const char *digit = search->build_id; digit[0] && digit[1]; digit += 2)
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
      try_path (search, "%s", cached);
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
try_debug_link (struct file_search *search, const char *path, const char *name)
{
  AUTO_FREE char *directory = real_directory (path);
  try_path (search, "%s%s", directory, name);
  try_path (search, "%s.debug/%s", directory, name);
  /* Each tail of the directory, since it may lie under another root.  */
  ARRAY_FOR_EACH (root, search->roots)
    for (char *tail = strchr (directory, '/'); tail;
         tail = strchr (tail + 1, '/'))
      try_path (search, "%s%s%s", *root, tail, name);
}

struct error *
search_debug_file (const struct elf_file *program,
                   const struct debug_search *options, struct elf_file *debug)
{
  SCOPED (file_search) search = { .build_id = program->build_id,
                                  .suits = elf_file_has_dwarf,
                                  .result = debug };
  file_search_start (&search, options);
  const char *link = dwelf_elf_gnu_debuglink (program->elf, &search.checksum);
  try_build_id (&search, ".debug", "debug");
  if (link)
    try_debug_link (&search, program->path, link);
  if (program->build_id)
    {
      /* Guesses are safe, since the build id tells a wrong one.  */
      const char *name = lbasename (program->path);
      AUTO_FREE char *debug_name = concat (name, ".debug", NULL);
      try_debug_link (&search, program->path, debug_name);
      try_debug_link (&search, program->path, name);
      try_build_id (&search, "", "elf");
    }
  try_debuginfod (&search, true);

  if (debug->elf)
    return NULL;
  if (search.stale)
    return error_new ("%s: no debug information, and %s comes from another "
                      "build; name the directory of the right one with "
                      "--debug-dir",
                      program->path, search.stale);
  if (search.failure)
    return error_new (
        "%s: no debug information, and its debug file is no use: %s",
        program->path, search.failure->message);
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
is_supplement (const struct elf_file *file)
{
  return file->supplement.is_self;
}

struct error *
search_shared_file (const struct elf_file *debug,
                    const struct debug_search *options,
                    struct elf_file *shared)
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
  SCOPED (file_search) search
      = { .build_id = id_size ? build_id : debug->supplement.checksum,
          .suits = id_size ? NULL : is_supplement,
          .result = shared };
  file_search_start (&search, options);
  AUTO_FREE char *directory = real_directory (debug->path);
  try_path (&search, "%s%s", *name == '/' ? search.symfs : directory, name);
  try_build_id (&search, ".debug", "debug");
  const char *in_tree = strstr (name, "/.dwz/");
  if (in_tree)
    ARRAY_FOR_EACH (root, search.roots)
      try_path (&search, "%s%s", *root, in_tree);
  try_debug_link (&search, debug->path, lbasename (name));
  try_debuginfod (&search, true);
  if (shared->elf)
    return NULL;
  if (search.failure && !search.stale)
    return error_new ("%s: its supplementary debug file is no use: %s",
                      debug->path, search.failure->message);
  return error_new (
      "%s: part of the debug information is in %s, which %s; "
      "name the directory of the right supplementary file with --debug-dir",
      debug->path, name,
      search.stale ? "comes from another build" : "was not found");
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
try_kernel (struct file_search *search)
{
  struct utsname system;
  if (!search->build_id || uname (&system) != 0)
    return;
  ARRAY_FOR_EACH (root, search->roots)
    {
      try_path (search, "%s/vmlinux", *root);
      try_path (search, "%s/boot/vmlinux-%s", *root, system.release);
      try_path (search, "%s/lib/modules/%s/vmlinux", *root, system.release);
    }
  try_path (search, "/lib/modules/%s/build/vmlinux", system.release);
}

struct error *
binary_locate (const char *path, const char *build_id,
               const struct debug_search *options, char **result)
{
  SCOPED (elf_file) file = { 0 };
  SCOPED (file_search) search
      = { .build_id = build_id, .suits = has_code, .result = &file };
  file_search_start (&search, options);
  if (*path == '[')
    try_kernel (&search);
  if (*search.symfs)
    try_path (&search, "%s/%s", search.symfs, path + (*path == '/'));
  /* Only a build id can show that this machine has the other one's file.  */
  if (build_id || !*search.symfs)
    try_path (&search, "%s", path);
  try_build_id (&search, "", "elf");
  if (build_id)
    ARRAY_FOR_EACH (root, search.roots)
      try_path (&search, "%s/%s", *root, lbasename (path));
  try_debuginfod (&search, false);

  *result = file.elf ? xstrdup (file.path) : NULL;
  return !file.elf && search.failure
             ? error_new ("%s", search.failure->message)
             : NULL;
}
