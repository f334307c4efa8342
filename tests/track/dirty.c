/* Wild fixes, ids that pass to other objects, and ids that outlast a journey. */
#include "tests/track/rig.h"

/* Scenes are written in the pixels of a 640 x 480 picture, and then given this unit. */
typedef struct {
  double step, noise, unit;
} Sampling;

static void
see (Rig *rig, const Sampling *how, const char *id, double t, double x, double y)
{
  rig_see (rig, id, t, x * how->unit, y * how->unit);
}

/* Returns: the time of the observation after the last */
static double
drive (Rig *rig, const Sampling *how, double t, double seconds, double x, double y, double vx,
       double vy)
{
  guint n = (guint) lround (seconds / how->step) + 1;

  for (guint i = 0; i < n; i++)
    see (rig, how, "7", t + i * how->step, x + vx * i * how->step, y + vy * i * how->step);
  return t + n * how->step;
}

static guint64
count_wild (const Rig *rig)
{
  return act_tracker_get_stats (rig->tracker).wild;
}

static double
measure_extent (const Rig *rig, guint index)
{
  g_autoptr (ActPath) path = act_event_to_path (rig_end (rig, index), rig->space);
  return act_path_extent (path);
}

#define SEEDS 10

typedef void (*Scene) (Rig *rig, const Sampling *how);

static void
test_every_way (gconstpointer scene)
{
  static const double STEPS[] = { 1.0 / 60, 0.04, 0.1, 0.2, 0.5, 1 }, NOISES[] = { 0, 0.3, 1, 2 };
  static const double UNITS[] = { 1, 0.1, 1.0 / 640, 1e4 };

  for (guint i = 0; i < SEEDS * G_N_ELEMENTS (STEPS) * G_N_ELEMENTS (NOISES); i++) {
    Sampling how = { STEPS[i / 4 % 6], NOISES[i % 4], UNITS[(i + i / 4) % 4] };
    g_auto (Rig) rig = rig_new (how.noise * how.unit, 0);
    g_rand_set_seed (rig.random, i);
    g_test_message ("step %g, noise %g, unit %g", how.step, how.noise, how.unit);
    ((Scene) scene) (&rig, &how);
  }
}

static void
assert_two_straight_tracks (Rig *rig, const Sampling *how, double first, double second)
{
  rig_finish (rig);
  g_assert_cmpuint (rig->ends->len, ==, 2);
  g_assert_cmpfloat_with_epsilon (measure_extent (rig, 0) / how->unit, first, 12);
  g_assert_cmpfloat_with_epsilon (measure_extent (rig, 1) / how->unit, second, 12);
  g_assert_cmpuint (count_wild (rig), ==, 0);
  g_assert_cmpint (rig_end (rig, 0)->time, <, rig_end (rig, 1)->track->start);
}

static void
come_back_in_the_next_lane (Rig *rig, const Sampling *how)
{
  double t = drive (rig, how, 0, 6, 300, 0, 0, 80);
  drive (rig, how, t, 6, 325, 480, 0, -80);
  assert_two_straight_tracks (rig, how, 480, 480);
}

static void
reappear_at_the_top (Rig *rig, const Sampling *how)
{
  drive (rig, how, 0, 10, 0, 240, 64, 0);
  drive (rig, how, 12, 8, 320, 0, 0, 60);
  assert_two_straight_tracks (rig, how, 640, 480);
  g_assert_cmpint (rig_end (rig, 1)->track->start, ==, 12 * ACT_SECOND);
}

static void
reappear_at_speed (Rig *rig, const Sampling *how)
{
  drive (rig, how, 6, 4, 0, 240, 160, 0);
  drive (rig, how, 12, 3, 320, 0, 0, 160);
  assert_two_straight_tracks (rig, how, 640, 480);
}

static void
reenter_beside_the_exit (Rig *rig, const Sampling *how)
{
  double t = drive (rig, how, 0, 6, 300, 0, 0, 80);
  drive (rig, how, t + MAX (1, 5 * how->step), 6, 325, 480, 0, -80);
  assert_two_straight_tracks (rig, how, 480, 480);
}

