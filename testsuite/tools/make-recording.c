/* Write a perf.data file from a description, for tests of forms that this
   machine cannot record.  It shares no code with the reader.

     make-recording DESCRIPTION OUTPUT

   Each line is a command, then words and KEY=VALUE options.  Numbers are as
   in C.  Any record takes pid=, time=, misc= and event=INDEX; time advances
   by itself otherwise.

     pipe                              the form of "perf record -o -"
     compress TYPE                     pack what follows in records of TYPE
     event NAME [type= config= period= fields= branch= read= size= precise=]
     build-id PATH HEX                 an entry in the table of build ids
     mmap START SIZE OFFSET PATH [build-id=HEX]
     fork PARENT                       exec
     sample ADDRESS [FROM/TO[/FLAGS]]... [period= repeat=]
     record TYPE [WORD]...             any record, from 64-bit words
     trace HEX [tid=]                  an AUXTRACE record and its payload
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/base.h"

#include <error.h>
#include <linux/perf_event.h>
#include <zstd.h>

#define DEFAULT_FIELDS                                                        \
  (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD)
#define FIRST_ID 100

/* Small, so that records straddle the compressed ones.  */
#define PACKED_CHUNK 100

typedef unsigned char *bytes; /* An stb array.  */

struct event
{
  char *name;
  struct perf_event_attr attr;
};

static struct event *events;
static bytes data, build_ids, unpacked;
static bool is_pipe;
static uint32_t packed_type;
static ZSTD_CCtx *encoder;
static uint64_t now;

/* The current line, without its command.  */
static char **words;

static const char *
option_text (const char *key)
{
  for (char **word = words; *word; word++)
    if (starts_with (*word, key) && (*word)[strlen (key)] == '=')
      return *word + strlen (key) + 1;
  return NULL;
}

static uint64_t
option (const char *key, uint64_t otherwise)
{
  return option_text (key) ? strtoull (option_text (key), NULL, 0) : otherwise;
}

static uint64_t
argument (int index)
{
  return strtoull (words[index], NULL, 0);
}

/* Append the LENGTH bytes at SOURCE, padded with zeros or cut to SIZE.  */
static void
put_padded (bytes *to, const void *source, size_t length, size_t size)
{
  for (size_t i = 0; i < size; i++)
    arrput (*to, i < length ? ((const unsigned char *)source)[i] : 0);
}

static void
put (bytes *to, uint64_t number, size_t size)
{
  put_padded (to, &number, sizeof number, size);
}

static void
put_all (bytes *to, bytes from)
{
  put_padded (to, from, arrlenu (from), arrlenu (from));
}

static size_t
name_size (const char *name)
{
  return (strlen (name) + 8) / 8 * 8;
}

static void
put_name (bytes *to, const char *name)
{
  put_padded (to, name, strlen (name), name_size (name));
}

static void
put_hex (bytes *to, const char *hex, size_t size)
{
  for (size_t i = 0; i < size; i++)
    put (to,
         2 * i < strlen (hex)
             ? strtoul ((char[]){ hex[2 * i], hex[2 * i + 1], 0 }, NULL, 16)
             : 0,
         1);
}

static void
put_record (bytes *to, uint32_t type, uint16_t misc, bytes body)
{
  put (to, type, 4);
  put (to, misc, 2);
  put (to, 8 + arrlenu (body), 2);
  put_all (to, body);
}

/* Move the waiting records to the data, as part of one endless zstd frame.  */
static void
pack (void)
{
  for (size_t done = 0; done < arrlenu (unpacked); done += PACKED_CHUNK)
    {
      size_t left = arrlenu (unpacked) - done;
      unsigned char packed[4 * PACKED_CHUNK];
      ZSTD_inBuffer in
          = { unpacked + done, left < PACKED_CHUNK ? left : PACKED_CHUNK, 0 };
      ZSTD_outBuffer out = { packed, sizeof packed, 0 };
      ZSTD_compressStream2 (encoder, &out, &in, ZSTD_e_flush);
      AUTO_ARRAY bytes body = NULL;
      bool has_length = packed_type == 83;
      if (has_length)
        put (&body, out.pos, 8);
      put_padded (&body, packed, out.pos,
                  has_length ? (out.pos + 7) / 8 * 8 : out.pos);
      put_record (&data, packed_type, 0, body);
    }
  arrfree (unpacked);
}

