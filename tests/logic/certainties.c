/* Certainties, from rows of text to events. */
#include "core/io/parser.h"
#include "core/math/random.h"
#include "tests/logic/rig.h"
#include "tests/support/support.h"

#define BINS 10

/* Returns: (transfer none): the constraint events for @rows */
static GPtrArray *
certainties_of (const char *rows, const char *rules)
{
  ActTestRun *run =
      act_test_run ("filesrc location=%s ! actparse ! actreason rules=\"%s\" ! actenc" ACT_TEST_OUT,
                    act_test_write ("rows.csv", rows), rules);

  g_assert_cmpuint (act_test_events (run->text->str, "prediction")->len, ==, 0);
  return act_test_events (run->text->str, "constraint");
}

static double
p_of (const GPtrArray *events, guint i)
{
  g_assert_cmpuint (i, <, events->len);
  return json_object_get_double_member (events->pdata[i], "p");
}

/* Tiger's thesis, figure 2.1. */
static void
test_a_deviation_decides_the_certainty (void)
{
  GPtrArray *events = certainties_of ("t,id,x,y,z,z_sd\n0,a,0,0,101,5\n0,b,50,0,101,1\n",
                                      "constraint high = P(z > 100)");

  g_assert_cmpfloat_with_epsilon (p_of (events, 0), 0.579, 5e-4);
  g_assert_cmpfloat_with_epsilon (p_of (events, 1), 0.841, 5e-4);
}

static void
test_correlation_counts (void)
{
  GPtrArray *events =
      certainties_of ("t,id,x,y,cov_0_0,cov_0_1,cov_1_1\n0,a,7,7,1,0.9,1\n",
                      "constraint c = P(x - y < 1); constraint d = P(not 1 > x - y)");

  g_assert_cmpfloat_with_epsilon (p_of (events, 0), 0.987, 5e-4);
  g_assert_cmpfloat_with_epsilon (p_of (events, 1), 0.013, 5e-4);
}

static void
test_speed_and_distance_agree_with_monte_carlo (void)
{
  enum {
    SAMPLES = 100000
  };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint cruising = 0, close = 0;
  GPtrArray *events = certainties_of (
      "t,id,class,x,y,vx,vy,cov_0_0,cov_0_1,cov_0_2,cov_0_3,cov_1_1,cov_1_2,cov_1_3,cov_2_2,cov_2_"
      "3,"
      "cov_3_3\n0,a,car,0,0,8,6,1,0,0,0,4,0,0,9,0,1\n0,b,bus,2,1,0,0,1,0,0,0,1,0,0,1,0,1\n",
      "constraint v(o: car) = P(8m/s < speed < 43.2km/h);"
      "constraint d(a: car, b) = P(distance(a,b) < 3m)");

  for (guint i = 0; i < SAMPLES; i++) {
    double u = act_random_normal (random), v = act_random_normal (random);
    cruising += fabs (hypot (8 + 3 * u, 6 + v) - 10) < 2;
    close += hypot (2 + sqrt (1 + 1) * u, 1 + sqrt (4 + 1) * v) < 3;
  }
  g_assert_cmpfloat_with_epsilon (p_of (events, 0), (double) cruising / SAMPLES, 0.006);
  g_assert_cmpfloat_with_epsilon (p_of (events, 1), (double) close / SAMPLES, 0.006);
}

static void
test_regions_on_the_globe (void)
{
  GPtrArray *events =
      certainties_of ("t,id,lat,lon,x_sd,y_sd\n0,a,-10,179.99,10,10\n",
                      "constraint across = P(position in circle(10S 179.99W, 1.3nmi));"
                      "constraint short = P(position in circle((10S, 179.99W), 2km));"
                      "constraint corner = P(position in polygon(10S 179.99E, 10S 179.9W, 9.9S "
                      "179.9W, 9.9S 179.99E))");

  g_assert_cmpfloat (p_of (events, 0), ==, 1);
  g_assert_cmpfloat (p_of (events, 1), ==, 0);
  g_assert_cmpfloat_with_epsilon (p_of (events, 2), 0.25, 1e-3);
}

