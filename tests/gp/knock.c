/* A camera that is knocked gives one event, and not an alarm for each object. */
#include "tests/gp/rig.h"

static const Road east = { 2, { { 0, -2 }, { 120, -2 } } }, west = { 2, { { 120, 2 }, { 0, 2 } } };
static const Road north = { 2, { { 62, -60 }, { 62, 60 } } };
static const Road turn = { 3, { { 58, 60 }, { 58, 2 }, { 0, 2 } } };
static const Road beside = { 2, { { 0, -12 }, { 120, -12 } } };
static const Road across = { 2, { { 0, -40 }, { 120, 50 } } };

typedef struct {
  const char *name;
  guint n_roads, headway, knock_at;
  double knock[2];
  gboolean frozen;
  guint most_alarms;
} Case;

/* 5 m is a twenty-fourth of the view, as 80 pixels are of 1920. */
static const Case cases[] = {
  { "/knock/one-at-a-time", 4, 200, 0, { 4, 5 }, TRUE, 4 },
  { "/knock/one-at-a-time-while-learning", 4, 200, 0, { 4, 5 }, FALSE, 4 },
  { "/knock/along-one-road", 4, 200, 0, { 5, 0 }, TRUE, 6 },
  { "/knock/one-road", 1, 200, 0, { 0, 5 }, TRUE, 5 },
  { "/knock/one-road-while-learning", 1, 200, 0, { 0, 5 }, FALSE, 5 },
  { "/knock/between-crowds", 4, 8, 0, { 4, 5 }, TRUE, 3 },
  { "/knock/in-a-crowd", 4, 8, 200, { -4, 5 }, TRUE, 1 },
  { "/knock/in-a-crowd-while-learning", 4, 8, 200, { -4, 5 }, FALSE, 2 },
  { "/knock/far-in-a-crowd", 4, 8, 200, { 25, 30 }, TRUE, 3 },
};

static Rig *
train (Drive drives[4], guint n_roads, gboolean frozen)
{
  const Road *const roads[] = { &east, &north, &west, &turn };
  for (guint i = 0; i < G_N_ELEMENTS (roads); i++)
    drives[i] = (Drive){ roads[i] };
  Rig *rig = rig_new (NULL, NULL, 1);
  rig_flow (rig, (Flow){ drives, n_roads, 200, 50 });
  g_assert_cmpuint (rig->knocks, ==, 0);
  rig->all_alarms = 0;
  drives->frozen = frozen;
  return rig;
}

static void
test_a_knock_is_one_event (gconstpointer data)
{
  const Case *c = data;
  Drive drives[4];
  g_autoptr (Rig) rig = train (drives, c->n_roads, c->frozen);
  rig_flow (
      rig, (Flow){ drives, c->n_roads, 80, c->headway, c->knock_at, { c->knock[0], c->knock[1] } });
  g_assert_cmpuint (rig->knocks, ==, 1);
  g_assert_cmpuint (rig->all_alarms, <=, c->most_alarms);
}

static void
test_the_abnormal_is_still_seen_and_so_is_another_knock (void)
{
  Drive drives[4];
  g_autoptr (Rig) rig = train (drives, 4, TRUE);
  rig_flow (rig, (Flow){ drives, 4, 20, 50, 0, { 4, 5 } });
  rig_drive (rig, (Drive){ &across, .frozen = TRUE });
  g_assert_cmpuint (rig->alarms, ==, 1);
  rig_drive (rig, (Drive){ &beside, .frozen = TRUE });
  g_assert_cmpuint (rig->alarms, ==, 1);
  g_assert_cmpuint (rig->knocks, ==, 1);

  rig_flow (rig, (Flow){ drives, 4, 20, 50, 0, { 6, 6 } });
  g_assert_cmpuint (rig->knocks, ==, 2);
}

static void
test_a_new_lane_among_ordinary_traffic_is_no_knock (void)
{
  Drive drives[4];
  g_autoptr (Rig) rig = train (drives, 4, TRUE);
  drives[1] = drives[3] = (Drive){ &beside };
  rig_flow (rig, (Flow){ drives, 4, 40, 50 });
  g_assert_cmpuint (rig->knocks, ==, 0);
  g_assert_cmpuint (rig->all_alarms, >=, 20);
}

/* A shift of one lane explains the strays, and leaves the other tracks nearly on their lines. */
static void
test_runs_of_strays_in_the_next_lanes_are_no_knock (void)
{
  static const Road next_east = { 2, { { 0, -3.5 }, { 120, -3.5 } } };
  static const Road next_north = { 2, { { 63.5, -60 }, { 63.5, 60 } } };
  Drive drives[7];
  g_autoptr (Rig) rig = train (drives, 4, TRUE);
  drives[4] = drives[6] = (Drive){ &next_east };
  drives[5] = (Drive){ &next_north };
  rig_flow (rig, (Flow){ drives, G_N_ELEMENTS (drives), 70, 20 });
  g_assert_cmpuint (rig->knocks, ==, 0);
  g_assert_cmpuint (rig->all_alarms, >=, 28);
}

/* Their alarms wait for a heading that they never show. */
static void
test_glimpses_of_several_strays_all_alarm (void)
{
  static const Road stubs[] = { { 2, { { 10, 30 }, { 10, 30.1 } } },
                                { 2, { { 30, -40 }, { 30, -40.1 } } },
                                { 2, { { 100, 25 }, { 100.1, 25 } } } };
  Drive drives[4];
  g_autoptr (Rig) rig = train (drives, 4, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS (stubs); i++)
    drives[i] = (Drive){ &stubs[i], .dwell = 0.5, .frozen = TRUE };
  rig_flow (rig, (Flow){ drives, 3, 3, 0 });
  g_assert_cmpuint (rig->all_alarms, ==, 3);
  g_assert_true (rig->abnormal);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_a_knock_is_one_event);
  g_test_add_func ("/knock/afterwards", test_the_abnormal_is_still_seen_and_so_is_another_knock);
  g_test_add_func ("/knock/new-lane", test_a_new_lane_among_ordinary_traffic_is_no_knock);
  g_test_add_func ("/knock/brief-strays", test_glimpses_of_several_strays_all_alarm);
  g_test_add_func ("/knock/runs-of-strays", test_runs_of_strays_in_the_next_lanes_are_no_knock);
  return g_test_run ();
}
