/* The full names of the source files that debug information mentions.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/binary/units.h"

#include <dwarf.h>

/* Remove "." and ".." from PATH, without looking at the file system.  */
static void
normalize_path (char *path)
{
  char *start = path + (*path == '/'), *out = start;
  AUTO_FREE char *copy = xstrdup (path);
  char *rest = copy;
  size_t depth = 0;
  for (char *part; (part = strsep (&rest, "/"));)
    {
      bool is_up = strcmp (part, "..") == 0;
      if (is_up && depth > 0)
        {
          char *slash = memrchr (start, '/', out - start);
          out = slash ? slash : start;
          depth--;
        }
      else if (*part && strcmp (part, ".") != 0 && !(is_up && start > path))
        {
          if (out > start)
            *out++ = '/';
          out = stpcpy (out, part);
          depth += !is_up;
        }
    }
  *out = '\0';
}

const char *
unit_file_name (struct binary *binary, Dwarf_Die *root, const char *name)
{
  if (!name)
    return NULL;
  const void *key[] = { root->cu, name };
  void **slot = map_slot (&binary->file_names, key, sizeof key);
  if (!*slot)
    {
      /* libdw has already joined some names to a relative directory.  */
      const char *directory = string_attribute (binary, root, DW_AT_comp_dir);
      size_t length = directory ? strlen (directory) : 0;
      bool is_whole
          = *name == '/' || length == 0
            || (strncmp (name, directory, length) == 0 && name[length] == '/');
      AUTO_FREE char *path
          = is_whole ? xstrdup (name) : concat (directory, "/", name, NULL);
      normalize_path (path);
      *slot = (void *)map_intern (&binary->strings, path);
    }
  return *slot;
}

const char *
unit_source_name (struct binary *binary, Dwarf_Die *root)
{
  const char *name = string_attribute (binary, root, DW_AT_name);
  if (!name || strcmp (name, "<artificial>") == 0)
    return NULL;
  return unit_file_name (binary, root, name);
}
