/* Work for Debian's static libraries, which have symbols and need no build.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tcl.h>
#include <zlib.h>
#include <zstd.h>

#define CAPACITY (16 << 20)

/* Each task works on the SIZE bytes of INPUT, and returns a result.  */
static unsigned char input[CAPACITY], packed[CAPACITY], unpacked[CAPACITY];

static size_t
zlib_task (size_t size)
{
  uLongf packed_size = CAPACITY, unpacked_size = CAPACITY;
  compress (packed, &packed_size, input, size);
  uncompress (unpacked, &unpacked_size, packed, packed_size);
  return packed_size;
}

static size_t
zstd_task (size_t size)
{
  size_t total = 0;
  for (int level = 1; level < 10; level += 4)
    total += ZSTD_decompress (
        unpacked, CAPACITY, packed,
        ZSTD_compress (packed, CAPACITY, input, size, level));
  return total;
}

static size_t
xz_task (size_t size)
{
  size_t packed_size = 0, taken = 0, unpacked_size = 0;
  uint64_t memory = UINT64_MAX;
  if (lzma_easy_buffer_encode (LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC32, NULL,
                               input, size, packed, &packed_size, CAPACITY)
      || lzma_stream_buffer_decode (&memory, 0, NULL, packed, &taken,
                                    packed_size, unpacked, &unpacked_size,
                                    CAPACITY))
    abort ();
  return packed_size;
}

static size_t
xml_task (size_t size)
{
  xmlDoc *document = xmlReadMemory ((char *)input, (int)size, NULL, NULL, 0);
  xmlXPathContext *context = xmlXPathNewContext (document);
  xmlXPathObject *found = xmlXPathEval (
      BAD_CAST "count(//entry[@status = 404 or contains(text, 'ab')])",
      context);
  xmlChar *text;
  int length;
  xmlDocDumpFormatMemory (document, &text, &length, 1);
  size_t result = (size_t)found->floatval + length;
  xmlFree (text);
  xmlXPathFreeObject (found);
  xmlXPathFreeContext (context);
  xmlFreeDoc (document);
  return result;
}

static size_t
tcl_task (size_t size)
{
  static const char script[]
      = "proc tally log {\n"
        "  foreach line [split $log \\n] {\n"
        "    if {![regexp {^0*(\\d+) (\\S+)} $line - time path]} continue\n"
        "    dict lappend visits [string toupper $path] [expr {$time % 60}]\n"
        "    foreach word [lrange $line 3 end] { incr uses($word) }\n"
        "  }\n"
        "  string length [lsort -stride 2 [array get uses]]$visits\n"
        "}\n"
        "tally $log";
  Tcl_Interp *tcl = Tcl_CreateInterp ();
  Tcl_SetVar2Ex (tcl, "log", NULL, Tcl_NewStringObj ((char *)input, (int)size),
                 0);
  if (Tcl_Eval (tcl, script) != TCL_OK)
    abort ();
  size_t result = strtoul (Tcl_GetStringResult (tcl), NULL, 10);
  Tcl_DeleteInterp (tcl);
  return result;
}

int
main (int argc, char **argv)
{
  FILE *file = argc == 3 ? fopen (argv[2], "rb") : NULL;
  if (!file)
    {
      fprintf (stderr, "usage: %s ROUNDS FILE\n", argv[0]);
      return 2;
    }
  size_t size = fread (input, 1, CAPACITY / 2, file), result = 0;
  fclose (file);
  for (long rounds = strtol (argv[1], NULL, 10); rounds > 0; rounds--)
    result += TASK (size);
  printf ("%zu\n", result);
}