static void
emit (uint32_t type, uint16_t misc, bytes body)
{
  bool is_from_kernel = type < 64;
  if (!is_from_kernel)
    pack ();
  put_record (packed_type && is_from_kernel ? &unpacked : &data, type,
              option ("misc", misc), body);
}

static const struct perf_event_attr *
current_attr (void)
{
  if (option ("event", 0) >= arrlenu (events))
    error (EXIT_FAILURE, 0, "a record has no event");
  return &events[option ("event", 0)].attr;
}

static uint64_t
task (void)
{
  return (uint32_t)option ("pid", 1) * UINT64_C (0x100000001);
}

/* Append those of the N FIELDS that the current event has.  */
static void
put_fields (bytes *to, const uint64_t *fields, size_t n)
{
  now = option ("time", now + 1);
  for (size_t i = 0; i < n; i++)
    switch (fields[i] & current_attr ()->sample_type)
      {
      case 0:
        break;
      case PERF_SAMPLE_IP:
        put (to, argument (0), 8);
        break;
      case PERF_SAMPLE_TID:
        put (to, task (), 8);
        break;
      case PERF_SAMPLE_TIME:
        put (to, now, 8);
        break;
      case PERF_SAMPLE_PERIOD:
        put (to, option ("period", current_attr ()->sample_period), 8);
        break;
      case PERF_SAMPLE_IDENTIFIER:
      case PERF_SAMPLE_ID:
        put (to, FIRST_ID + option ("event", 0), 8);
        break;
      default:
        put (to, 0, 8);
      }
}

/* Emit the record of TYPE with BODY, which is freed, and the sample id.  */
static void
emit_with_id (uint32_t type, uint16_t misc, bytes body)
{
  static const uint64_t fields[]
      = { PERF_SAMPLE_TID,       PERF_SAMPLE_TIME, PERF_SAMPLE_ID,
          PERF_SAMPLE_STREAM_ID, PERF_SAMPLE_CPU,  PERF_SAMPLE_IDENTIFIER };
  put_fields (&body, fields, ARRAY_SIZE (fields));
  emit (type, misc, body);
  arrfree (body);
}

static void
do_pipe (void)
{
  is_pipe = true;
}

static void
do_compress (void)
{
  packed_type = argument (0);
  encoder = ZSTD_createCCtx ();
}

static void
do_event (void)
{
  uint64_t filter = option ("branch", 0);
  struct perf_event_attr attr
      = { .type = option ("type", PERF_TYPE_HARDWARE),
          .size = option ("size", PERF_ATTR_SIZE_VER5),
          .config = option ("config", 0),
          .sample_period = option ("period", 100000),
          .sample_type = (option ("fields", DEFAULT_FIELDS)
                          | (filter ? PERF_SAMPLE_BRANCH_STACK : 0)),
          .read_format = option ("read", 0),
          .precise_ip = option ("precise", 0),
          .sample_id_all = true,
          .branch_sample_type = filter };
  arrput (events, ((struct event){ xstrdup (words[0]), attr }));
}

static void
do_build_id (void)
{
  AUTO_ARRAY bytes body = NULL;
  put (&body, UINT32_MAX, 4);
  put_hex (&body, words[1], 20);
  put (&body, strlen (words[1]) / 2, 4);
  put_name (&body, words[0]);
  put_record (is_pipe ? &data : &build_ids, 67,
              option ("misc", 1 << 15 | PERF_RECORD_MISC_USER), body);
}

static void
do_mmap (void)
{
  const char *id = option_text ("build-id");
  bytes body = NULL;
  put (&body, task (), 8);
  for (int i = 0; i < 3; i++)
    put (&body, argument (i), 8);
  put (&body, id ? strlen (id) / 2 : 0, 4);
  put_hex (&body, id ? id : "", 20);
  put (&body, 5, 4); /* Readable and executable.  */
  put (&body, 2, 4); /* Private.  */
  put_name (&body, words[3]);
  emit_with_id (PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER | (id ? 1 << 14 : 0),
                body);
}

