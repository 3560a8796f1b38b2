/* Fitting the constants of the timer model.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_FIT_H
#define AFDO_FIT_H

#include "testsuite/bench/cost-fit/program.h"

/* Move each constant of MODEL in turn while the loss of the stb array PROGRAMS
   falls, and print it as an initializer.  */
void fit_model (struct program *programs, struct timer_model *model);

#endif
