/* Constants that the environment can change while they are being fitted.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_TUNE_H
#define AFDO_TUNE_H

#include <stdlib.h>

#define TUNE(name, value)                                                     \
  ({                                                                          \
    static double tuned = -1;                                                 \
    if (tuned < 0)                                                            \
      {                                                                       \
        const char *text = getenv ("AFDO_" name);                             \
        tuned = text ? strtod (text, NULL) : (value);                         \
      }                                                                       \
    tuned;                                                                    \
  })

#endif
