/* Reading a recording of any kind.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/formats.h"

#include "common/util/error.h"
#include "common/util/file-kind.h"
#include "converter/util/directory.h"

#include <sys/stat.h>

struct error *
not_a_recording (const struct stream *stream, uint64_t n_lines)
{
  AUTO_FREE char *place
      = n_lines ? xasprintf ("line %" PRIu64 ": no samples up to the end, so ",
                             n_lines)
                : xstrdup ("");
  return error_new ("%s: %snot a recording; give perf.data, the output of "
                    "'perf script', a pprof file or a text sample file",
                    stream->name, place);
}

static bool
is_text (struct stream *stream)
{
  struct cursor start = stream_peek (stream, FILE_KIND_BYTES);
  for (size_t i = 0; i < start.size; i++)
    if (start.data[i] < '\t'
        || (start.data[i] > '\r' && start.data[i] < '\033'))
      return false;
  return true;
}

static struct error *
read_format (struct collector *collector, struct stream *stream)
{
  if (perf_data_detect (stream))
    return perf_data_read (collector, stream);
  if (gperftools_detect (stream))
    return gperftools_read (collector, stream);
  if (!is_text (stream))
    return pprof_read (collector, stream);
  if (text_samples_detect (stream))
    return text_samples_read (collector, stream);
  return perf_script_read (collector, stream);
}

static struct error *
wrong_kind (const char *name, const struct file_kind *kind)
{
  static const char *const advice[]
      = { [ROLE_PROFILE] = "'afdo show' and 'afdo merge' read it",
          [ROLE_BINARY] = "put -b before it",
          [ROLE_FOREIGN] = "give perf.data, as 'afdo record' writes it" };
  return error_new ("%s: %s, not a recording; %s", name, kind->name,
                    kind->advice ? kind->advice : advice[kind->role]);
}

static struct error *
read_stream (struct collector *collector, struct stream *stream)
{
  struct cursor start = stream_peek (stream, FILE_KIND_BYTES);
  if (start.size == 0)
    return error_new ("%s: the file is empty, so not a recording; make one "
                      "with 'afdo record'",
                      stream->name);
  AUTO_FREE void *copy = xmemdup (start.data, start.size, start.size);
  struct error *err = read_format (collector, stream);
  const struct file_kind *kind = err ? file_kind_of (copy, start.size) : NULL;
  if (!kind || kind->role == ROLE_RECORDING)
    return err;
  error_free (err);
  return wrong_kind (stream->name, kind);
}

static struct error *
add_stream (struct recording *recording, struct stream *stream,
            const struct recording_options *options)
{
  SCOPED (collector) collector;
  collector_init (&collector, recording, stream->name, options);
  struct error *err = stream_blame (stream, read_stream (&collector, stream));
  if (!err)
    collector_finish (&collector);
  return err;
}

/* Add the file PATH of a folder, and count it in *N_READ, if it is a
   recording.  A text must look like one: a file with a process id in it would
   pass for a sample too.  pprof's files show only when they are read.  */
static struct error *
add_if_recording (struct recording *recording, const char *path,
                  const struct recording_options *options, size_t *n_read)
{
  SCOPED (stream) stream = { 0 };
  struct error *err = stream_init (&stream, path, options->shows_progress);
  if (err)
    return err;
  struct cursor start = stream_peek (&stream, FILE_KIND_BYTES);
  const struct file_kind *kind = file_kind_of (start.data, start.size);
  bool is_recording = kind && kind->role == ROLE_RECORDING;
  if (is_recording || (!kind && !is_text (&stream)))
    {
      err = add_stream (recording, &stream, options);
      *n_read += !err;
      if (is_recording || !err)
        return err;
      error_free (err);
    }
  arrput (recording->warnings,
          concat (path, ": passed over; if it is a recording, name it", NULL));
  return NULL;
}

/* Return the file of samples in PATH, if "perf record --threads" wrote that
   directory.  */
static char *
data_of_directory (const char *path)
{
  AUTO_FREE char *data = concat (path, "/data", NULL);
  struct stat status;
  return (stat (data, &status) == 0 && S_ISREG (status.st_mode)
              ? xstrdup (data)
              : NULL);
}

/* Return the file to read for the entry PATH of a folder, or null.  */
static char *
candidate_file (const char *path)
{
  struct stat status;
  if (*lbasename (path) == '.' || stat (path, &status) != 0)
    return NULL;
  return (S_ISREG (status.st_mode) && status.st_size > 0
              ? xstrdup (path)
              : data_of_directory (path));
}

static struct error *
read_folder (struct recording *recording, const char *path,
             const struct recording_options *options)
{
  char **entries = directory_entries (path);
  struct error *err = NULL;
  size_t n_read = 0;
  for (size_t i = 0; !err && i < arrlenu (entries); i++)
    {
      AUTO_FREE char *file = candidate_file (entries[i]);
      if (file)
        err = add_if_recording (recording, file, options, &n_read);
    }
  ARRAY_FREE_ALL (entries);
  if (err || n_read > 0)
    return err;
  return error_new ("%s: a directory with no recording that can be read; name "
                    "the one that 'afdo record' wrote to",
                    path);
}

struct error *
recording_read (struct recording *recording, const char *path,
                const struct recording_options *options)
{
  struct stat status;
  bool is_directory = strcmp (path, "-") != 0 && stat (path, &status) == 0
                      && S_ISDIR (status.st_mode);
  AUTO_FREE char *file
      = is_directory ? data_of_directory (path) : xstrdup (path);
  if (!file)
    return read_folder (recording, path, options);
  SCOPED (stream) stream = { 0 };
  struct error *err = stream_init (&stream, file, options->shows_progress);
  return err ? err : add_stream (recording, &stream, options);
}