/* The object is last seen at x = 9, going at 1 a second. */
static void
test_an_unseen_object_goes_on_ever_less_surely (void)
{
  g_autoptr (GString) rows = g_string_new ("t,id,class,x,y,x_sd,y_sd\n");

  for (guint t = 0; t < 30; t++)
    g_string_append_printf (rows, "%u,%s,%u,0,0.2,0.2\n", t, t < 10 ? "a,car" : "b,bus", t);
  GPtrArray *events = certainties_of (rows->str, "constraint lane(o: car) = P(-0.3 < y < 0.3);"
                                                 "constraint past(o: car) = P(x > 15)");
  for (guint t = 10; t < 30; t++)
    g_assert_cmpfloat (p_of (events, 2 * t), <, p_of (events, 2 * t - 2));
  g_assert_cmpfloat_with_epsilon (p_of (events, 2 * 15 + 1), 0.5, 0.1);
}

/* Returns: the mass of the mixture in @prediction at x > 0 */
static double
mass_to_the_east (JsonObject *prediction)
{
  JsonArray *modes = json_object_get_array_member (prediction, "modes");
  double p = 0;

  for (guint m = 0; m < json_array_get_length (modes); m++) {
    JsonObject *mode = json_array_get_object_element (modes, m);
    JsonArray *row = json_array_get_array_element (json_object_get_array_member (mode, "cov"), 0);
    double x = json_array_get_double_element (json_object_get_array_member (mode, "mean"), 0);
    p += json_object_get_double_member (mode, "p")
         * erfc (-x / sqrt (2 * json_array_get_double_element (row, 0))) / 2;
  }
  return p;
}

static void
test_the_future_is_the_predicted_mixture (void)
{
#define EAST "constraint east = P(x@+2s > 0)"
  static const char *const ways[] = { "actpredict horizons=2 constraints=\"" EAST "\"",
                                      "actpredict horizons=1 constraints=\"" EAST "\"",
                                      "actpredict horizons=1 ! actreason rules=\"" EAST "\"" };
  GPtrArray *expected = NULL;

  for (guint w = 0; w < G_N_ELEMENTS (ways); w++) {
    ActTestRun *run =
        act_test_run ("actsimsrc scene=junction num-tracks=1 ! %s ! actenc" ACT_TEST_OUT, ways[w]);
    GPtrArray *events = act_test_events (run->text->str, "constraint");
    GPtrArray *predictions = act_test_events (run->text->str, "prediction");
    expected = expected ? expected : predictions;
    g_assert_cmpuint (predictions->len, ==, expected->len);
    for (guint i = 0; i < expected->len; i++)
      g_assert_cmpfloat_with_epsilon (p_of (events, i), mass_to_the_east (expected->pdata[i]),
                                      0.01);
  }
}

/* Tracks go east, and then north and south by turns. */
static const char *
write_fork (const char *name, guint tracks)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (tracks);
  g_autoptr (GString) rows = g_string_new ("t,id,x,y,route\n");

  for (guint id = 0; id < tracks; id++)
    for (int i = 0; i < 60; i++)
      g_string_append_printf (rows, "%u,%u,%.2f,%.2f,%s\n", 200 * id + i, id,
                              MIN (i, 30) + 0.1 * act_random_normal (random),
                              MAX (i - 30, 0) * (id % 2 ? -1 : 1)
                                  + 0.1 * act_random_normal (random),
                              id % 2 ? "south" : "north");
  return act_test_write (name, rows->str);
}

static void
test_activities_routes_and_zones (void)
{
  const char *model = act_test_path ("fork.actmodel");
  const char *line = "filesrc location=%s ! actparse ! actclassify top-k=1 model=%s "
                     "constraints=\"%s\" ! actenc" ACT_TEST_OUT;
  const char *north = write_fork ("north.csv", 1);

  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink",
                write_fork ("fork.csv", 80), model);
  JsonObject *end =
      act_test_events (act_test_run (line, north, model, "")->text->str, "track-end")->pdata[0];
  JsonArray *chain = json_object_get_array_member (end, "chain");
  int stem = (int) json_array_get_int_element (chain, 0);
  int arm = (int) json_array_get_int_element (chain, json_array_get_length (chain) - 1);
  g_autofree char *constraints = g_strdup_printf (
      "a = P(activity is %d); b = P(next activity is %d); c = P(previous activity is %d);"
      "d = P(route is north); e = P(entry is %d); f = P(exit is %d); g = P(activity@+30s is %d);"
      "h = P(abnormal); i = P(route is nroth)",
      stem, arm, stem, (int) json_object_get_int_member (end, "entry"),
      (int) json_object_get_int_member (end, "exit"), arm);
  const double on_stem[] = { 1, 0.5, 0, 0.5, 1, 0.5, 0.5, 0 },
               on_arm[] = { 0, 0, 1, 1, 1, 1, 0, 0 };
  ActTestRun *run = act_test_run (line, north, model, constraints);
  GPtrArray *events = act_test_events (run->text->str, "constraint");

  for (guint i = 0; i < G_N_ELEMENTS (on_stem); i++) {
    g_assert_cmpfloat_with_epsilon (p_of (events, 9 * 15 + i), on_stem[i], 0.2);
    g_assert_cmpfloat_with_epsilon (p_of (events, 9 * 45 + i), on_arm[i], 0.2);
  }
  g_assert_true (json_object_get_null_member (events->pdata[8], "p"));
  act_assert_contains (run->warnings->str, "no route 'nroth'; did you mean 'north'?");
}

