#include "tests/track/rig.h"

/* A position after @u laps. */
typedef void (*Shape) (double u, double p[2]);

static void
circle (double u, double p[2])
{
  p[0] = 10 * cos (2 * G_PI * u);
  p[1] = 10 * sin (2 * G_PI * u);
}

static void
eight (double u, double p[2])
{
  p[0] = 10 * cos (2 * G_PI * u);
  p[1] = 5 * sin (4 * G_PI * u);
}

static void
square (double u, double p[2])
{
  circle (u + 0.125, p);
  double scale = 10 / MAX (fabs (p[0]), fabs (p[1]));
  p[0] *= scale;
  p[1] *= scale;
}

static void
shuttle (double u, double p[2])
{
  p[0] = 10 * cos (2 * G_PI * u);
  p[1] = 0;
}

static const Shape shapes[] = { circle, eight, square, shuttle };

static void
fly (Rig *rig, Shape shape, double laps, double steps_per_lap)
{
  for (guint i = 0; i <= laps * steps_per_lap; i++) {
    double p[2];
    shape (i / steps_per_lap, p);
    rig_see (rig, "a", i / 10.0, p[0], p[1]);
  }
  rig_finish (rig);
}

static void
assert_laps (Shape shape, double steps_per_lap, double noise)
{
  g_auto (Rig) rig = rig_new (noise, 0);
  g_autoptr (ActPath) settled = NULL;

  fly (&rig, shape, 72, steps_per_lap);
  g_assert_cmpuint (rig.ends->len, ==, 1);
  g_assert_cmpuint (rig.pieces->len, ==, 71);
  for (guint i = 0; i < rig.pieces->len; i++) {
    g_autoptr (ActPath) lap = act_event_to_path (rig.pieces->pdata[i], rig.space);
    double laps = (lap->samples[lap->n - 1].t - lap->samples[0].t) * 10 / steps_per_lap;
    g_assert_true (lap->cut_end && lap->cut_start == (i > 0));
    g_assert_true (laps > 1 && laps < 1.5);
    if (i == 1)
      settled = act_path_ref (lap);
    if (settled)
      g_assert_cmpfloat (act_squared_distance (lap->samples->position, settled->samples->position),
                         <, 1);
  }
}

static void
test_laps_are_cut_at_one_place (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++) {
    g_test_message ("shape %u", i);
    assert_laps (shapes[i], 200.3, 0.05);
    assert_laps (shapes[i], 1500.7, 0.1);
    assert_laps (shapes[i], 40.3, 0);
  }
}

static void
test_one_lap_is_not_cut (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++) {
    g_auto (Rig) rig = rig_new (0.05, 0);
    fly (&rig, shapes[i], 1, 300);
    g_assert_cmpuint (rig.pieces->len, ==, 0);
  }
}

/* The jitter is correlated, as a detector's is, and rounded to pixels. */
static void
test_standing_for_hours_makes_no_pieces (void)
{
  g_auto (Rig) rig = rig_new (0, 0);
  double p[2] = { 0 };

  for (guint i = 0; i < 8 * 3600 * 10; i++) {
    for (guint a = 0; a < 2; a++)
      p[a] = 0.9 * p[a] + act_random_normal (rig.random);
    rig_see (&rig, "box", i / 10.0, rint (p[0]), rint (p[1]));
  }
  g_assert_cmpuint (rig.pieces->len, ==, 0);
  g_assert_cmpuint (rig.ends->len, ==, 0);
}

/* A meander that never returns. */
static void
test_a_long_path_keeps_its_shape (void)
{
  g_auto (Rig) rig = rig_new (0.01, 0);

  for (guint i = 0; i < 40000; i++)
    rig_see (&rig, "a", i, i / 4.0, 100 * sin (i / 20.0));
  g_assert_cmpuint (rig.pieces->len, >=, 2);
  g_assert_cmpuint (rig.pieces->len, <=, 40);

  double end = 0;
  for (guint k = 0; k < rig.pieces->len; k++) {
    g_autoptr (ActPath) piece = act_event_to_path (rig.pieces->pdata[k], rig.space);
    g_assert_cmpfloat (piece->samples[0].t, ==, end);
    end = piece->samples[piece->n - 1].t;
    for (guint t = (guint) piece->samples[0].t; t < end; t++) {
      double position[ACT_MAX_AXES];
      act_path_position_at (piece, t, position);
      g_assert_cmpfloat_with_epsilon (position[1], 100 * sin (t / 20.0),
                                      0.02 * act_path_extent (piece));
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/laps/laps-are-cut-at-one-place", test_laps_are_cut_at_one_place);
  g_test_add_func ("/laps/one-lap-is-not-cut", test_one_lap_is_not_cut);
  g_test_add_func ("/laps/standing-for-hours-makes-no-pieces",
                   test_standing_for_hours_makes_no_pieces);
  g_test_add_func ("/laps/a-long-path-keeps-its-shape", test_a_long_path_keeps_its_shape);
  return g_test_run ();
}