static void
reenter_at_the_far_side (Rig *rig, const Sampling *how)
{
  double t = drive (rig, how, 0, 6, 300, 0, 0, 80);
  drive (rig, how, t + 12, 6, 300, 0, 0, 80);
  assert_two_straight_tracks (rig, how, 480, 480);
}

static void
turn_a_hidden_corner (Rig *rig, const Sampling *how)
{
  double t = drive (rig, how, 0, 6, 300, 0, 0, 80), hidden = 6 * how->step;
  drive (rig, how, t + hidden, 6, 300 + 40 * hidden, 480 + 40 * hidden, 80, 0);
  rig_finish (rig);
  g_assert_cmpuint (rig->ends->len, ==, 1);
}

/* Round a half circle between lanes 25 apart, slowly enough to be seen on it. */
static void
make_a_u_turn (Rig *rig, const Sampling *how)
{
  const double radius = 12.5, arc = G_PI * radius, speed = MIN (80, radius / how->step);

  for (guint i = 0; i * how->step * speed < 600 + arc; i++) {
    double along = i * how->step * speed - 300, angle = CLAMP (along / radius, 0, G_PI);
    see (rig, how, "7", i * how->step, -radius * cos (angle),
         radius * sin (angle) + MIN (along, 0) - MAX (along - arc, 0));
  }
  rig_finish (rig);
  g_assert_cmpuint (rig->ends->len, ==, 1);
}

static void
slip_in_a_picture (Rig *rig, const Sampling *how)
{
  guint n = (guint) (20 / how->step), wild = 0;

  for (guint i = 0; i < n; i++) {
    gboolean off = i == n / 2 || i == n - 6 || i == n - 5;
    wild += off;
    see (rig, how, "7", i * how->step, off ? 0 : 30 * i * how->step, off ? 0 : 400);
  }
  rig_finish (rig);
  g_assert_cmpuint (rig->ends->len, ==, 1);
  g_assert_cmpuint (count_wild (rig), ==, wild);
  g_assert_cmpuint (rig_end (rig, 0)->end.states, ==, n - wild);
}

/* 60 fixes at 6 m/s, 2 to 180 s apart, of which @n from @first on are 700 km off. */
static void
sail (Rig *rig, const char *id, double start, guint first, guint n, gboolean scattered)
{
  double t = 0;

  for (guint i = 0; i < 60; i++) {
    double off = i >= first && i < first + n ? 7e5 : 0, angle = scattered ? 2.0 * i : 1;
    t += g_rand_int_range (rig->random, 2, 181);
    rig_see (rig, id, start + t, 6 * t + off * cos (angle), off * sin (angle));
  }
}

static void
assert_voyage_survives (guint first, guint n, gboolean scattered, gboolean alone)
{
  g_auto (Rig) rig = rig_new (5, 0);

  g_test_message ("%u from %u, scattered %d, alone %d", n, first, scattered, alone);
  g_rand_set_seed (rig.random, first + 100 * n);
  if (!alone)
    sail (&rig, "earlier", -20000, 0, 0, FALSE);
  sail (&rig, "ship", 0, first, n, scattered);
  rig_finish (&rig);
  g_assert_cmpuint (rig.ends->len, ==, 2 - alone);
  g_assert_cmpfloat (measure_extent (&rig, !alone), <, 6 * 60 * 180);
  g_assert_cmpfloat (rig_end (&rig, !alone)->history.noise, <, 50);
  /* Good fixes that wild ones cut off at the very start may go with them. */
  g_assert_cmpuint (count_wild (&rig), >=, n);
  g_assert_cmpuint (count_wild (&rig), <=, n + (first < 3 ? first : 0));
}

static void
test_wild_fixes_are_dropped_anywhere (void)
{
  static const guint PLACES[] = { 0, 1, 2, 3, 4, 5, 8, 30, 56, 57 };

  for (guint i = 0; i < G_N_ELEMENTS (PLACES); i++)
    for (guint way = 0; way < 3 * 4; way++)
      assert_voyage_survives (PLACES[i], 1 + way / 4, way % 2, way / 2 % 2);
}

