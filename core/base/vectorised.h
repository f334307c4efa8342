/* Marks a hot function to be compiled for wider vectors too, and chosen when the library loads. */
#pragma once
#include <glib.h>

/* ThreadSanitizer cannot run the code that chooses between clones. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)                               \
    && !defined(__SANITIZE_THREAD__)
#define ACT_CLONED(...) __attribute__ ((target_clones (__VA_ARGS__, "default"), flatten))
#else
#define ACT_CLONED(...)
#endif

/* AVX2 alone brings no fused multiply-add, so both clones round alike. */
#define ACT_VECTORISED ACT_CLONED ("avx2")

/* With fused multiply-add, and up to AVX-512. Like OpenBLAS, it rounds as the processor does. */
#define ACT_FUSED ACT_CLONED ("arch=x86-64-v4", "arch=x86-64-v3")