static void
do_fork (void)
{
  bytes body = NULL;
  for (int i = 0; i < 2; i++)
    put (&body, option ("pid", 1) | argument (0) << 32, 8);
  put (&body, now, 8);
  emit_with_id (PERF_RECORD_FORK, 0, body);
}

static void
do_exec (void)
{
  bytes body = NULL;
  put (&body, task (), 8);
  put_name (&body, "program");
  emit_with_id (PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, body);
}

/* Append the values of a counter, or of a group of two.  */
static void
put_counters (bytes *to, uint64_t format)
{
  bool is_group = format & PERF_FORMAT_GROUP;
  size_t n_times = __builtin_popcountll (format & 0x3);
  put (to, is_group ? 2 : now, 8);
  put (to, 0, 8 * n_times);
  for (int i = 0; i < (is_group ? 2 : 1); i++)
    {
      put (to, now, is_group ? 8 : 0);
      put (to, FIRST_ID + i, format & PERF_FORMAT_ID ? 8 : 0);
      put (to, 0, format & 1 << 4 ? 8 : 0); /* Lost samples.  */
    }
}

static void
put_branches (bytes *to, uint64_t filter)
{
  size_t count = 0;
  while (words[count + 1] && strchr (words[count + 1], '/'))
    count++;
  put (to, count, 8);
  if (filter & 1 << 17) /* The hardware's index.  */
    put (to, 3, 8);
  for (size_t i = 1; i <= count; i++)
    {
      char *rest = words[i];
      for (int field = 0; field < 3; field++)
        put (to, strtoull (rest + (*rest == '/'), &rest, 0), 8);
    }
  if (filter & 1 << 19) /* A counter for each branch.  */
    put (to, 0, 8 * count);
}

static void
emit_sample (void)
{
  static const uint64_t fields[]
      = { PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP,   PERF_SAMPLE_TID,
          PERF_SAMPLE_TIME,       PERF_SAMPLE_ADDR, PERF_SAMPLE_ID,
          PERF_SAMPLE_STREAM_ID,  PERF_SAMPLE_CPU,  PERF_SAMPLE_PERIOD };
  const struct perf_event_attr *attr = current_attr ();
  AUTO_ARRAY bytes body = NULL;
  put_fields (&body, fields, ARRAY_SIZE (fields));
  if (attr->sample_type & PERF_SAMPLE_READ)
    put_counters (&body, attr->read_format);
  if (attr->sample_type & PERF_SAMPLE_CALLCHAIN)
    {
      put (&body, 2, 8);
      put (&body, PERF_CONTEXT_USER, 8);
      put (&body, argument (0), 8);
    }
  if (attr->sample_type & PERF_SAMPLE_RAW)
    put (&body, 12, 4 + 12);
  if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
    put_branches (&body, attr->branch_sample_type);
  emit (PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, body);
}

static void
do_sample (void)
{
  for (uint64_t i = option ("repeat", 1); i > 0; i--)
    emit_sample ();
}

static void
do_record (void)
{
  AUTO_ARRAY bytes body = NULL;
  for (int i = 1; words[i] && !strchr (words[i], '='); i++)
    put (&body, argument (i), 8);
  emit (argument (0), 0, body);
}

static void
do_trace (void)
{
  size_t size = (strlen (words[0]) / 2 + 7) / 8 * 8;
  AUTO_ARRAY bytes body = NULL;
  put (&body, size, 28);
  put (&body, option ("tid", UINT32_MAX), 12);
  emit (71, 0, body);
  put_hex (&data, words[0], size);
}

