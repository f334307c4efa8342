#include "core/logic/mass.h"
#include "core/math/random.h"

#define CASES 40
#define SAMPLES 50000

static const ActPoint ell[] = { { 0, 0 }, { 3, 0 }, { 3, 1 }, { 1, 1 }, { 1, 3 }, { 0, 3 } };

/* The mean plus L times two standard normals. */
typedef struct {
  ActPoint mean;
  double l[2][2];
} Source;

/* From round to a million times longer than wide, and some singular. */
static Source
draw_source (GRand *random, guint index)
{
  double wide = exp (g_rand_double_range (random, -3, 2)), angle = g_rand_double (random) * G_PI;
  double narrow = index % 8 ? wide * pow (10, -6 * pow (g_rand_double (random), 3)) : 0;

  return (Source){ { g_rand_double_range (random, -0.5, 2), g_rand_double_range (random, -0.5, 2) },
                   { { wide * cos (angle), -narrow * sin (angle) },
                     { wide * sin (angle), narrow * cos (angle) } } };
}

static ActEllipse
ellipse_of (const Source *source)
{
  const double *x = source->l[0], *y = source->l[1];

  return (ActEllipse){ source->mean, x[0] * x[0] + x[1] * x[1], x[0] * y[0] + x[1] * y[1],
                       y[0] * y[0] + y[1] * y[1] };
}

static void
assert_share (double p, guint hits)
{
  g_assert_cmpfloat_with_epsilon (p, (double) hits / SAMPLES,
                                  4.5 * sqrt (p * (1 - p) / SAMPLES) + 1e-4);
}

static void
test_masses_agree_with_monte_carlo (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint c = 0; c < CASES; c++) {
    Source source = draw_source (random, c);
    ActEllipse ellipse = ellipse_of (&source);
    double radius = hypot (source.mean.x, source.mean.y) * g_rand_double_range (random, 0.9, 1.1);
    guint in_range = 0, in_disc = 0, in_ell = 0;

    for (guint i = 0; i < SAMPLES; i++) {
      double u = act_random_normal (random), v = act_random_normal (random);
      double x = source.mean.x + source.l[0][0] * u + source.l[0][1] * v;
      double y = source.mean.y + source.l[1][0] * u + source.l[1][1] * v;
      in_range += x > 0 && x < 1;
      in_disc += hypot (x, y) < radius;
      in_ell += MIN (x, y) > 0 && MAX (x, y) < 3 && MIN (x, y) < 1;
    }
    assert_share (act_mass_in_range (ellipse.mean.x, ellipse.xx, &(ActRange){ 0, 1 }), in_range);
    assert_share (act_mass_in_disc (&ellipse, radius), in_disc);
    assert_share (act_mass_in_polygon (&ellipse, ell, G_N_ELEMENTS (ell)), in_ell);
  }
}

/* The two share no formula. The polygon has the disc's area, and runs clockwise. */
static void
test_a_disc_is_a_polygon_of_many_sides (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  enum {
    SIDES = 2000
  };
  ActPoint corners[SIDES];
  double step = 2 * G_PI / SIDES;

  for (guint c = 0; c < 200; c++) {
    Source source = draw_source (random, c);
    ActEllipse ellipse = ellipse_of (&source);
    double radius = g_rand_double_range (random, 0.1, 3), out = radius * sqrt (step / sin (step));

    for (guint i = 0; i < SIDES; i++)
      corners[i] = (ActPoint){ out * sin (i * step), out * cos (i * step) };
    g_assert_cmpfloat_with_epsilon (act_mass_in_disc (&ellipse, radius),
                                    act_mass_in_polygon (&ellipse, corners, SIDES), 2e-5);
  }
}

static void
test_known_values (void)
{
  ActEllipse round = { { 0, 0 }, 1, 0, 1 }, on_corner = { { 0, 0 }, 1e-4, 0, 1e-4 };

  g_assert_cmpfloat_with_epsilon (act_mass_in_disc (&round, 2), 1 - exp (-2), 1e-6);
  g_assert_cmpfloat_with_epsilon (act_mass_in_polygon (&on_corner, ell, 6), 0.25, 1e-6);
  g_assert_cmpfloat_with_epsilon (act_mass_in_polygon (&(ActEllipse){ { 2, 2 } }, ell, 6), 0, 1e-9);
  g_assert_cmpfloat_with_epsilon (act_mass_in_polygon (&(ActEllipse){ { 2, 0.5 } }, ell, 6), 1,
                                  1e-9);
  g_assert_cmpfloat (act_mass_in_range (1, 0, &(ActRange){ 1, 2, .with_low = TRUE }), ==, 1);
  g_assert_cmpfloat (act_mass_in_range (1, 0, &(ActRange){ 1, 2 }), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mass/monte-carlo", test_masses_agree_with_monte_carlo);
  g_test_add_func ("/mass/disc-as-polygon", test_a_disc_is_a_polygon_of_many_sides);
  g_test_add_func ("/mass/known-values", test_known_values);
  return g_test_run ();
}
