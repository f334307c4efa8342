#include "tests/ahmm/networks.h"
#include "core/math/random.h"

static void
place_component (ActComponent *component, guint axes, double size, GRand *random)
{
  component->least = 0.01;
  for (guint i = 0; i < axes; i++) {
    component->mean[i] = g_rand_double_range (random, 0, size);
    for (guint j = 0; j <= i; j++)
      component->whitener[i][j] = (i == j) + g_rand_double_range (random, -0.3, 0.3);
  }
}

ActDbn *
network_new_random (const ActDbnShape *shape, double density, double size, GRand *random)
{
  guint n_calls = shape->n_blocks * shape->n_tops, n_applies = shape->n_blocks * shape->n_states;
  g_autofree guint8 *calls = g_malloc (n_calls), *applies = g_malloc (n_applies);
  for (guint i = 0; i < n_calls; i++)
    calls[i] = i % shape->n_tops == i / shape->n_tops % shape->n_tops
               || (shape->two_levels && g_rand_double (random) < density);
  for (guint i = 0; i < n_applies; i++)
    applies[i] = i % shape->n_states == 0 || g_rand_double (random) < density;

  ActDbn *dbn = act_dbn_new (shape, calls, applies);
  ActTables counts = act_dbn_new_tables (dbn);
  for (guint i = 0; i < dbn->n_entries; i++)
    counts.all[i] = g_rand_double_range (random, 0.1, 1);
  act_dbn_estimate (dbn, &counts);
  g_free (counts.all);
  for (guint c = 0; c < dbn->n_components; c++)
    place_component (&dbn->components[c], shape->axes, size, random);
  act_dbn_prepare (dbn);
  return dbn;
}

ActPoint *
network_draw_points (const ActDbn *dbn, guint n, GRand *random)
{
  ActPoint *points = g_new0 (ActPoint, n);
  for (guint t = 0, c = g_rand_int (random); t < n; t++) {
    c = (c + g_rand_int_range (random, 0, 3)) % dbn->n_components;
    for (guint i = 0; i < dbn->shape.axes; i++)
      points[t][i] = dbn->components[c].mean[i] + act_random_normal (random);
  }
  return points;
}
