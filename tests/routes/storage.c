#include "core/base/error.h"
#include "tests/routes/traffic.h"

/* Returns: whether @text was sound, in which case it replaces the sketch */
static gboolean
load (Traffic *traffic, const char *text)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  g_autoptr (JsonNode) root = json_from_string (text, NULL);
  ActJsonReader json = { 0 };

  if (!root)
    return FALSE;
  ActSketch *sketch = act_sketch_read (&json, json_node_get_object (root), space);
  if (!sketch) {
    g_assert_error (json.error, ACT_ERROR, ACT_ERROR_MODEL);
    g_error_free (json.error);
    return FALSE;
  }
  act_sketch_free (traffic->sketch);
  traffic->sketch = sketch;
  return TRUE;
}

/* Lanes, names, classes, parts, strays and parked objects. */
static void
send_mixture (Traffic *traffic, guint times)
{
  for (guint k = 0; k < times; k++) {
    guint i = traffic->tracks;
    double late = i % 5 ? 0 : g_rand_double (traffic->random);
    traffic_send (
        traffic, (Trip){ &east, .north = 2.0 * (i / 3 % 2), .late = late, .class_name = "car" }, 1);
    traffic_send (traffic, (Trip){ &left, .name = "left" }, i % 3 == 0);
    traffic_send (traffic, (Trip){ &east, .late = 1, .wait = 20 }, i % 11 == 0);
    traffic_send_strays (traffic, i % 13 == 0);
  }
}

static void
test_reading_back_changes_nothing (void)
{
  g_autoptr (Traffic) steady = traffic_new (1);
  g_autoptr (Traffic) restarted = traffic_new (1);

  for (guint round = 0; round < 16; round++) {
    g_autofree char *expected = traffic_write (steady);
    g_autofree char *text = traffic_write (restarted);
    g_assert_true (g_str_equal (text, expected));
    g_assert_true (load (restarted, text));
    send_mixture (steady, 23);
    send_mixture (restarted, 23);
  }
}

/* Replaces the first number from a random place on. */
static char *
damage (const char *text, GRand *random)
{
  static const char *const values[] = { "0",          "1",    "2",      "-1",  "699",
                                        "2000000000", "1e99", "1e-300", "null" };
  const char *start = text + g_rand_int_range (random, 0, (gint32) strlen (text));

  start += strcspn (start, ":,");
  start += strcspn (start, "-0123456789");
  return g_strdup_printf ("%.*s%s%s", (int) (start - text), text,
                          values[g_rand_int_range (random, 0, G_N_ELEMENTS (values))],
                          start + strspn (start, "-0123456789.e"));
}

static void
test_damage_is_refused_or_harmless (void)
{
  g_autoptr (Traffic) traffic = traffic_new (2);
  guint refused = 0;

  send_mixture (traffic, 6);
  g_autofree char *text = traffic_write (traffic);
  for (guint i = 0; i < 1000; i++) {
    g_autofree char *damaged = damage (text, traffic->random);
    if (!load (traffic, damaged)) {
      refused++;
      continue;
    }
    send_mixture (traffic, 2);
    traffic_match (traffic, (Trip){ &east });
  }
  g_assert_cmpuint (refused, >, 100);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/storage/reading-back-changes-nothing", test_reading_back_changes_nothing);
  g_test_add_func ("/storage/damage-is-refused-or-harmless", test_damage_is_refused_or_harmless);
  return g_test_run ();
}
