#include "tests/track/rig.h"

static void
assert_positive (const ActState *state)
{
  g_assert_true (state->noise > 0 && isfinite (state->noise));
  for (guint a = 0; a < 2; a++) {
    guint v = ACT_MAX_AXES + a;
    double determinant = state->cov[a][a] * state->cov[v][v] - state->cov[a][v] * state->cov[v][a];
    g_assert_true (state->cov[a][a] > 0 && determinant > 0 && isfinite (determinant));
    g_assert_true (isfinite (state->position[a]) && isfinite (state->velocity[a]));
  }
}

/* Motion drawn from the filter's own model, at irregular times, with levels that it is not told. */
static void
test_errors_match_the_covariance (void)
{
  g_auto (Rig) rig = rig_new (0.5, 0);
  double t = 0, p[2] = { 0 }, v[2] = { 10, 0 }, position = 0, velocity = 0, squared = 0;
  const guint n = 5000;

  for (guint i = 0; i < n; i++) {
    double dt = g_rand_double_range (rig.random, 0.05, 0.3);
    for (guint a = 0; a < 2; a++) {
      double kick = sqrt (dt) * act_random_normal (rig.random);
      p[a] += dt * (v[a] + kick / 2 + sqrt (dt / 12) * act_random_normal (rig.random));
      v[a] += kick;
    }
    const ActState *state = rig_step (&rig, t += dt, p[0], p[1]);
    squared += pow (state->position[0] - p[0], 2) / n;
    position += pow (state->position[0] - p[0], 2) / state->cov[0][0] / n;
    velocity += pow (state->velocity[0] - v[0], 2) / state->cov[3][3] / n;
  }
  g_assert_cmpfloat (sqrt (squared), <, 0.7 * rig.noise);
  g_assert_cmpfloat_with_epsilon (position, 1, 0.35);
  g_assert_cmpfloat_with_epsilon (velocity, 1, 0.5);
}

/* The last of 100 steps along a staircase with treads of @tread steps, each @stride long. */
static double
noise_on_stairs (double noise, double stride, guint tread)
{
  g_auto (Rig) rig = rig_new (noise, 0);
  double p[2] = { 0 };

  for (guint i = 0; i < 100; i++) {
    p[i / tread % 2] += stride;
    rig_step (&rig, i, p[0], p[1]);
  }
  return rig.last->states->noise;
}

static void
test_corners_and_standing_do_not_mislead_the_noise (void)
{
  g_assert_cmpfloat_with_epsilon (noise_on_stairs (2, 0, 100), 2, 0.4);
  g_assert_cmpfloat_with_epsilon (noise_on_stairs (2, 100, 100), 2, 0.4);
  g_assert_cmpfloat_with_epsilon (noise_on_stairs (2, 100, 15), 2, 0.6);
  g_assert_cmpfloat (noise_on_stairs (0, 100, 15), <, 0.2);
}

static void
test_acceleration_is_not_noise (void)
{
  g_auto (Rig) rig = rig_new (1, 0);

  for (guint i = 0; i < 100; i++)
    rig_step (&rig, i, 3.0 * i * i, 0);
  g_assert_cmpfloat_with_epsilon (rig.last->states->noise, 1, 0.2);
}

static void
test_covariance_is_positive_without_noise (void)
{
  g_auto (Rig) rig = rig_new (0, 1e9);

  for (guint i = 0; i < 50; i++)
    assert_positive (rig_step (&rig, i, 7, 7));
  for (guint i = 0; i < 50; i++)
    assert_positive (rig_step (&rig, 50 + i, 7 + 3.0 * i, 7));
  g_assert_cmpfloat_with_epsilon (rig.last->states->velocity[0], 3, 1e-3);
  for (guint i = 0; i < 2000; i++)
    assert_positive (rig_step (&rig, 1e6 + i * 1e-3, 154, 7));
}

static void
test_units_do_not_matter (void)
{
  const double length = 1e-4, time = 600;
  g_auto (Rig) plain = rig_new (0.2, 0);
  g_auto (Rig) scaled = rig_new (0.2 * length, 0);

  for (guint i = 0; i < 200; i++) {
    double t = i / 10.0, x = 5 * t, y = 10 * sin (t / 3);
    const ActState *a = rig_step (&plain, t, x, y);
    const ActState *b = rig_step (&scaled, 1e9 + t * time, 3 + x * length, y * length);
    g_assert_cmpfloat_with_epsilon (b->velocity[1] * time / length, a->velocity[1], 1e-5);
    if (i > 0)
      g_assert_cmpfloat_with_epsilon (b->cov[0][0] / (length * length), a->cov[0][0], 1e-6);
  }
}

static void
test_a_new_track_starts_from_the_scene (void)
{
  g_auto (Rig) rig = rig_new (3, 0);

  for (guint i = 0; i < 200; i++)
    rig_see (&rig, "earlier", i, 10.0 * i, 0);
  g_assert_cmpfloat_with_epsilon (sqrt (rig_step (&rig, 200, 0, 0)->cov[0][0]), 3, 0.6);
}

static void
test_takes_what_the_input_knows (void)
{
  g_auto (Rig) rig = rig_new (0, 0);

  rig.next = (ActObservation){ .deviation = { 2, 2 }, .has_velocity = TRUE, .velocity = { 4, 5 } };
  for (guint i = 0; i < 10; i++) {
    const ActState *state = rig_step (&rig, i, 4.0 * i, 5.0 * i);
    assert_positive (state);
    g_assert_true (state->noise == 2 && state->velocity[1] == 5 && state->cov[0][0] <= 4);
  }

  rig.next.filtered = TRUE;
  for (guint i = 0; i < 2 * ACT_MAX_AXES; i++)
    rig.next.cov[i][i] = 1 + i;
  rig.next.cov[0][1] = rig.next.cov[1][0] = 0.5;
  const ActState *state = rig_step (&rig, 10, 41, 52);
  g_assert_true (state->position[0] == 41 && state->position[1] == 52 && state->velocity[0] == 4);
  g_assert_cmpmem (state->cov, sizeof state->cov, rig.next.cov, sizeof rig.next.cov);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filter/errors-match-the-covariance", test_errors_match_the_covariance);
  g_test_add_func ("/filter/corners-and-standing-do-not-mislead-the-noise",
                   test_corners_and_standing_do_not_mislead_the_noise);
  g_test_add_func ("/filter/acceleration-is-not-noise", test_acceleration_is_not_noise);
  g_test_add_func ("/filter/covariance-is-positive-without-noise",
                   test_covariance_is_positive_without_noise);
  g_test_add_func ("/filter/units-do-not-matter", test_units_do_not_matter);
  g_test_add_func ("/filter/a-new-track-starts-from-the-scene",
                   test_a_new_track_starts_from_the_scene);
  g_test_add_func ("/filter/takes-what-the-input-knows", test_takes_what_the_input_knows);
  return g_test_run ();
}
