/* Single-precision arithmetic in a form that the compiler vectorises. */
#pragma once
#include "core/base/vectorised.h"
#include "core/track/space.h"
#include <math.h>
#include <string.h>
G_BEGIN_DECLS

#define ACT_CACHE_LINE 64

/* Floats in a vector register. */
#define ACT_LANES 8

typedef float ActLanes __attribute__ ((vector_size (ACT_LANES * sizeof (float)), aligned (4)));

/* A loop over a few registers' worth. Unrolling it first would hide it from the vectoriser. */
#define ACT_FOR_LANES(i, n) _Pragma ("GCC unroll 1") for (guint i = 0; (i) < (n); (i)++)

/* A loop of constant length inside such a loop, which must be gone before the vectoriser looks. */
#define ACT_UNROLLED(i, n) _Pragma ("GCC unroll 16") for (gsize i = 0; (i) < (n); (i)++)

/* Lengths are held between these, so that their squares are ordinary floats. */
#define ACT_LEAST_LENGTH 1e-15F
#define ACT_MOST_LENGTH 1e15F

typedef struct {
  float of[ACT_MAX_AXES];
} ActVector;

/* a + k b */
static inline ActVector
act_vector_add (ActVector a, float k, ActVector b)
{
  return (ActVector){ { a.of[0] + k * b.of[0], a.of[1] + k * b.of[1], a.of[2] + k * b.of[2] } };
}

static inline ActVector
act_vector_scale (float k, ActVector a)
{
  return (ActVector){ { k * a.of[0], k * a.of[1], k * a.of[2] } };
}

static inline float
act_vector_dot (ActVector a, ActVector b)
{
  return a.of[0] * b.of[0] + a.of[1] * b.of[1] + a.of[2] * b.of[2];
}

static inline float
act_vector_length (ActVector a)
{
  return sqrtf (act_vector_dot (a, a));
}

/* The way from one position to another. */
static inline ActVector
act_vector_between (const double *from, const double *to)
{
  ActVector way;

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    way.of[a] = (float) CLAMP (to[a] - from[a], -ACT_MOST_LENGTH, ACT_MOST_LENGTH);
  return way;
}

/* The logarithm to base 2, linear between powers of two: the bits of a float read as an integer. */
static inline float
act_rough_log2 (float x)
{
  gint32 bits;

  memcpy (&bits, &x, sizeof bits);
  return (float) bits / (1 << 23) - 127;
}

/* e^x to within 0.4%, for x from -80 to 80: the reverse of the above, with a parabola to correct
 * it.
 */
static inline float
act_rough_exp (float x)
{
  float power = x * (float) (1 / G_LN2) + 127, part = power - (float) (gint32) power;
  gint32 bits = (gint32) ((power - 0.34F * part * (1 - part)) * (1 << 23));

  memcpy (&x, &bits, sizeof x);
  return x;
}

/* The sum of a[i] b[i], where @n is a multiple of %ACT_LANES. */
static inline float
act_lanes_dot (const float *a, const float *b, guint n)
{
  ActLanes sum = *(const ActLanes *) a * *(const ActLanes *) b;

  for (guint i = ACT_LANES; i < n; i += ACT_LANES)
    sum += *(const ActLanes *) (a + i) * *(const ActLanes *) (b + i);
  sum += __builtin_shufflevector (sum, sum, 4, 5, 6, 7, 0, 1, 2, 3);
  sum += __builtin_shufflevector (sum, sum, 2, 3, 0, 1, 6, 7, 4, 5);
  return sum[0] + sum[1];
}

/* The bits of a float that is not negative are in the same order as it is. A rank gives up the last
 * few of them to name an item, so that one minimum or maximum finds both. */
typedef gint32 ActRank;

#define ACT_RANKED_ITEMS 512

static inline ActRank
act_rank (float value, guint item)
{
  ActRank bits;

  memcpy (&bits, &value, sizeof bits);
  return (bits & -ACT_RANKED_ITEMS) | (ActRank) item;
}

static inline guint
act_rank_get_item (ActRank rank)
{
  return (guint) rank % ACT_RANKED_ITEMS;
}

static inline float
act_rank_get_value (ActRank rank)
{
  float value;

  rank &= -ACT_RANKED_ITEMS;
  memcpy (&value, &rank, sizeof value);
  return value;
}

/* The least of the @n numbers @a, which are not negative, to the precision of a rank. */
static inline float
act_lanes_least (const float *a, guint n)
{
  ActRank least = G_MAXINT32;

  ACT_FOR_LANES (i, n)
    least = MIN (least, act_rank (a[i], 0));
  return act_rank_get_value (least);
}

static inline void
act_prefetch (gconstpointer start, gsize size)
{
  for (gsize byte = 0; byte < size; byte += ACT_CACHE_LINE)
    __builtin_prefetch ((const char *) start + byte);
}

/* A number below @n from the linear congruential generator @state (Knuth's MMIX constants). */
static inline guint
act_draw_below (guint64 *state, guint n)
{
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (guint) ((*state >> 32) * n >> 32);
}

/* The same, from -1 to 1. */
static inline float
act_draw_signed (guint64 *state)
{
  return (float) act_draw_below (state, 1 << 24) / (1 << 23) - 1;
}

/* Nearly a standard normal number: the sum of three of those. */
static inline float
act_draw_bell (guint64 *state)
{
  float sum = 0;

  for (guint i = 0; i < 3; i++)
    sum += act_draw_signed (state);
  return sum;
}

G_END_DECLS
