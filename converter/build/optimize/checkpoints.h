/* The steps that a run has finished, for the next to go on from.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_BUILD_OPTIMIZE_CHECKPOINTS_H
#define AFDO_BUILD_OPTIMIZE_CHECKPOINTS_H

#include "converter/build/optimize/folder.h"
#include "converter/build/optimize/footprint.h"

struct checkpoints
{
  const char *path;
  const char **own; /* An stb array of the directories that are no input.  */
  json_t *state;    /* What the file PATH holds.  */
  json_t *steps;    /* Within that, by name.  */
  struct cleanup *stamping; /* Of the time when we stop.  */
};

/* Read those of FOLDER, unless RESTART, and drop each whose files someone has
   changed since the last run stopped.  OWN must be set already.  */
struct error *checkpoints_init (struct checkpoints *checkpoints,
                                struct work_folder *folder, bool restart);
void checkpoints_deinit (struct checkpoints *checkpoints);

/* Drop them all, as the work is done.  */
struct error *checkpoints_clear (struct checkpoints *checkpoints);

/* Besides steps, the state has notes.  Setting one takes over VALUE, which may
   be null.  */
json_t *checkpoints_note (const struct checkpoints *checkpoints,
                          const char *name);
struct error *checkpoints_set_note (struct checkpoints *checkpoints,
                                    const char *name, json_t *value);

/* What makes a step the same step, besides its files and the environment.  */
struct step_identity
{
  const char *name;      /* As in "the first build".  */
  const char **commands; /* An stb array.  */
  char *settings;
};

void step_identity_deinit (struct step_identity *identity);

/* Return the result of the step IDENTITY if it still holds, or else drop it
   and return null.  What the step called PRODUCER wrote is not looked at.  */
json_t *checkpoint_find (struct checkpoints *checkpoints,
                         const struct step_identity *identity,
                         const char *producer);

/* Whether all that the step NAME wrote still exists.  */
bool checkpoint_has_outputs (const struct checkpoints *checkpoints,
                             const char *name);

/* Drop the steps that read a file which is different now, whoever wrote it. */
struct error *checkpoints_recheck (struct checkpoints *checkpoints);

/* A step that is being done.  */
struct attempt
{
  const struct step_identity *identity;
  struct watch watch;
  int64_t start;     /* A file time.  */
  json_t *footprint; /* After attempt_finish.  */
  bool is_complete;  /* That lacks nothing.  */
};

struct error *attempt_init (struct attempt *attempt,
                            struct checkpoints *checkpoints,
                            const struct step_identity *identity);

/* Its commands have ended.  */
void attempt_finish (struct attempt *attempt);

/* Make it a checkpoint with RESULT, which is taken over.  */
struct error *attempt_commit (struct attempt *attempt,
                              struct checkpoints *checkpoints, json_t *result);

void attempt_deinit (struct attempt *attempt);

#endif
