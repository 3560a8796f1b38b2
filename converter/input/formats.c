/* Reading a recording of any kind.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/formats.h"

#include "common/util/error.h"
#include "common/util/file-kind.h"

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

struct error *
recording_read (struct recording *recording, const char *path,
                const struct recording_options *options)
{
  struct stat status;
  bool is_directory = strcmp (path, "-") != 0 && stat (path, &status) == 0
                      && S_ISDIR (status.st_mode);
  AUTO_FREE char *file = concat (path, is_directory ? "/data" : "", NULL);
  if (is_directory && stat (file, &status) != 0)
    return error_new ("%s: a directory that 'perf record --threads' did not "
                      "write, so not a recording; name the recordings in it",
                      path);
  SCOPED (stream) stream = { 0 };
  struct error *err = stream_init (&stream, file, options->shows_progress);
  if (err)
    return err;

  SCOPED (collector) collector;
  collector_init (&collector, recording, stream.name, options);
  err = stream_blame (&stream, read_stream (&collector, &stream));
  if (!err)
    collector_finish (&collector);
  return err;
}
