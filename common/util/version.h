/* The release, as every program and the plugin report it.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_UTIL_VERSION_H
#define AFDO_UTIL_VERSION_H

#define AFDO_VERSION "0.2.0"

#endif
