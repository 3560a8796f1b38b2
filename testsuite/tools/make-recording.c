/* Write a perf.data file from a description, for tests of forms that this
   machine cannot record.  It shares no code with the reader.

     make-recording DESCRIPTION OUTPUT

   Each line is a command, then words and KEY=VALUE options.  Numbers are as
   in C.  Any record takes pid=, time=, misc= and event=INDEX; time advances
   by itself otherwise.

     pipe                              the form of "perf record -o -"
     compress TYPE                     pack what follows in records of TYPE
     event NAME [type= config= period= fields= branch= read= size= precise=
                 config1=]
     build-id PATH HEX                 an entry in the table of build ids
     mmap START SIZE OFFSET PATH [build-id=HEX | device= inode= generation=]
     fork PARENT                       exec
     sample ADDRESS [FROM/TO[/FLAGS]]... [period= repeat= cookie=
                                        user-time= kernel-time=]
     deferred COOKIE ADDRESS...        the user frames of those samples
     record TYPE [WORD]...             any record, from 64-bit words
     trace HEX [tid=]                  an AUXTRACE record and its payload
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "common/util/base.h"
#include "testsuite/support/perf-writer.h"

#include <error.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>

#define DEFAULT_FIELDS                                                        \
  (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD)

/* Newer than some systems' headers.  */
#define FORMAT_LOST (1 << 4)
#define BRANCH_HAS_INDEX (1 << 17)
#define BRANCH_HAS_COUNTERS (1 << 19)
#define CONTEXT_USER_DEFERRED ((uint64_t)-640)
#define RECORD_CALLCHAIN_DEFERRED 22
#define MISC_MMAP_HAS_BUILD_ID (1 << 14)
#define MISC_BUILD_ID_HAS_SIZE (1 << 15)

static struct perf_writer writer;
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

static void
emit (uint32_t type, uint16_t misc, bytes body)
{
  perf_writer_add (&writer, type, option ("misc", misc), body);
}

static const struct perf_event_attr *
current_attr (void)
{
  if (option ("event", 0) >= arrlenu (writer.events))
    error (EXIT_FAILURE, 0, "a record has no event");
  return &writer.events[option ("event", 0)].attr;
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
  writer.is_pipe = true;
}

static void
do_compress (void)
{
  perf_writer_compress (&writer, argument (0));
}

static void
do_event (void)
{
  uint64_t filter = option ("branch", 0);
  struct perf_event_attr attr
      = { .type = option ("type", PERF_TYPE_HARDWARE),
          .size = option ("size", PERF_ATTR_SIZE_VER5),
          .config = option ("config", 0),
          .config1 = option ("config1", 0),
          .sample_period = option ("period", 100000),
          .sample_type = (option ("fields", DEFAULT_FIELDS)
                          | (filter ? PERF_SAMPLE_BRANCH_STACK : 0)),
          .read_format = option ("read", 0),
          .precise_ip = option ("precise", 0),
          .sample_id_all = true,
          .branch_sample_type = filter };
  arrput (writer.events, ((struct written_event){ xstrdup (words[0]), attr }));
}

static void
do_build_id (void)
{
  AUTO_ARRAY bytes body = NULL;
  put (&body, UINT32_MAX, 4);
  put_hex (&body, words[1], 20);
  put (&body, strlen (words[1]) / 2, 4);
  put_name (&body, words[0]);
  perf_writer_add_build_id (
      &writer, option ("misc", MISC_BUILD_ID_HAS_SIZE | PERF_RECORD_MISC_USER),
      body);
}

