/* What a conversion is asked to do, and checks of the files that it names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#include "converter/convert/request.h"

#include "common/util/base.h"
#include "common/util/error.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool
conversion_set_recorded_as (struct conversion_request *request,
                            const char *pattern)
{
  if (request->has_recorded_as)
    regfree (&request->recorded_as);
  request->has_recorded_as
      = regcomp (&request->recorded_as, pattern, REG_EXTENDED | REG_NOSUB)
        == 0;
  return request->has_recorded_as;
}

/* Return an error if writing OUTPUT would replace one of INPUTS.  */
static struct error *
check_not_input (const char *output, const char **inputs)
{
  struct stat written, read;
  if (output && stat (output, &written) == 0 && S_ISREG (written.st_mode))
    ARRAY_FOR_EACH (input, inputs)
      if (stat (*input, &read) == 0 && read.st_dev == written.st_dev
          && read.st_ino == written.st_ino)
        return error_new ("%s: it is an input too; write to another file",
                          output);
  return NULL;
}

struct error *
conversion_check_outputs (const struct conversion_request *request)
{
  struct error *err
      = check_not_input (request->profile.path, request->recordings);
  for (int i = 0; !err && i < N_SIDE_FILES; i++)
    err = check_not_input (request->side_files[i], request->recordings);
  return err;
}

static struct error *
check_directory (const char *path, int access_mode)
{
  AUTO_FREE char *inside = concat (path, "/.", NULL);
  return (access (inside, access_mode) == 0
              ? NULL
              : error_from_errno (path, "use the directory"));
}

struct error *
conversion_check_inputs (const struct conversion_request *request)
{
  ARRAY_FOR_EACH (path, request->recordings)
    if (strcmp (*path, "-") != 0 && access (*path, R_OK) != 0)
      return error_new ("%s: cannot open: %s; name a file that 'afdo record' "
                        "or perf wrote",
                        *path, strerror (errno));
  struct error *err = NULL;
  if (request->search.symfs)
    err = check_directory (request->search.symfs, X_OK);
  ARRAY_FOR_EACH (path, request->search.directories)
    if (!err)
      err = check_directory (*path, X_OK);
  return err;
}

struct error *
conversion_make_directory (const struct conversion_request *request)
{
  if (mkdir (request->directory, ACCESSPERMS) != 0 && errno != EEXIST)
    return error_from_errno (request->directory, "create");
  return check_directory (request->directory, W_OK);
}
