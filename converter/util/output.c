/* Output files that appear whole or not at all.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/util/output.h"

#include "common/util/base.h"
#include "common/util/error.h"
#include "converter/util/cleanup.h"
#include "converter/util/plain-path.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static void
remove_file (void *path)
{
  unlink (path);
}

static void
forget_temporary (struct output *output)
{
  cleanup_cancel (output->cleanup);
  free (output->temporary);
  output->temporary = NULL;
}

static mode_t
new_file_mode (void)
{
  mode_t mask = umask (0);
  umask (mask);
  return DEFFILEMODE & ~mask;
}

static FILE *
open_temporary (struct output *output, mode_t mode)
{
  SCOPED (signal_block) block ATTRIBUTE_UNUSED = signal_block_all ();
  char *name = concat (output->path, ".XXXXXX", NULL);
  int descriptor = mkostemp (name, O_CLOEXEC);
  if (descriptor < 0)
    {
      free (name);
      return NULL;
    }
  output->temporary = name;
  output->cleanup = cleanup_register (remove_file, name);
  fchmod (descriptor, mode);
  return fdopen (descriptor, "w");
}

/* Return the open descriptor that PATH stands for, or -1.  It may lead to a
   log that others write to, which must not be replaced.  */
static int
named_descriptor (const char *path)
{
  static const char directory[] = "/dev/fd/";
  if (strcmp (path, "-") == 0 || strcmp (path, "/dev/stdout") == 0)
    return STDOUT_FILENO;
  if (strcmp (path, "/dev/stderr") == 0)
    return STDERR_FILENO;
  if (!starts_with (path, directory))
    return -1;
  char *end;
  const char *digits = path + strlen (directory);
  unsigned long number = strtoul (digits, &end, 10);
  return end > digits && !*end && number <= INT_MAX ? (int)number : -1;
}

static bool
is_binary (const char *path)
{
  char magic[SELFMAG];
  FILE *file = fopen (path, "re");
  if (!file)
    return false;
  bool is_elf = (fread (magic, sizeof magic, 1, file) == 1
                 && memcmp (magic, ELFMAG, sizeof magic) == 0);
  fclose (file);
  return is_elf;
}

static struct error *
open_file (struct output *output, const char *path)
{
  struct stat old;
  bool exists = stat (path, &old) == 0;
  bool is_regular = exists && S_ISREG (old.st_mode);
  /* A slip of -o for -b would lose the very build that was recorded.  */
  if (is_regular && is_binary (path))
    return error_new ("%s: is a binary, and the output would replace it; "
                      "write to another file",
                      path);

  /* Replace the file that a link points to, not the link.  */
  output->path = is_regular ? lrealpath (path) : xstrdup (path);
  if (exists && !is_regular)
    output->stream = fopen (path, "we");
  else
    output->stream = open_temporary (output, exists ? old.st_mode & ACCESSPERMS
                                                    : new_file_mode ());
  return output->stream ? NULL : error_from_errno (path, "create");
}

struct error *
output_init (struct output *output, const char *path)
{
  *output = (struct output){ 0 };
  if (!*path)
    return error_new ("the name of an output is empty; name a file, or give "
                      "'-' for standard output");
  int descriptor = named_descriptor (path);
  if (descriptor < 0)
    return open_file (output, path);
  bool is_stdout = descriptor == STDOUT_FILENO;
  output->path = xstrdup (is_stdout ? "standard output" : path);
  output->stream = is_stdout
                       ? stdout
                       : fdopen (fcntl (descriptor, F_DUPFD_CLOEXEC, 0), "w");
  return output->stream ? NULL : error_from_errno (path, "write");
}

/* Return the one name of the file PATH, which need not exist yet.  */
static char *
real_destination (const char *path)
{
  if (named_descriptor (path) >= 0)
    return xstrdup (path);
  return access (path, F_OK) == 0 ? lrealpath (path) : path_absolute (path);
}

bool
outputs_collide (const char *first, const char *second)
{
  AUTO_FREE char *real_first = real_destination (first);
  AUTO_FREE char *real_second = real_destination (second);
  return strcmp (real_first, real_second) == 0;
}

struct error *
output_flush (struct output *output)
{
  if (fflush (output->stream) != 0)
    return error_from_errno (output->path, "write");
  if (!ferror (output->stream))
    return NULL;
  /* The errno of an earlier failure may be gone.  */
  int cause = output->temporary ? output_why_full (output->temporary) : errno;
  errno = cause ? cause : EIO;
  return error_from_errno (output->path, "write");
}

struct error *
output_commit (struct output *output)
{
  struct error *err = output_flush (output);
  if (err)
    return err;
  FILE *stream = output->stream;
  output->stream = NULL;
  if (stream != stdout && fclose (stream) != 0)
    return error_from_errno (output->path, "write");
  if (!output->temporary)
    return NULL;
  if (rename (output->temporary, output->path) != 0)
    return error_from_errno (output->path, "replace");
  forget_temporary (output);
  return NULL;
}

void
output_deinit (struct output *output)
{
  if (output->stream && output->stream != stdout)
    fclose (output->stream);
  if (output->temporary)
    {
      unlink (output->temporary);
      forget_temporary (output);
    }
  free (output->path);
  *output = (struct output){ 0 };
}

static struct error *
copy_stream (FILE *source, const char *from, struct output *output)
{
  char buffer[BUFSIZ];
  for (size_t size; (size = fread (buffer, 1, sizeof buffer, source)) > 0;)
    fwrite (buffer, 1, size, output->stream);
  struct stat status;
  if (ferror (source) || fstat (fileno (source), &status) != 0)
    return error_from_errno (from, "read");
  fflush (output->stream);
  const struct timespec times[] = { status.st_atim, status.st_mtim };
  fchmod (fileno (output->stream), status.st_mode & ALLPERMS);
  futimens (fileno (output->stream), times);
  return output_commit (output);
}

struct error *
output_copy (const char *from, const char *to)
{
  FILE *source = fopen (from, "re");
  if (!source)
    return error_from_errno (from, "read");
  SCOPED (output) output = { 0 };
  struct error *err = output_init (&output, to);
  if (!err)
    err = copy_stream (source, from, &output);
  fclose (source);
  return err;
}

void
output_make_directories (const char *path)
{
  for (const char *slash = path; *slash && (slash = strchr (slash + 1, '/'));)
    {
      AUTO_FREE char *directory = xstrndup (path, slash - path);
      mkdir (directory, ACCESSPERMS);
    }
}

int
output_why_full (const char *path)
{
  int descriptor = open (path, O_WRONLY | O_CLOEXEC);
  if (descriptor < 0)
    return 0;
  off_t size = lseek (descriptor, 0, SEEK_END);
  bool has_room
      = write (descriptor, "", 1) == 1 && ftruncate (descriptor, size) == 0;
  int cause = has_room ? 0 : errno;
  close (descriptor);
  return cause;
}
