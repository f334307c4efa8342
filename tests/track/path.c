#include "core/track/path.h"
#include "core/base/error.h"
#include "core/math/random.h"

/* East for 10 s, standing for @stop seconds, then north for 10 s; at 10 Hz and 10 units a second.
 */
static ActPath *
corner_with_stop (double stop, double noise, double unit, double origin)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  ActPath *path = act_path_new (201 + (guint) (10 * stop), 2, 1);

  path->noise = noise * unit;
  path->period = 0.1;
  for (guint i = 0; i < path->n; i++) {
    double t = i / 10.0;
    double x = 10 * MIN (t, 10) + noise * act_random_normal (random);
    double y = 10 * MAX (t - 10 - stop, 0) + noise * act_random_normal (random);
    path->samples[i] = (ActSample){ 5 + t, { origin + unit * x, origin + unit * y } };
    path->fields[i] = i % 3 ? (float) t : NAN;
  }
  return path;
}

static double
worst_error (const ActPath *truth, const ActPath *compact)
{
  double worst = 0, position[ACT_MAX_AXES];

  for (guint i = 0; i < truth->n; i++) {
    act_path_position_at (compact, truth->samples[i].t - truth->samples[0].t, position);
    worst = MAX (worst, act_squared_distance (position, truth->samples[i].position));
  }
  return sqrt (worst);
}

static void
test_interpolates_and_holds (void)
{
  g_autoptr (ActPath) path = corner_with_stop (0, 0, 1, 0);
  static const double cases[][3] = {
    { 0, 0, 0 }, { 7.55, 25.5, 0 }, { 16.01, 100, 10.1 }, { 99, 100, 100 }
  };
  double position[ACT_MAX_AXES];

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    act_path_position_at (path, cases[i][0], position);
    g_assert_cmpfloat_with_epsilon (position[0], cases[i][1], 1e-9);
    g_assert_cmpfloat_with_epsilon (position[1], cases[i][2], 1e-9);
  }
  g_assert_cmpfloat_with_epsilon (act_path_extent (path), 100 * G_SQRT2, 1e-9);
}

static void
test_four_samples_hold_a_corner_and_a_stop (void)
{
  g_autoptr (ActPath) path = corner_with_stop (20, 0, 1, 0);
  g_autoptr (ActPath) compact = act_path_compact (path, 4);

  g_assert_cmpuint (compact->n, ==, 4);
  g_assert_cmpfloat (compact->samples[0].t, ==, 0);
  g_assert_cmpfloat (worst_error (path, compact), <, 1);
}

static void
test_jitter_gets_few_samples (void)
{
  g_autoptr (ActPath) truth = corner_with_stop (30, 0, 1, 0);
  g_autoptr (ActPath) path = corner_with_stop (30, 0.5, 1, 0);
  g_autoptr (ActPath) compact = act_path_compact (path, 48);
  guint standing = 0;

  for (guint i = 0; i < compact->n; i++)
    standing += compact->samples[i].t > 11 && compact->samples[i].t < 39;
  g_assert_cmpuint (standing, <=, 8);
  g_assert_cmpfloat (worst_error (truth, compact), <, 2.5);
}

static void
test_long_mooring_does_not_blur_the_voyage (void)
{
  g_autoptr (ActPath) path = corner_with_stop (0, 0, 1, 0);

  path->samples[0].t = -1e7;
  g_autoptr (ActPath) compact = act_path_compact (path, 16);
  g_assert_cmpfloat (worst_error (path, compact), <, 0.5);
}

static void
test_units_do_not_matter (void)
{
  g_autoptr (ActPath) metres = corner_with_stop (5, 0.3, 1, 0);
  g_autoptr (ActPath) others = corner_with_stop (5, 0.3, 1e-3, 70);
  g_autoptr (ActPath) a = act_path_compact (metres, 24);
  g_autoptr (ActPath) b = act_path_compact (others, 24);

  g_assert_cmpuint (a->n, ==, b->n);
  for (guint i = 0; i < a->n; i++)
    g_assert_cmpfloat_with_epsilon (a->samples[i].position[0],
                                    (b->samples[i].position[0] - 70) * 1e3, 1e-6);
}

