/* The files that a step depended on, and whether they have changed.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_FOOTPRINT_H
#define AFDO_BUILD_OPTIMIZE_FOOTPRINT_H

#include "common/util/json.h"
#include "converter/build/optimize/watch.h"

/* A footprint is a JSON object.  It has the files that the step only read,
   with their signatures; those that it wrote; and the directories where other
   files may matter to it.  */

/* Return the footprint of what WATCH saw of a step that began at the file time
   START.  */
json_t *footprint_new (const struct watch *watch, int64_t start);

/* Add a file that the step used.  */
void footprint_add_file (json_t *footprint, const char *path);

/* The step is a build, and took sources or headers from below DIRECTORY.  */
void footprint_add_sources (json_t *footprint, const char *directory);

/* Each of these returns the path of a file that has changed, which the caller
   frees, or null.  */

/* Look at what the step read, apart from what the step of the footprint
   PRODUCER wrote.  That may be null.  */
char *footprint_changed_input (const json_t *footprint,
                               const json_t *producer);

/* Look for what someone has changed since the file time STOP, among the files
   that the step wrote or might read next time.  Pass over the stb array of
   directories IGNORED.  */
char *footprint_changed_since (const json_t *footprint, int64_t stop,
                               const char *const *ignored);

/* Whether all that the step wrote still exists.  */
bool footprint_has_outputs (const json_t *footprint);

#endif
