/* The draws that scenes and models share. */
#pragma once
#include "core/math/random.h"
G_BEGIN_DECLS

static inline gboolean
act_chance (GRand *random, double p)
{
  return g_rand_double (random) < p;
}

/* The wait for the next of events that come at random, @mean apart. */
static inline double
act_chance_interval (GRand *random, double mean)
{
  return -mean * log (1 - g_rand_double (random));
}

/* How long something stands that does so for @mean on average. */
static inline double
act_chance_wait (GRand *random, double mean)
{
  return mean * g_rand_double_range (random, 0.5, 1.5);
}

/* Draws among options as they go by: each is offered with its @weight, and the last one taken is
 * the choice. @total starts at zero. */
static inline gboolean
act_chance_takes (GRand *random, double weight, double *total)
{
  *total += weight;
  return g_rand_double (random) * *total < weight;
}

G_END_DECLS
