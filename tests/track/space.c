#include "core/track/space.h"
#include "core/base/error.h"
#include <math.h>

static double
haversine (double lat1, double lon1, double lat2, double lon2)
{
  double degree = G_PI / 180;
  double h =
      pow (sin ((lat2 - lat1) * degree / 2), 2)
      + cos (lat1 * degree) * cos (lat2 * degree) * pow (sin ((lon2 - lon1) * degree / 2), 2);
  return 2 * 6371008.8 * asin (sqrt (h));
}

static void
test_projection_keeps_distance_and_inverts (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < 1000; i++) {
    ActSpace space = { ACT_SPACE_GEOGRAPHIC, 2, g_rand_double_range (random, -90, 90),
                       g_rand_double_range (random, -180, 180) };
    double lat = g_rand_double_range (random, -89, 89),
           lon = g_rand_double_range (random, -180, 180);
    double position[2], back_lat, back_lon;

    act_space_project (&space, lat, lon, position);
    g_assert_cmpfloat_with_epsilon (hypot (position[0], position[1]),
                                    haversine (space.lat, space.lon, lat, lon), 1e-3);
    act_space_unproject (&space, position, &back_lat, &back_lon);
    g_assert_cmpfloat_with_epsilon (back_lat, lat, 1e-8);
    g_assert_cmpfloat_with_epsilon (back_lon, lon, 1e-8);
  }
}

static void
test_date_line_is_no_edge (void)
{
  ActSpace space = { ACT_SPACE_GEOGRAPHIC, 2, 0, 179.5 };
  double position[2];

  act_space_project (&space, 0, -179.5, position);
  g_assert_cmpfloat_with_epsilon (position[0], 111195, 1);
  g_assert_cmpfloat_with_epsilon (position[1], 0, 1e-6);
}

static void
test_other_kinds_are_refused (void)
{
  ActSpace plane = { .axes = 2 }, solid = { .axes = 3 }, earth = { ACT_SPACE_GEOGRAPHIC, 2 };
  g_autoptr (GError) error = NULL;

  g_assert_true (act_space_accepts (&earth, &(ActSpace){ ACT_SPACE_GEOGRAPHIC, 2, 10, 20 }, NULL));
  g_assert_false (act_space_accepts (&plane, &solid, NULL));
  g_assert_false (act_space_accepts (&plane, &earth, &error));
  g_assert_error (error, ACT_ERROR, ACT_ERROR_SPACE);
}

static void
test_reads_back (void)
{
  ActSpace space = { ACT_SPACE_GEOGRAPHIC, 3, 1.0 / 3, -179.9, 1, { g_intern_string ("\"rpm\"") } };
  g_autoptr (GString) text = g_string_new (NULL);
  ActJsonReader reader = { 0 };

  act_space_write (&space, &(ActJsonWriter){ text }, NULL);
  g_autoptr (JsonNode) root = json_from_string (text->str, NULL);
  g_autoptr (ActSpace) read = act_space_read (&reader, json_node_get_object (root));
  g_assert_no_error (reader.error);
  g_assert_true (act_space_equal (read, &space));

  json_object_set_string_member (json_node_get_object (root), "kind", "curved");
  g_assert_null (act_space_read (&reader, json_node_get_object (root)));
  g_clear_error (&reader.error);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/space/projection-keeps-distance-and-inverts",
                   test_projection_keeps_distance_and_inverts);
  g_test_add_func ("/space/date-line-is-no-edge", test_date_line_is_no_edge);
  g_test_add_func ("/space/other-kinds-are-refused", test_other_kinds_are_refused);
  g_test_add_func ("/space/reads-back", test_reads_back);
  return g_test_run ();
}
