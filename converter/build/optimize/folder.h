/* The folder where "afdo optimize" keeps its recordings and logs.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_FOLDER_H
#define AFDO_BUILD_OPTIMIZE_FOLDER_H

#define DEFAULT_FOLDER "afdo-work"

/* Begins the name of a subfolder with a binary of the first build.  */
#define BASELINE_PREFIX "baseline-"

/* Only a folder that has this file is ours to write in.  */
#define STATE_FILE "afdo-state.json"

struct work_folder
{
  char *path; /* Real.  */
  int lock;
  char **files; /* An stb array of what folder_file has returned.  */
};

/* Create or take over the folder PATH.  */
struct error *work_folder_init (struct work_folder *folder, const char *path);
void work_folder_deinit (struct work_folder *folder);

/* Return the path of a file in FOLDER, which owns the string.  */
const char *folder_file (struct work_folder *folder, const char *format, ...)
    __attribute__ ((format (printf, 2, 3)));

/* Remove what an earlier run has left in FOLDER.  */
void folder_clear (struct work_folder *folder);

/* Replace the subfolder TO with a copy of the files of the folder FROM.  */
struct error *folder_copy (const char *from, const char *to);

/* Holds the files of a folder open, and at its deinit puts back those that
   were removed meanwhile, as by "git clean".  */
struct folder_guard
{
  struct guarded_file *files;
};

/* Guard FOLDER, and the empty file LOG in it, unless that is null.  */
struct folder_guard folder_guard (const struct work_folder *folder,
                                  const char *log);
void folder_guard_deinit (struct folder_guard *guard);

#endif