static void
do_mmap (void)
{
  const char *id = option_text ("build-id");
  bytes body = NULL;
  put (&body, task (), 8);
  for (int i = 0; i < 3; i++)
    put (&body, argument (i), 8);
  if (id)
    {
      put (&body, strlen (id) / 2, 4);
      put_hex (&body, id, 20);
    }
  else
    {
      put (&body, major (option ("device", 0)), 4);
      put (&body, minor (option ("device", 0)), 4);
      put (&body, option ("inode", 0), 8);
      put (&body, option ("generation", 0), 8);
    }
  put (&body, PROT_READ | PROT_EXEC, 4);
  put (&body, MAP_PRIVATE, 4);
  put_name (&body, words[3]);
  emit_with_id (PERF_RECORD_MMAP2,
                PERF_RECORD_MISC_USER | (id ? MISC_MMAP_HAS_BUILD_ID : 0),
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
  size_t n_times = __builtin_popcountll (
      format
      & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
  put (to, is_group ? 2 : now, 8);
  put (to, 0, 8 * n_times);
  for (int i = 0; i < (is_group ? 2 : 1); i++)
    {
      put (to, now, is_group ? 8 : 0);
      put (to, FIRST_ID + i, format & PERF_FORMAT_ID ? 8 : 0);
      put (to, 0, format & FORMAT_LOST ? 8 : 0);
    }
}

static void
put_branches (bytes *to, uint64_t filter)
{
  size_t count = 0;
  while (words[count + 1] && strchr (words[count + 1], '/'))
    count++;
  put (to, count, 8);
  if (filter & BRANCH_HAS_INDEX)
    put (to, 3, 8);
  for (size_t i = 1; i <= count; i++)
    {
      char *rest = words[i];
      for (int field = 0; field < 3; field++)
        put (to, strtoull (rest + (*rest == '/'), &rest, 0), 8);
    }
  if (filter & BRANCH_HAS_COUNTERS)
    put (to, 0, 8 * count);
}

/* With the option user-time, add the records of time of a look ahead.  */
static void
put_raw_data (bytes *to)
{
  if (!option_text ("user-time"))
    {
      put (to, 12, 4 + 12);
      return;
    }
  put (to, 4 + 2 * 16, 4);
  put (to, 0x31766661, 4);
  put (to, argument (0), 8);
  put (to, 0x80 | option ("user-time", 0) << 32, 8);
  put (to, 0, 8);
  put (to, 0x81 | option ("kernel-time", 0) << 32, 8);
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
      put (&body,
           option_text ("cookie") ? CONTEXT_USER_DEFERRED : PERF_CONTEXT_USER,
           8);
      put (&body, option ("cookie", argument (0)), 8);
    }
  if (attr->sample_type & PERF_SAMPLE_RAW)
    put_raw_data (&body);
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
do_deferred (void)
{
  int n_words = 1;
  while (words[n_words] && !strchr (words[n_words], '='))
    n_words++;
  bytes body = NULL;
  put (&body, argument (0), 8);
  put (&body, n_words - 1, 8);
  for (int i = 1; i < n_words; i++)
    put (&body, argument (i), 8);
  emit_with_id (RECORD_CALLCHAIN_DEFERRED, PERF_RECORD_MISC_USER, body);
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
  AUTO_ARRAY bytes payload = NULL;
  put_hex (&payload, words[0], size);
  perf_writer_add_trace (&writer, body, payload);
}

static void
run_command (const char *name)
{
  static const struct
  {
    const char *name;
    int n_arguments;
    void (*run) (void);
  } commands[]
      = { { "pipe", 0, do_pipe },        { "compress", 1, do_compress },
          { "event", 1, do_event },      { "build-id", 2, do_build_id },
          { "mmap", 4, do_mmap },        { "fork", 1, do_fork },
          { "exec", 0, do_exec },        { "sample", 1, do_sample },
          { "record", 1, do_record },    { "trace", 1, do_trace },
          { "deferred", 1, do_deferred } };
  for (size_t i = 0; i < ARRAY_SIZE (commands); i++)
    if (strcmp (commands[i].name, name) == 0
        && countargv (words) >= commands[i].n_arguments)
      {
        commands[i].run ();
        return;
      }
  error (EXIT_FAILURE, 0, "unknown or incomplete command '%s'", name);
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
  if (!writer.events)
    error (EXIT_FAILURE, 0, "%s: no event", argv[1]);

  AUTO_ARRAY bytes file = perf_writer_finish (&writer);
  FILE *output = fopen (argv[2], "w");
  if (!output || fwrite (file, arrlenu (file), 1, output) != 1
      || fclose (output) != 0)
    error (EXIT_FAILURE, 0, "%s: cannot write", argv[2]);
  return EXIT_SUCCESS;
}
