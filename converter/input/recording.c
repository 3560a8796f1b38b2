/* Reading a recording of any kind.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/input/recording.h"

#include "common/error.h"
#include "converter/input/formats.h"
#include "converter/input/text-lines.h"

#include <elf.h>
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

static struct error *
read_stream (struct collector *collector, struct stream *stream)
{
  struct cursor start = stream_peek (stream, SELFMAG);
  if (start.size == 0)
    return error_new ("%s: the file is empty, so not a recording; make one "
                      "with 'afdo record'",
                      stream->name);
  if (start.size == SELFMAG && memcmp (start.data, ELFMAG, SELFMAG) == 0)
    return error_new ("%s: a binary, not a recording; put -b before it",
                      stream->name);
  if (start.size >= 2
      && (memcmp (start.data, "\xff\xfe", 2) == 0
          || memcmp (start.data, "\xfe\xff", 2) == 0))
    return error_new ("%s: is UTF-16 text; save it as UTF-8", stream->name);
  if (perf_data_detect (stream))
    return perf_data_read (collector, stream);
  if (gperftools_detect (stream))
    return gperftools_read (collector, stream);
  if (!text_detect (stream))
    return pprof_read (collector, stream);
  if (text_samples_detect (stream))
    return text_samples_read (collector, stream);
  return perf_script_read (collector, stream);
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
  struct error *err = stream_init (&stream, file, options->progress);
  if (err)
    return err;

  SCOPED (collector) collector;
  collector_init (&collector, recording, stream.name, options);
  err = stream_blame (&stream, read_stream (&collector, &stream));
  if (!err)
    collector_finish (&collector);
  return err;
}

void
recording_deinit (struct recording *recording)
{
  ARRAY_FOR_EACH (binary, recording->binaries)
    recorded_binary_deinit (binary);
  arrfree (recording->binaries);
  ARRAY_FREE_ALL (recording->warnings);
  free (recording->first_script);
}
