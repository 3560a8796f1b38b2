/* Names for files that every shell and Make take as they stand.
   SPDX-License-Identifier: GPL-3.0-or-later

   A shell splits and globs the result of $(...) but leaves its quotes in,
   whereas eval and Make's recipes need those quotes.  No spelling of a path
   with a space suits both, so such a file gets a second name.  */

#include "converter/util/plain-path.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

char *
path_absolute (const char *path)
{
  const char *name = lbasename (path);
  AUTO_FREE char *given = xasprintf ("%.*s.", (int)(name - path), path);
  AUTO_FREE char *directory = lrealpath (given);
  return concat (directory, directory[1] ? "/" : "", name, NULL);
}

static bool
is_plain (char c)
{
  return !isascii (c) || isalnum ((unsigned char)c) || strchr ("+,-./@_%", c);
}

bool
path_is_plain (const char *path)
{
  while (*path && is_plain (*path))
    path++;
  return !*path;
}

/* Create the directory PATH, unless it exists.  The compiler will load code
   through it, so nobody else may be able to change it.  */
static struct error *
make_own_directory (const char *path)
{
  struct stat status;
  if ((mkdir (path, 0755) != 0 && errno != EEXIST)
      || lstat (path, &status) != 0)
    return error_from_errno (path, "create");
  if (!S_ISDIR (status.st_mode) || status.st_uid != geteuid ()
      || (status.st_mode & (S_IWGRP | S_IWOTH)))
    return error_new ("%s: not a directory that you alone can change", path);
  return NULL;
}

/* Return where TARGET's link lies below the directory of all links.  It keeps
   the file's name, by which GCC knows a plugin.  */
static char *
link_name (const char *target)
{
  unsigned hash
      = xcrc32 ((const unsigned char *)target, (int)strlen (target), UINT_MAX);
  char *name = xasprintf ("%08x/%s", hash, lbasename (target));
  for (char *c = name; *c; c++)
    if (!is_plain (*c))
      *c = '_';
  return name;
}

static struct error *
make_link (const char *target, const char *path)
{
  if (symlink (target, path) == 0)
    return NULL;
  if (errno != EEXIST)
    return error_from_errno (path, "create");
  char present[PATH_MAX] = "";
  if (readlink (path, present, sizeof present - 1) < 0
      || strcmp (present, target) != 0)
    return error_new ("%s: not a link to %s", path, target);
  return NULL;
}

static struct error *
link_in (const char *directory, const char *target, char **link)
{
  AUTO_FREE char *name = link_name (target);
  AUTO_FREE char *path = concat (directory, "/", name, NULL);
  AUTO_FREE char *parent = xstrndup (path, lbasename (path) - path - 1);
  struct error *err = make_own_directory (directory);
  if (!err)
    err = make_own_directory (parent);
  if (!err)
    err = make_link (target, path);
  *link = err ? NULL : xstrdup (path);
  return err;
}

/* Return the user's cache directory, or null.  */
static char *
cache_directory (void)
{
  const char *cache = getenv ("XDG_CACHE_HOME"), *home = getenv ("HOME");
  if (cache && *cache == '/')
    return xstrdup (cache);
  return home && *home == '/' ? concat (home, "/.cache", NULL) : NULL;
}

struct error *
plain_link_to (const char *target, char **link)
{
  *link = NULL;
  AUTO_FREE char *cache = cache_directory ();
  if (cache && path_is_plain (cache))
    {
      mkdir (cache, 0700);
      AUTO_FREE char *own = concat (cache, "/afdo", NULL);
      error_free (link_in (own, target, link));
    }
  if (*link)
    return NULL;
  /* The space is often in the name of the home directory itself, and a package
     is built without one.  */
  const char *temporary = getenv ("TMPDIR");
  if (!temporary || *temporary != '/' || !path_is_plain (temporary))
    temporary = "/var/tmp";
  AUTO_FREE char *spare = xasprintf ("%s/afdo-%u", temporary, geteuid ());
  return link_in (spare, target, link);
}

char *
path_for_shell (const char *path)
{
  if (path_is_plain (path))
    return xstrdup (path);
  char *word = xstrdup ("'");
  /* GCC treats a backslash as an escape even between single quotes.  */
  for (const char *c = path; *c; c++)
    word = reconcat (word, word,
                     *c == '\''   ? "'\\''"
                     : *c == '\\' ? "'\\\\'"
                                  : (char[]){ *c, '\0' },
                     NULL);
  return reconcat (word, word, "'", NULL);
}