/* Calibration */

typedef struct {
  GHashTable *said; /* the certainties of each state, by its track and frame */
  struct {
    double n, p, hits;
  } bins[BINS];
} Tally;

/* The recording has 25 frames a second. */
#define FRAME (ACT_SECOND / 25)

static gpointer
key_of (const ActTrack *track, gint64 time, guint constraint)
{
  return GSIZE_TO_POINTER ((track->number * 4096 + (time - track->start + FRAME / 2) / FRAME) * 4
                           + constraint);
}

static void
tally_frame (Tally *tally, const ActFrame *frame)
{
  for (guint i = 0; frame->certainties && i < frame->certainties->len; i++) {
    const ActCertainty *said = &g_array_index (frame->certainties, ActCertainty, i);
    g_hash_table_insert (tally->said,
                         key_of (said->tracks[0], frame->time + ACT_SECOND, *said->name - 'a'),
                         g_memdup2 (&said->p, sizeof said->p));
  }
  for (const ActState *state = frame->states; state < frame->states + frame->n_states; state++) {
    double x = state->observed.position[0], y = state->observed.position[1];
    gboolean outcomes[] = { x > 160, y > 120, hypot (x - 160, y - 120) < 50,
                            fabs (x - 230) < 50 && fabs (y - 70) < 30 };
    for (guint c = 0; c < G_N_ELEMENTS (outcomes); c++) {
      const double *p = g_hash_table_lookup (tally->said, key_of (state->track, frame->time, c));
      guint bin = p ? MIN ((guint) (*p * BINS), BINS - 1) : 0;
      tally->bins[bin].n += p != NULL;
      tally->bins[bin].p += p ? *p : 0;
      tally->bins[bin].hits += p && outcomes[c];
    }
  }
}

static void
test_predicted_certainties_come_true_that_often (void)
{
  const char *path = act_test_shared ("casia");
  if (!path)
    return;
  const char *rows = act_test_read (path);
  g_autoptr (ActParser) parser = act_parser_new (&(ActParserSettings){ 0 }, NULL);
  g_autoptr (GHashTable) said = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (ActReasoner) reasoner = act_reasoner_new (
      rules_of (
          "constraint a = P(x@+1s > 160); constraint b = P(y@+1s > 120);"
          "constraint c = P(position@+1s in circle((160,120), 50));"
          "constraint d = P(position@+1s in polygon((180,40), (280,40), (280,100), (180,100)))"),
      FALSE);
  Tally tally = { said };

  act_parser_feed (parser, rows, strlen (rows));
  for (ActFrame *frame; (frame = act_parser_next (parser, NULL)); act_frame_unref (frame)) {
    g_assert_true (act_reasoner_process (reasoner, frame, NULL));
    tally_frame (&tally, frame);
  }
  for (guint b = 0; b < BINS; b++) {
    double n = tally.bins[b].n, p = tally.bins[b].p / n, share = tally.bins[b].hits / n;
    g_test_message ("certainty %.3f came true in %.3f of %.0f", p, share, n);
    g_assert_cmpfloat_with_epsilon (share, p, 0.1);
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/certainties/deviation", test_a_deviation_decides_the_certainty);
  g_test_add_func ("/certainties/correlation", test_correlation_counts);
  g_test_add_func ("/certainties/speed-and-distance",
                   test_speed_and_distance_agree_with_monte_carlo);
  g_test_add_func ("/certainties/globe", test_regions_on_the_globe);
  g_test_add_func ("/certainties/unseen", test_an_unseen_object_goes_on_ever_less_surely);
  g_test_add_func ("/certainties/future", test_the_future_is_the_predicted_mixture);
  g_test_add_func ("/certainties/symbols", test_activities_routes_and_zones);
  g_test_add_func ("/certainties/calibration", test_predicted_certainties_come_true_that_often);
  return g_test_run ();
}
