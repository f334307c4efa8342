#include "core/ground/projector.h"
#include "core/track/tracker.h"
#include "tests/video/rig.h"
#include <math.h>

/* A level camera 8 m up, with a focal length of 1000 pixels and the horizon at row 100. */
#define POINTS "460,900=-5,10; 1460,900=5,10; 1060,260=5,50; 860,260=-5,50; 960,500=0,20"
#define SPEED 10.0

static void
photograph (double x, double y, double pixel[2])
{
  pixel[0] = 960 + 1000 * x / y;
  pixel[1] = 100 + 8000 / y;
}

/* Twelve cars go from 10 m to 60 m away, by turns at 5 and 30 frames a second, with a tenth of a
 * pixel of noise. Each has one point above the horizon, half way or last. */
static const char *
write_cars (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) text = g_string_new ("t,id,x,y\n");

  for (int car = 0; car < 12; car++) {
    int rate = car % 2 ? 30 : 5;
    double side = g_rand_double_range (random, 1.7, 2.3), pixel[2];
    for (int step = 0; step <= 5 * rate; step++) {
      photograph (side, 10 + SPEED * step / rate, pixel);
      g_string_append_printf (text, "%.6f,%d,%.3f,%.3f\n", 100.0 * car + (double) step / rate, car,
                              pixel[0] + g_rand_double_range (random, -0.17, 0.17),
                              step == (car % 2 ? 5 : 3) * rate
                                  ? 90
                                  : pixel[1] + g_rand_double_range (random, -0.17, 0.17));
    }
  }
  return act_test_write ("cars.csv", text->str);
}

static void
test_cars_keep_their_speed_and_route_at_any_rate (void)
{
  ActTestRun *run = act_test_run (
      "filesrc location=%s ! actparse ! actproject name=p points=\"" POINTS "\" ! actlearn name=l"
      " ! actclassify ! actenc types=state+track-start+track-end" ACT_TEST_OUT,
      write_cars ());
  GPtrArray *states = act_test_events (run->text->str, "state");
  GPtrArray *ends = act_test_events (run->text->str, "track-end");

  g_assert_cmpuint (act_test_stat (run, "p", "above-horizon"), ==, 12);
  g_assert_cmpuint (count_whole_tracks (run->text->str), ==, 12);
  g_assert_cmpuint (act_test_stat (run, "l", "routes"), ==, 1);
  g_assert_cmpint (json_object_get_int_member (ends->pdata[10], "route"), >, 0);
  g_assert_cmpint (json_object_get_int_member (ends->pdata[10], "route"), ==,
                   json_object_get_int_member (ends->pdata[11], "route"));
  for (guint i = 0; i < states->len; i++) {
    double t = fmod (json_object_get_double_member (states->pdata[i], "t"), 100);
    g_assert_cmpfloat_with_epsilon (act_test_number_at (states->pdata[i], "position", 1),
                                    10 + SPEED * t, 0.2);
    if (t >= 0.4)
      g_assert_cmpfloat_with_epsilon (act_test_number_at (states->pdata[i], "velocity", 1), SPEED,
                                      0.05 * SPEED);
  }
}

/* Returns: (transfer full): the frame of @observation alone, on the ground */
static ActFrame *
project (ActObservation *observation)
{
  g_autoptr (ActSpace) image = act_space_new (&(ActSpace){ .axes = 2 });
  g_autoptr (ActTracker) tracker = act_tracker_new (image, FALSE, 0);
  ActCalibration calibration;

  g_assert_true (act_calibration_parse (&calibration, POINTS, FALSE, NULL));
  g_assert_cmpfloat (calibration.error, <, 1e-6);
  g_autoptr (ActProjector) projector = act_projector_new (&calibration);
  g_assert_true (act_tracker_step (tracker, 0, observation, 1, NULL));
  ActFrame *frame = act_tracker_pop (tracker);
  g_assert_true (act_projector_process (projector, frame, NULL));
  return frame;
}

/* y = 8000 / (row - 100) and x = (column - 960) y / 1000, differentiated by hand at (4, 40). */
static void
test_variances_follow_the_line_of_sight (void)
{
  const double x_by_column = 0.04, x_by_row = -0.02, y_by_row = -0.2;
  ActObservation observation = { .id = "a", .filtered = TRUE, .velocity = { 0, -50 } };

  photograph (4, 40, observation.position);
  observation.cov[0][0] = observation.cov[3][3] = 4;
  observation.cov[1][1] = observation.cov[4][4] = 9;
  g_autoptr (ActFrame) frame = project (&observation);
  const ActState *state = frame->states;

  g_assert_cmpfloat_with_epsilon (state->position[0], 4, 1e-8);
  g_assert_cmpfloat_with_epsilon (state->velocity[1], SPEED, 1e-8);
  for (guint k = 0; k <= 3; k += 3) {
    g_assert_cmpfloat_with_epsilon (state->cov[k][k],
                                    4 * x_by_column * x_by_column + 9 * x_by_row * x_by_row, 1e-8);
    g_assert_cmpfloat_with_epsilon (state->cov[k][k + 1], 9 * x_by_row * y_by_row, 1e-8);
    g_assert_cmpfloat_with_epsilon (state->cov[k + 1][k + 1], 9 * y_by_row * y_by_row, 1e-8);
  }
}

static void
test_places_may_be_degrees (void)
{
  ActTestRun *run = act_test_run (
      "filesrc location=%s ! actparse ! actproject units=degrees points=\"0,0=60.001,15;"
      "100,0=60.001,15.002;100,100=60,15.002;0,100=60,15\" ! actenc types=state" ACT_TEST_OUT,
      act_test_write ("one.csv", "t,id,x,y\n0,a,25,50\n"));
  JsonObject *state = act_test_events (run->text->str, "state")->pdata[0];

  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (state, "lat"), 60.0005, 1e-6);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (state, "lon"), 15.0005, 1e-6);
  g_assert_cmpfloat_with_epsilon (act_test_number_at (state, "position", 1), -55.6, 0.1);
}

static void
test_bad_points_are_explained (void)
{
  static const char *const cases[][2] = {
    { "", "needs 4" },
    { "0,0=0,0;1,0=1,0;1,1=1,1", "has 3 pairs" },
    { "0,0=0,0;1,0=1", "pair 2" },
    { "0,0=0,0;1,0=nan,0", "pair 2" },
    { "0,0=0,0;1,0=1,0;2,0=2,0;0,1=0,1", "no three on one line" },
    { "0,0=0,0;1,0=1,0;1,1=2,0;0,1=0,1", "no three on one line" },
    { "0,0=0,0;4,0=5,0;5,5=0,4;0,3=4,4", "its own place" },
    { "1,1=0,0;1,1=0,0;1,1=0,0;1,1=0,0", "no view" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    act_assert_contains (
        act_test_try ("actsimsrc ! actproject points=\"%s\" ! fakesink", cases[i][0])->error,
        cases[i][1]);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/project/variances", test_variances_follow_the_line_of_sight);
  g_test_add_func ("/project/degrees", test_places_may_be_degrees);
  g_test_add_func ("/project/mistakes", test_bad_points_are_explained);
  g_test_add_func ("/project/cars", test_cars_keep_their_speed_and_route_at_any_rate);
  return g_test_run ();
}
