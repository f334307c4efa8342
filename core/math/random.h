/* Random numbers that GLib lacks. */
#pragma once
#include <glib.h>
#include <math.h>
G_BEGIN_DECLS

/* A standard normal number, by the Box-Muller transform. */
static inline double
act_random_normal (GRand *random)
{
  double radius = sqrt (-2.0 * log (1.0 - g_rand_double (random)));
  return radius * cos (2.0 * G_PI * g_rand_double (random));
}

G_END_DECLS
