#include "core/io/snapshots.h"
#include "core/track/coast.h"
#include "tests/reasoners/rows.h"
#include <math.h>

#define EAST "! actreason rules=\"constraint east = P(x > -5)\""

static double
number (gpointer event, const char *key)
{
  return json_object_get_double_member (event, key);
}

static double
first_of (gpointer event, const char *key)
{
  JsonNode *node = json_array_get_element (json_object_get_array_member (event, key), 0);
  return JSON_NODE_HOLDS_ARRAY (node)
             ? json_array_get_double_element (json_node_get_array (node), 0)
             : json_node_get_double (node);
}

/* At 3 units a second from 0 to 6 s, irregularly, and not between 2 and 4 s. */
static const char *
rows_with_a_hole (int last_millisecond)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  GString *text = g_string_new ("t_ms,id,x,y,x_sd,y_sd\n");
  for (int ms = 0; ms <= last_millisecond; ms += g_rand_int_range (random, 30, 100)) {
    if (ms <= 2000 || ms >= 4000)
      g_string_append_printf (text, "%d,a,%de-3,0,0.1,0.1\n", ms, 3 * ms);
  }
  g_test_queue_free (text->str);
  return g_string_free (text, FALSE);
}

static void
check_hole (const char *between)
{
  const char *text =
      encode_rows (rows_with_a_hole (6099), between, "period=0.1 types=state+constraint+tick");
  GPtrArray *ticks = act_test_events (text, "tick"), *states = act_test_events (text, "state");
  GPtrArray *east = act_test_events (text, "constraint");
  g_assert_cmpuint (ticks->len, ==, 61);
  g_assert_cmpuint (states->len, ==, 61);
  g_assert_cmpuint (east->len, ==, 61);

  for (guint i = 5; i < ticks->len; i++) {
    double t = i / 10.0;
    gboolean unknown = json_object_get_null_member (east->pdata[i], "p");
    g_assert_cmpfloat (number (ticks->pdata[i], "t"), ==, t);
    g_assert_cmpfloat (number (states->pdata[i], "t"), ==, t);
    g_assert_true (unknown || number (east->pdata[i], "p") == 1);
    if (i > 20 && i <= 40) {
      g_assert_true (unknown);
      g_assert_cmpfloat (number (states->pdata[i], "observed"), <=, 2);
      g_assert_cmpfloat (number (states->pdata[i], "available"), >=, 4);
      g_assert_cmpfloat (first_of (states->pdata[i], "cov"), >,
                         first_of (states->pdata[i - 1], "cov"));
    } else
      g_assert_false (unknown);
    g_assert_cmpfloat_with_epsilon (first_of (states->pdata[i], "position"), 3 * t, 0.3);
  }
}

static void
test_even_grid_over_a_hole (void)
{
  check_hole (EAST);
  check_hole ("timeout=5 " EAST);
}

static void
test_snapshots_ignore_the_future (void)
{
  const char *early = encode_rows (rows_with_a_hole (4500), "", "period=0.1 types=state");
  const char *all = encode_rows (rows_with_a_hole (6000), "", "period=0.1 types=state");
  g_assert_cmpuint (act_test_events (early, NULL)->len, >, 40);
  g_assert_true (g_str_has_prefix (all, early));
}

static void
test_objects_are_synchronised (void)
{
  const char *rows =
      "t,id,x,y\n-1.2,a,0,0\n-0.7,b,0,9\n-0.2,a,1,0\n0.3,b,1,9\n0.8,a,2,0\n1.3,b,2,9";
  g_assert_cmpstr (encode_rows (rows, "timeout=5 " EAST, "period=1 types=constraint format=rtec"),
                   ==,
                   "east|500|200|oa|1\n"
                   "east|1500|1200|oa|1\neast|1500|1200|ob|1\n"
                   "east|2500|2200|oa|1\neast|2500|2200|ob|1\n");
}

static void
test_hold (void)
{
  const char *rows = "t,id,x,y\n0,a,0,0\n1,a,1,0\n";
  g_assert_cmpstr (encode_rows (rows, EAST, "period=0.25 hold=0.6 types=constraint format=monpoly"),
                   ==,
                   "@0 east(\"a\",1);\n@250 east(\"a\",1);\n@500 east(\"a\",1);\n"
                   "@750 unknown(\"a\",\"east\");\n@1000 east(\"a\",1);\n");
}

