/* Canonical function names.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef AFDO_PROFILE_NAME_H
#define AFDO_PROFILE_NAME_H

#include <stdbool.h>

/* Whether NAME is a mangled C++ name.  */
bool name_is_mangled (const char *name);

/* Return SYMBOL without the suffixes that optimisers add (.part.N, .isra.N,
   .constprop.N, .cold, .lto_priv.N, .localalias, .llvm.N) or a symbol
   version.  Those that tell functions apart (.__uniq.N, ._omp_fn.N) stay.
   The caller frees the result.  */
char *name_canonical (const char *symbol);

/* Whether SYMBOL names a piece split off a function (.part.N, .cold), so
   that entering it is not a call of that function.  */
bool name_is_fragment (const char *symbol);

/* Return the form of the canonical NAME under which it is looked up.  The
   compiler and the debug information spell some names differently, and this
   form is the same for both: the variants of a constructor or destructor
   (other than the deleting one) are one, a plain name loses its template
   arguments, and a nested function its serial number.  The caller frees the
   result.  */
char *name_lookup_key (const char *name);

/* If NAME is a constructor, or a destructor other than the deleting one,
   return the name of its VARIANT, which the caller frees.  Otherwise return
   null.  VARIANT is '1' (complete), '2' (base) or '4' (their origin).  */
char *name_variant (const char *name, char variant);

#endif