static void
run_command (const char *name)
{
  static const struct
  {
    const char *name;
    int n_arguments;
    void (*run) (void);
  } commands[] = { { "pipe", 0, do_pipe },     { "compress", 1, do_compress },
                   { "event", 1, do_event },   { "build-id", 2, do_build_id },
                   { "mmap", 4, do_mmap },     { "fork", 1, do_fork },
                   { "exec", 0, do_exec },     { "sample", 1, do_sample },
                   { "record", 1, do_record }, { "trace", 1, do_trace } };
  for (size_t i = 0; i < ARRAY_SIZE (commands); i++)
    if (strcmp (commands[i].name, name) == 0
        && countargv (words) >= commands[i].n_arguments)
      {
        commands[i].run ();
        return;
      }
  error (EXIT_FAILURE, 0, "unknown or incomplete command '%s'", name);
}

static void
put_attr (bytes *to, const struct event *event, size_t size)
{
  put_padded (to, &event->attr, sizeof event->attr, size);
}

static bytes
event_names (void)
{
  bytes names = NULL;
  put (&names, arrlenu (events), 4);
  put (&names, events->attr.size, 4);
  ARRAY_FOR_EACH (event, events)
    {
      put_attr (&names, event, events->attr.size);
      put (&names, 1, 4);
      put (&names, name_size (event->name), 4);
      put_name (&names, event->name);
      put (&names, FIRST_ID + (event - events), 8);
    }
  return names;
}

static void
put_pipe (bytes *file)
{
  put (file, 16, 8);
  ARRAY_FOR_EACH (event, events)
    {
      AUTO_ARRAY bytes body = NULL;
      put_attr (&body, event, event->attr.size);
      put (&body, FIRST_ID + (event - events), 8);
      put_record (file, 64, 0, body);
    }
  AUTO_ARRAY bytes names = event_names (), feature = NULL;
  put (&feature, 12, 8);
  put_all (&feature, names);
  put_record (file, 80, 0, feature);
  put_all (file, data);
}

static void
put_section (bytes *to, uint64_t offset, uint64_t size)
{
  put (to, offset, 8);
  put (to, size, 8);
}

static void
put_file (bytes *file)
{
  const uint64_t ids_at = 104, n_events = arrlenu (events);
  uint64_t entry_size = events->attr.size + 16;
  uint64_t attrs_at = ids_at + 8 * n_events;
  uint64_t data_at = attrs_at + entry_size * n_events;
  put (file, ids_at, 8);
  put (file, entry_size, 8);
  put_section (file, attrs_at, entry_size * n_events);
  put_section (file, data_at, arrlenu (data));
  put_section (file, 0, 0);
  put (file, 1 << 2 | 1 << 12, 32); /* Build ids and event names.  */
  for (uint64_t i = 0; i < n_events; i++)
    put (file, FIRST_ID + i, 8);
  for (uint64_t i = 0; i < n_events; i++)
    {
      put_attr (file, &events[i], events->attr.size);
      put_section (file, ids_at + 8 * i, 8);
    }
  put_all (file, data);

  AUTO_ARRAY bytes names = event_names ();
  uint64_t features_at = arrlenu (*file) + 32;
  put_section (file, features_at, arrlenu (build_ids));
  put_section (file, features_at + arrlenu (build_ids), arrlenu (names));
  put_all (file, build_ids);
  put_all (file, names);
}

int
main (int argc, char **argv)
{
  FILE *description = argc == 3 ? fopen (argv[1], "r") : NULL;
  if (!description)
    error (EXIT_FAILURE, 0, "usage: make-recording DESCRIPTION OUTPUT");
  AUTO_FREE char *line = NULL;
  for (size_t size = 0; getline (&line, &size, description) > 0;)
    {
      char **all_words = buildargv (line);
      words = all_words + 1;
      if (*all_words && **all_words)
        run_command (*all_words);
      freeargv (all_words);
    }
  fclose (description);
  pack ();
  if (!events)
    error (EXIT_FAILURE, 0, "%s: no event", argv[1]);

  AUTO_ARRAY bytes file = NULL;
  put_padded (&file, "PERFILE2", 8, 8);
  (is_pipe ? put_pipe : put_file) (&file);
  FILE *output = fopen (argv[2], "w");
  if (!output || fwrite (file, arrlenu (file), 1, output) != 1
      || fclose (output) != 0)
    error (EXIT_FAILURE, 0, "%s: cannot write", argv[2]);
  return EXIT_SUCCESS;
}