static void
test_conclusions_grow_stale (void)
{
  const char *text =
      encode_rows (rows_with_a_hole (6099), "timeout=5 ! actlearn ! actclassify ! actpredict",
                   "period=0.1 types=recognition+prediction");
  GPtrArray *recognitions = act_test_events (text, "recognition");
  g_assert_cmpuint (recognitions->len, ==, 61);
  g_assert_cmpfloat (number (recognitions->pdata[10], "unknown"), ==, 1);
  g_assert_true (json_object_get_null_member (recognitions->pdata[30], "unknown"));
  GPtrArray *predictions = act_test_events (text, "prediction");
  g_assert_cmpuint (predictions->len, >, 0);
  for (guint i = 0; i < predictions->len; i++)
    g_assert_cmpfloat (fabs (number (predictions->pdata[i], "t") - 3.05), >, 1);
}

static void
test_gaps_are_bounded (void)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  g_autoptr (ActFrame) first = act_frame_new (space, 0, 0);
  g_autoptr (ActFrame) later = act_frame_new (space, 1, 1700000000 * ACT_SECOND);
  ActSnapshots *snapshots = act_snapshots_new (ACT_SECOND, ACT_SECOND);
  act_snapshots_expect (snapshots, first);
  act_snapshots_take (snapshots, first);
  act_snapshots_expect (snapshots, later);
  g_autoptr (ActFrame) resumed = act_snapshots_pop (snapshots, later->time);
  g_assert_cmpint (later->time - resumed->time, ==, ACT_MAX_GAP_PERIODS * ACT_SECOND);

  act_snapshots_take (snapshots, later);
  act_snapshots_expect (snapshots, first);
  g_autoptr (ActFrame) reset = act_snapshots_pop (snapshots, 0);
  g_assert_cmpint (reset->time, ==, 0);
  act_snapshots_free (snapshots);
}

/* Against F cov F' + Q written out, where q = 2^2 / (2 x 1) on the first axis and 0 elsewhere. */
static void
test_coasting (void)
{
  double position[3] = { 1, 2 }, velocity[3] = { 3, -1 };
  double cov[6][6] = {
    { 4, 1, 0, 1, 0.5 }, { 1, 5 }, { 0 }, { 1, 0, 0, 2, 0.25 }, { 0.5, 0, 0, 0.25, 3 }
  };
  act_coast (position, velocity, cov, 3);
  g_assert_cmpfloat (position[0], ==, 10);
  g_assert_cmpfloat (cov[0][0], ==, 4 + 2 * 3 * 1 + 9 * 2 + 2 * 27 / 3.0);
  g_assert_cmpfloat (cov[3][0], ==, 1 + 3 * 2 + 2 * 9 / 2.0);
  g_assert_cmpfloat (cov[3][3], ==, 2 + 2 * 3);
  g_assert_cmpfloat (cov[0][1], ==, 1 + 3 * 0.5 + 9 * 0.25);
  g_assert_cmpfloat (cov[1][1], ==, 5 + 9 * 3);
}

/* A reader that holds each value is never further than the tolerance from the full stream. */
static void
test_changes_keep_the_reader_close (void)
{
  const char *rules = "timeout=5 ! actreason rules=\"constraint past = P(x > 3)\"";
  const char *rows = rows_with_a_hole (6000);
  GPtrArray *all = act_test_events (encode_rows (rows, rules, "types=constraint"), NULL);
  GPtrArray *few = act_test_events (
      encode_rows (rows, rules, "types=constraint policy=changes tolerance=0.01"), NULL);
  g_assert_cmpuint (few->len, <, all->len / 5);
  for (guint i = 0, held = 0; i < all->len; i++) {
    if (held + 1 < few->len && number (few->pdata[held + 1], "t") <= number (all->pdata[i], "t"))
      held++;
    g_assert_cmpfloat_with_epsilon (number (few->pdata[held], "p"), number (all->pdata[i], "p"),
                                    0.0101);
  }
}

