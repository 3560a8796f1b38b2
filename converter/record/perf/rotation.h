/* The file that perf writes before it gives it the name FILE.TIMESTAMP.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_RECORD_PERF_ROTATION_H
#define AFDO_RECORD_PERF_ROTATION_H

/* perf takes PATH itself for that file.  An earlier file of that name is kept
   at ASIDE meanwhile.  However we end, PATH is afterwards as it was.  */
struct rotation
{
  const char *path;
  char *aside; /* Null if there was no such file.  */
  struct cleanup *cleanup;
};

struct error *rotation_init (struct rotation *rotation, const char *path);
void rotation_deinit (struct rotation *rotation);

#endif
