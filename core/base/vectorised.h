/* Marks a hot function to be compiled for AVX2 as well, and chosen when the library is loaded. */
#pragma once
#include <glib.h>

/* AVX2 alone brings no fused multiply-add, so both clones round alike. ThreadSanitizer cannot run
 * the code that chooses between them. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)                               \
    && !defined(__SANITIZE_THREAD__)
#define ACT_VECTORISED __attribute__ ((target_clones ("avx2", "default"), flatten))
#else
#define ACT_VECTORISED
#endif