static JsonNode *
to_json (const ActPath *compact)
{
  g_autoptr (GString) text = g_string_new (NULL);

  act_path_write (compact, &(ActJsonWriter){ text }, NULL);
  return json_from_string (text->str, NULL);
}

static const ActSpace space = { .axes = 2, .n_fields = 1 };

static void
assert_reads_back (const ActPath *path)
{
  g_autoptr (ActPath) compact = act_path_compact (path, 32);
  g_autoptr (JsonNode) root = to_json (compact);
  ActJsonReader reader = { 0 };
  g_autoptr (ActPath) read = act_path_read (&reader, json_node_get_object (root), &space);

  g_assert_no_error (reader.error);
  g_assert_cmpmem (read->samples, read->n * sizeof (ActSample), compact->samples,
                   compact->n * sizeof (ActSample));
  g_assert_cmpmem (read->fields, read->n * sizeof (float), compact->fields,
                   compact->n * sizeof (float));
  g_assert_true (read->noise == path->noise && read->period == path->period);
  g_assert_true (read->class_name == path->class_name && read->cut_end == path->cut_end);
  g_autoptr (JsonNode) again = to_json (read);
  g_assert_true (json_node_equal (root, again));
}

static void
test_reads_back_bit_for_bit (void)
{
  static const double cases[][2] = { { 1, 0 },   { 1e-7, 53.4 }, { 1e-9, -1e9 },
                                     { 1e9, 1 }, { 0, 0 },       { 0, 3 } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (ActPath) path = corner_with_stop (3, 0.3, cases[i][0], cases[i][1]);
    path->class_name = g_intern_string ("caf\xc3\xa9 \"van\"");
    path->cut_end = TRUE;
    assert_reads_back (path);
    path->n = 1;
    assert_reads_back (path);
  }
}

static void
test_damage_is_refused (void)
{
  static const char *const damage[][2] = {
    { "steps", "[1,2]" }, { "steps", "[0,1,1]" },    { "grid", "0" },        { "origin", "[1]" },
    { "fields", "[1]" },  { "fields", "[1,\"x\"]" }, { "fields", "[1,[]]" }, { "noise", "-1" },
  };
  g_autoptr (ActPath) path = corner_with_stop (0, 0, 1, 0);
  g_autoptr (ActPath) compact = act_path_compact (path, 2);

  for (guint i = 0; i < G_N_ELEMENTS (damage); i++) {
    g_autoptr (JsonNode) root = to_json (compact);
    ActJsonReader reader = { 0 };
    json_object_set_member (json_node_get_object (root), damage[i][0],
                            json_from_string (damage[i][1], NULL));
    g_assert_null (act_path_read (&reader, json_node_get_object (root), &space));
    g_assert_error (reader.error, ACT_ERROR, ACT_ERROR_MODEL);
    g_clear_error (&reader.error);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/path/interpolates-and-holds", test_interpolates_and_holds);
  g_test_add_func ("/path/four-samples-hold-a-corner-and-a-stop",
                   test_four_samples_hold_a_corner_and_a_stop);
  g_test_add_func ("/path/jitter-gets-few-samples", test_jitter_gets_few_samples);
  g_test_add_func ("/path/long-mooring-does-not-blur-the-voyage",
                   test_long_mooring_does_not_blur_the_voyage);
  g_test_add_func ("/path/units-do-not-matter", test_units_do_not_matter);
  g_test_add_func ("/path/reads-back-bit-for-bit", test_reads_back_bit_for_bit);
  g_test_add_func ("/path/damage-is-refused", test_damage_is_refused);
  return g_test_run ();
}
