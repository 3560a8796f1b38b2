/* What directories hold.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/directory.h"

#include "common/util/base.h"

#include <dirent.h>

static int
is_entry (const struct dirent *entry)
{
  return strcmp (entry->d_name, ".") != 0 && strcmp (entry->d_name, "..") != 0;
}

char **
directory_entries (const char *directory)
{
  AUTO_FREE struct dirent **entries = NULL;
  int count = scandir (directory, &entries, is_entry, versionsort);
  const char *slash = ends_with (directory, "/") ? "" : "/";
  char **paths = NULL;
  for (int i = 0; i < count; i++)
    {
      arrput (paths, concat (directory, slash, entries[i]->d_name, NULL));
      free (entries[i]);
    }
  return paths;
}

void
directory_walk (const char *root,
                bool (*visit) (void *, const char *, const struct stat *),
                void *data)
{
  struct stat status;
  if (lstat (root, &status) != 0 || !visit (data, root, &status)
      || !S_ISDIR (status.st_mode))
    return;
  char **entries = directory_entries (root);
  ARRAY_FOR_EACH (entry, entries)
    directory_walk (*entry, visit, data);
  ARRAY_FREE_ALL (entries);
}

bool
directory_holds (const char *directory, const char *path)
{
  size_t length = strlen (directory);
  return (
      starts_with (path, directory)
      && (!path[length] || path[length] == '/' || ends_with (directory, "/")));
}