static void
test_a_faster_object_is_believed (void)
{
  g_auto (Rig) rig = rig_new (0.01, 0);

  for (guint i = 0; i < 100; i++)
    rig_see (&rig, "walker", i, i, 0);
  for (guint i = 0; i < 20; i++)
    rig_see (&rig, "car", 100 + i, 0, 20.0 * i);
  rig_finish (&rig);
  g_assert_cmpuint (rig.ends->len, ==, 2);
  g_assert_cmpuint (rig_end (&rig, 1)->end.states, ==, 20);
}

/* Sails east for two hours, swings at anchor for @minutes, and sails north. */
static guint
count_voyages (guint minutes)
{
  g_auto (Rig) rig = rig_new (5, 0);

  for (guint i = 0; i < 240 + minutes; i++) {
    double swing = 100 * sin (CLAMP (i, 120, 120 + minutes) / 50.0);
    rig_see (&rig, "ship", 60.0 * i, 300.0 * MIN (i, 120) + swing,
             300.0 * (MAX (i, 120 + minutes) - 120 - minutes));
  }
  rig_finish (&rig);
  if (rig.ends->len > 1) {
    g_assert_cmpint (rig_end (&rig, 0)->end.reason, ==, ACT_END_STOPPED);
    g_assert_false (rig_end (&rig, 0)->cut_end);
    g_assert_cmpfloat_with_epsilon (measure_extent (&rig, 1), 36000, 2000);
  }
  return rig.ends->len;
}

static void
test_a_long_stop_parts_two_voyages (void)
{
  g_assert_cmpuint (count_voyages (30), ==, 1);
  g_assert_cmpuint (count_voyages (90), ==, 2);
  g_assert_cmpuint (count_voyages (3000), ==, 2);
}

static void
test_one_sighting_ends_by_the_frame_rate (void)
{
  g_auto (Rig) rig = rig_new (0, 0);

  for (guint i = 0; i < 100; i++)
    act_tracker_step (rig.tracker, i * ACT_SECOND / 25, &(ActObservation){ .id = "once" }, i == 0,
                      NULL);
  rig_drain (&rig);
  g_assert_cmpint (rig_end (&rig, 0)->end.reason, ==, ACT_END_LOST);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/dirty/coming-back-in-the-next-lane-is-a-jump", come_back_in_the_next_lane,
                        test_every_way);
  g_test_add_data_func ("/dirty/reappearing-at-the-top-is-a-jump", reappear_at_the_top,
                        test_every_way);
  g_test_add_data_func ("/dirty/reappearing-at-speed-is-a-jump", reappear_at_speed, test_every_way);
  g_test_add_data_func ("/dirty/reentering-beside-the-exit-is-a-jump", reenter_beside_the_exit,
                        test_every_way);
  g_test_add_data_func ("/dirty/reentering-at-the-far-side-is-a-jump", reenter_at_the_far_side,
                        test_every_way);
  g_test_add_data_func ("/dirty/a-hidden-corner-is-no-jump", turn_a_hidden_corner, test_every_way);
  g_test_add_data_func ("/dirty/a-u-turn-is-no-jump", make_a_u_turn, test_every_way);
  g_test_add_data_func ("/dirty/slips-in-a-picture-are-dropped", slip_in_a_picture, test_every_way);
  g_test_add_func ("/dirty/wild-fixes-are-dropped-anywhere", test_wild_fixes_are_dropped_anywhere);
  g_test_add_func ("/dirty/a-faster-object-is-believed", test_a_faster_object_is_believed);
  g_test_add_func ("/dirty/a-long-stop-parts-two-voyages", test_a_long_stop_parts_two_voyages);
  g_test_add_func ("/dirty/one-sighting-ends-by-the-frame-rate",
                   test_one_sighting_ends_by_the_frame_rate);
  return g_test_run ();
}
