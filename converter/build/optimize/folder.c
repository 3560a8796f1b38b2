/* The folder where "afdo optimize" keeps its recordings and logs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/build/optimize/folder.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/directory.h"
#include "converter/util/output.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A run that was killed holds the lock until its children have ended.  */
#define LOCK_TRIES 100
#define LOCK_PAUSE_US 100000

static struct error *
take_lock (struct work_folder *folder)
{
  folder->lock = open (folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder->lock < 0)
    return error_from_errno (folder->path, "use the directory");
  for (int i = 0; i < LOCK_TRIES; i++, usleep (LOCK_PAUSE_US))
    if (flock (folder->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
      return NULL;
  return error_new ("%s: another 'afdo optimize' is using this folder; wait "
                    "for it to end",
                    folder->path);
}

static struct error *
write_text (const char *path, const char *text)
{
  SCOPED (output) output = { 0 };
  struct error *err = output_init (&output, path);
  if (err)
    return err;
  fputs (text, output.stream);
  return output_commit (&output);
}

static struct error *
claim (struct work_folder *folder)
{
  char **entries = directory_entries (folder->path);
  bool is_empty = !entries;
  ARRAY_FREE_ALL (entries);
  const char *state = folder_file (folder, STATE_FILE);
  if (access (state, F_OK) == 0 && access (folder->path, W_OK) == 0)
    return NULL;
  if (!is_empty)
    return error_new ("%s: holds files that are not ours to replace; name a "
                      "new folder with --work-dir",
                      folder->path);
  struct error *err = write_text (state, "{}\n");
  return err ? err : write_text (folder_file (folder, ".gitignore"), "*\n");
}

struct error *
work_folder_init (struct work_folder *folder, const char *path)
{
  if (mkdir (path, ACCESSPERMS) != 0 && errno != EEXIST)
    return error_new ("%s: cannot create: %s; name another folder with "
                      "--work-dir",
                      path, strerror (errno));
  folder->path = lrealpath (path);
  struct error *err = take_lock (folder);
  return err ? err : claim (folder);
}

void
work_folder_deinit (struct work_folder *folder)
{
  if (folder->lock > 0)
    close (folder->lock);
  free (folder->path);
  ARRAY_FREE_ALL (folder->files);
}

const char *
folder_file (struct work_folder *folder, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  AUTO_FREE char *name = xvasprintf (format, arguments);
  va_end (arguments);
  arrput (folder->files, concat (folder->path, "/", name, NULL));
  return arrlast (folder->files);
}

static void
remove_matching (const char *directory, const char *pattern)
{
  char **entries = directory_entries (directory);
  ARRAY_FOR_EACH (entry, entries)
    if (fnmatch (pattern, lbasename (*entry), FNM_EXTMATCH) == 0
        && unlink (*entry) != 0 && errno == EISDIR)
      {
        remove_matching (*entry, "*");
        rmdir (*entry);
      }
  ARRAY_FREE_ALL (entries);
}

void
folder_clear (struct work_folder *folder)
{
  remove_matching (folder->path, "@(*.log|train-*|" BASELINE_PREFIX "*)");
}

struct error *
folder_copy (const char *from, const char *to)
{
  remove_matching (to, "*");
  mkdir (to, ACCESSPERMS);
  char **entries = directory_entries (from);
  struct error *err = NULL;
  for (size_t i = 0; !err && i < arrlenu (entries); i++)
    {
      AUTO_FREE char *copy = concat (to, "/", lbasename (entries[i]), NULL);
      err = output_copy (entries[i], copy);
    }
  ARRAY_FREE_ALL (entries);
  return err;
}

struct guarded_file
{
  char *path;
  int descriptor;
};

static bool
guard_entry (void *data, const char *path, const struct stat *status)
{
  struct folder_guard *guard = data;
  if (S_ISREG (status->st_mode))
    arrput (guard->files,
            ((struct guarded_file){ xstrdup (path),
                                    open (path, O_RDONLY | O_CLOEXEC) }));
  return starts_with (lbasename (path), BASELINE_PREFIX);
}

struct folder_guard
folder_guard (const struct work_folder *folder, const char *log)
{
  if (log)
    error_free (write_text (log, ""));
  struct folder_guard guard = { 0 };
  char **entries = directory_entries (folder->path);
  ARRAY_FOR_EACH (entry, entries)
    directory_walk (*entry, guard_entry, &guard);
  ARRAY_FREE_ALL (entries);
  return guard;
}

void
folder_guard_deinit (struct folder_guard *guard)
{
  ARRAY_FOR_EACH (file, guard->files)
    {
      if (access (file->path, F_OK) != 0)
        {
          AUTO_FREE char *open_file
              = xasprintf ("/proc/self/fd/%d", file->descriptor);
          output_make_directories (file->path);
          error_free (output_copy (open_file, file->path));
        }
      close (file->descriptor);
      free (file->path);
    }
  arrfree (guard->files);
}
