/* The profiles that a binary was built with.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/report/show.h"

#include "common/util/base.h"
#include "converter/util/display.h"

void
show_stamps (FILE *stream, char *const *stamps)
{
  ARRAY_FOR_EACH (stamp, stamps)
    {
      AUTO_FREE char *copy = xstrdup (*stamp);
      char *rest = copy;
      for (char *line; (line = strsep (&rest, "\n")) && *line;)
        {
          fputs (line == copy ? "Profile:        " : "Origin:         ",
                 stream);
          display_text (stream, line);
          putc ('\n', stream);
        }
    }
}

void
show_stamps_json (FILE *stream, char *const *stamps)
{
  json_t *profiles = json_array ();
  ARRAY_FOR_EACH (stamp, stamps)
    {
      AUTO_FREE char *copy = xstrdup (*stamp);
      char *rest = copy, *id = strsep (&rest, "\n");
      json_t *origins = json_array ();
      for (char *line; (line = strsep (&rest, "\n")) && *line;)
        json_array_append_new (origins, json_from_text (line));
      json_array_append_new (profiles,
                             json_pack ("{so so}", "id", json_from_text (id),
                                        "origins", origins));
    }
  json_print (stream, json_pack ("{so}", "profiles", profiles));
}