static guint
count_simulated (const char *type, const char *policy)
{
  ActTestRun *run =
      act_test_run ("actsimsrc scene=t-crossing num-tracks=12 ! actlearn ! actclassify "
                    "! actpredict ! actenc types=%s policy=%s name=enc ! fakesink",
                    type, policy);
  return act_test_stat (run, "enc", "events");
}

static void
test_changes_thin_only_values (void)
{
  guint few = count_simulated ("recognition", "changes");
  g_assert_cmpuint (few, >=, 12);
  g_assert_cmpuint (few, <, count_simulated ("recognition", "updates") / 2);
  g_assert_cmpuint (count_simulated ("track-start+track-end", "changes"), ==, 24);
}

static void
test_standing_is_no_change (void)
{
  g_autoptr (GString) rows = g_string_new ("t,id,x,y,x_sd,y_sd\n");
  for (int t = 0; t < 30; t++)
    g_string_append_printf (rows, "%d,a,%d,%de-2,0.1,0.1\n", t, 10 * MAX (t - 20, 0), t % 3);
  const char *text = encode_rows (rows->str, "! actlearn ! actclassify ! actpredict horizons=1",
                                  "types=state+prediction policy=changes");
  GPtrArray *states = act_test_events (text, "state");
  g_assert_cmpuint (states->len, ==, 10);
  g_assert_cmpfloat (number (states->pdata[1], "t"), ==, 21);
  GPtrArray *predictions = act_test_events (text, "prediction");
  guint standing = 0;
  for (guint i = 0; i < predictions->len; i++)
    standing += number (predictions->pdata[i], "t") <= 20;
  g_assert_cmpuint (standing, <, 10);
  g_assert_cmpuint (standing, <, predictions->len);
}

static void
test_ticks_fill_silence (void)
{
  const char *rows = "t,id,x,y\n0,a,0,0\n1,a,1,0\n2,a,2,0\n3,a,3,0\n4,a,4,0\n5,a,5,0\n";
  g_assert_cmpstr (encode_rows (rows, "", "types=tick tick-interval=2"), ==,
                   "{\"type\":\"tick\",\"t\":2}\n{\"type\":\"tick\",\"t\":4}\n");
  g_assert_null (strstr (encode_rows (rows, "", "types=tick+state"), "tick"));
}

/* They pass each other at 1 s, and are far apart long before 2 s. */
static void
test_a_parting_between_snapshots (void)
{
  g_autoptr (GString) rows = g_string_new ("t_ms,id,class,x,y,x_sd,y_sd\n");
  for (int ms = 0; ms <= 4000; ms += 100)
    g_string_append_printf (rows, "%d,a,post,10,0,0.1,0.1\n%d,b,car,%d,0,0.1,0.1\n", ms, ms,
                            ms / 100);
  const char *text = encode_rows (
      rows->str, "! actreason rules=\"constraint near(a: post, b: car) = P(distance(a,b) < 2)\"",
      "period=1 types=constraint");
  GPtrArray *near = act_test_events (text, "constraint");
  g_assert_cmpuint (near->len, ==, 2);
  g_assert_cmpfloat (number (near->pdata[0], "p"), ==, 1);
  g_assert_cmpfloat (number (near->pdata[1], "p"), ==, 0);
  g_assert_cmpfloat (number (near->pdata[1], "t"), ==, 2);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/period/even-grid-over-a-hole", test_even_grid_over_a_hole);
  g_test_add_func ("/period/snapshots-ignore-the-future", test_snapshots_ignore_the_future);
  g_test_add_func ("/period/objects-are-synchronised", test_objects_are_synchronised);
  g_test_add_func ("/period/hold", test_hold);
  g_test_add_func ("/period/conclusions-grow-stale", test_conclusions_grow_stale);
  g_test_add_func ("/period/gaps-are-bounded", test_gaps_are_bounded);
  g_test_add_func ("/period/parting", test_a_parting_between_snapshots);
  g_test_add_func ("/period/coasting", test_coasting);
  g_test_add_func ("/changes/keep-the-reader-close", test_changes_keep_the_reader_close);
  g_test_add_func ("/changes/thin-only-values", test_changes_thin_only_values);
  g_test_add_func ("/changes/standing-is-no-change", test_standing_is_no_change);
  g_test_add_func ("/ticks/fill-silence", test_ticks_fill_silence);
  return g_test_run ();
}
