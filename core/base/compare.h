/* The order of two numbers, as sorting wants it. */
#pragma once

/* -1, 0 or 1. Subtracting would overflow, or round to 0. */
#define ACT_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int
act_compare_doubles (const void *a, const void *b)
{
  return ACT_COMPARE (*(const double *) a, *(const double *) b);
}
