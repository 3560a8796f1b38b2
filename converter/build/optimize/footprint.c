/* The files that a step depended on, and whether they have changed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/footprint.h"

#include "common/util/base.h"
#include "converter/build/optimize/file-state.h"
#include "converter/util/directory.h"

#include <fnmatch.h>

/* The members.  All but the first are objects whose keys are paths.  */
#define START "start"
#define READ "read"
#define WRITTEN "written"
#define LISTED "listed"
#define SOURCES "sources"

/* A build may pick up a new file of such a name, by a wildcard, a search path
   or an optional inclusion.  */
#define SOURCE_NAMES                                                          \
  "@(*.@([cfhlsy]|cc|cp|[ch]pp|[ch]xx|[ch]++|hh|[it]cc|in[cl]|ipp|def|for"    \
  "|f[09][0-9]|in|a[cm]|mk|mak|cmake)|*makefile*|cmakelists.txt|meson*)"

#define FOR_EACH_PATH(path, value, footprint, member)                         \
  const char *path;                                                           \
  json_t *value;                                                              \
  json_object_foreach (json_object_get (footprint, member), path, value)

static int64_t
start_of (const json_t *footprint)
{
  return json_integer_value (json_object_get (footprint, START));
}

static bool
has_path (const json_t *footprint, const char *member, const char *path)
{
  return json_object_get (json_object_get (footprint, member), path);
}

/* A path that is not UTF-8 spoils the footprint, when that is written.  */
static void
add_path (json_t *footprint, const char *member, const char *path,
          json_t *value)
{
  json_object_set_new_nocheck (json_object_get (footprint, member), path,
                               value);
}

void
footprint_add_file (json_t *footprint, const char *path)
{
  if (has_path (footprint, READ, path))
    return;
  if (file_change_time (path) >= start_of (footprint))
    {
      add_path (footprint, WRITTEN, path, json_true ());
      return;
    }
  AUTO_FREE char *signature = file_signature (path);
  if (signature)
    add_path (footprint, READ, path, json_string (signature));
}

void
footprint_add_sources (json_t *footprint, const char *directory)
{
  FOR_EACH_PATH (known, unused, footprint, SOURCES)
    if (directory_holds (known, directory))
      return;
  add_path (footprint, SOURCES, directory, json_true ());
}

json_t *
footprint_new (const struct watch *watch, int64_t start)
{
  json_t *footprint
      = json_pack ("{sI s{} s{} s{} s{}}", START, (json_int_t)start, READ,
                   WRITTEN, LISTED, SOURCES);
  ARRAY_FOR_EACH (path, watch->opened)
    footprint_add_file (footprint, *path);
  ARRAY_FOR_EACH (path, watch->listed)
    add_path (footprint, LISTED, *path, json_true ());
  return footprint;
}

char *
footprint_changed_input (const json_t *footprint, const json_t *producer)
{
  FOR_EACH_PATH (path, expected, footprint, READ)
    if (!has_path (producer, WRITTEN, path))
      {
        AUTO_FREE char *signature = file_signature (path);
        if (!signature || !json_is_string (expected)
            || strcmp (signature, json_string_value (expected)) != 0)
          return xstrdup (path);
      }
  return NULL;
}

struct search
{
  const json_t *footprint;
  const char *root;
  const char *const *ignored;
  const char *here; /* The current directory, where every opening was seen.  */
  int64_t stop;
  char *changed;
};

static bool
is_unread (const struct search *search, const char *path)
{
  return (!search->changed && watch_concerns (path, search->ignored)
          && !has_path (search->footprint, READ, path));
}

static bool
check_entry (void *data, const char *path,
             const struct stat *status ATTRIBUTE_UNUSED)
{
  struct search *search = data;
  if (strcmp (path, search->root) == 0)
    return true;
  if (is_unread (search, path) && file_change_time (path) >= search->stop)
    search->changed = xstrdup (path);
  return false;
}

static bool
check_source (void *data, const char *path, const struct stat *status)
{
  struct search *search = data;
  if (!is_unread (search, path))
    return false;
  if (S_ISDIR (status->st_mode))
    return true;
  bool is_watched = directory_holds (search->here, path);
  bool is_source
      = fnmatch (SOURCE_NAMES, lbasename (path), FNM_EXTMATCH | FNM_CASEFOLD)
        == 0;
  /* Elsewhere, the build may have read any file, and that may have been edited
     while we still ran.  */
  if ((is_source || !is_watched)
      && (file_change_time (path)
          >= (is_watched ? search->stop : start_of (search->footprint))))
    search->changed = xstrdup (path);
  return false;
}

static char *
changed_output (const json_t *footprint, int64_t stop)
{
  FOR_EACH_PATH (path, unused, footprint, WRITTEN)
    if (file_change_time (path) >= stop)
      return xstrdup (path);
  return NULL;
}

char *
footprint_changed_since (const json_t *footprint, int64_t stop,
                         const char *const *ignored)
{
  AUTO_FREE char *here = lrealpath (".");
  struct search search = { .footprint = footprint,
                           .ignored = ignored,
                           .here = here,
                           .stop = stop,
                           .changed = changed_output (footprint, stop) };
  /* Make lists every directory, so for a build that says nothing.  */
  bool is_build = json_object_size (json_object_get (footprint, SOURCES)) > 0;
  FOR_EACH_PATH (root, unused, footprint, is_build ? SOURCES : LISTED)
    {
      search.root = root;
      directory_walk (root, is_build ? check_source : check_entry, &search);
    }
  return search.changed;
}

bool
footprint_has_outputs (const json_t *footprint)
{
  FOR_EACH_PATH (path, unused, footprint, WRITTEN)
    if (file_change_time (path) < 0)
      return false;
  return true;
}
