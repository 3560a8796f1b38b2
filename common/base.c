/* The one copy of stb's array code.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#define STB_DS_IMPLEMENTATION
#include "common/base.h"
