#include "tests/logic/rig.h"
#include "tests/support/support.h"

static const char example[] =
    "certainty 0.8  # for thresholds that are left out\n"
    "region dock = polygon((0,0), (8,0),\n (8,5), (0,5))\r\n"
    "region 'west gate' = circle((-4,5), 3m)\n"
    "constraint low = P(altitude <= 0.1km); constraint slow = P(1kn < speed < 36km/h)\n"
    "constraint coming = P(not position@+2s in 'west gate')\n"
    "constraint turning = P(next activity is 'turn left')\n"
    "constraint close(a: person, b: 'fork lift') = P(distance(a,b)@+1500ms < 2m)\n"
    "constraint ahead(a, b) = P(2 * (a.x - b.x)@+2s + 0.5 a.vy > -3)\n"
    "alert waits(o: person) = P(o.position in dock) for 1min\n"
    "alert risk(x, y) = close(y,x) >= 0.8 release 0.6 and not slow(x) or P(y.abnormal)\n"
    "require stops = rise(low) implies always[1s:2s] once[:] P(exit is 3) < 0.1 on lost pass\n";

/* Returns: (transfer full) (nullable): what is wrong with @text for a stream in @space */
static char *
complain (const char *text, ActSpace space)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ActRules) rules = act_rules_parse (&(ActRulesSource){ text, -1, "rules" }, &error);

  return rules && act_rules_bind (rules, &space, &error) ? NULL : g_strdup (error->message);
}

static void
test_the_whole_language_is_read (void)
{
  g_autoptr (ActRules) rules = rules_of (example);
  const ActClaim *slow = rules->claims->pdata[1];
  const ActRule *waits = rules->rules->pdata[6], *risk = rules->rules->pdata[7];

  g_assert_true (act_rules_bind (rules, &(ActSpace){ .axes = 3 }, NULL));
  g_assert_cmpfloat_with_epsilon (slow->range.low, 0.514444, 1e-6);
  g_assert_cmpfloat_with_epsilon (slow->range.high, 10, 1e-9);
  g_assert_cmpfloat (g_array_index (waits->atoms, ActAtom, 0).range.low, ==, 0.8);
  g_assert_cmpstr (risk->classes[0], ==, "fork lift");
  g_assert_cmpuint (rules->n_outlooks, ==, 3);
  g_assert_cmpint (last_rule (rules)->on_lost, ==, ACT_TRUE);
}

static void
test_operators_bind_in_order (void)
{
  g_autoptr (ActRules) bare =
      rules_over_atoms ("p or q and not r for 1s since once s implies p implies q");
  g_autoptr (ActRules) bracketed =
      rules_over_atoms ("(p or (q and (((not r) for 1s) since (once s)))) implies (p implies q)");
  const ActFormula *a = &last_rule (bare)->formula, *b = &last_rule (bracketed)->formula;

  g_assert_cmpuint (a->root, ==, b->root);
  for (guint i = 0; i < 2 * a->nodes->len; i += 2) {
    g_assert_cmpuint (act_formula_node (a, i)->f, ==, act_formula_node (b, i)->f);
    g_assert_cmpuint (act_formula_node (a, i)->g, ==, act_formula_node (b, i)->g);
  }
}

static void
test_a_mistake_gets_its_place_and_a_suggestion (void)
{
  static const char *const cases[][3] = {
    { "constraint high = P(x > 1)\nalert up = hihg for 5s", "line 2, column 12", "mean 'high'" },
    { "alert a = evntually[0,1s] true", "column 11", "mean 'eventually'" },
    { "alret a = true", "column 1:", "mean 'alert'" },
    { "alert a = true && false", "column 16", "mean 'and'" },
    { "alert a = true for 5", "column 20", "needs a unit" },
    { "alert a = true for 5 mins", "column 20", "needs a unit" },
    { "alert a = eventually true", "column 22", "finite bound" },
    { "alert a = true until[0,inf] true", "column 21", "finite bound" },
    { "alert a = once[2s,1s] true", "column 15", "swap" },
    { "alert a = true since true since true", "column 27", "brackets" },
    { "alert a = P(x > 1) >= 90", "column 23", "0.9" },
    { "alert a = P(x > 1) >= 0.5 release 0.7", "column 35", "swap" },
    { "alert a = P(eventually[0,1s] x > 1)", "column 13", "outside" },
    { "alert a = P(sped > 1)", "column 13", "mean 'speed'" },
    { "alert a = P(altitude > 1)", "column 13", "it has x, y, vx, vy" },
    { "alert a = P(speed > 3m)", "column 21", "m/s" },
    { "alert a = P(speed > 3knots)", "column 22", "kn or mph" },
    { "alert a = speed > 3", "column 11", "inside P(...)" },
    { "alert a = P(2 < x < 1)", "column 13", "LOW < term < HIGH" },
    { "alert a = P(activty is 3)", "column 13", "mean 'activity'" },
    { "alert a(p, q) = P(speed > 1)", "column 19", "p.speed" },
    { "alert a = P(distance(p,q) < 1)", "column 22", "name the objects" },
    { "region pad = circle((0,0), 1); alert a = P(position in pda)", "column 56", "mean 'pad'" },
    { "alert a = P(position in polygon((0,0),(1,1),(1,0),(0,2)))", "column 25", "crosses itself" },
    { "alert a = P(position in circle(31N 32E, 1km))", "column 25", "no latitudes" },
    { "alert a = true; alert a = false", "column 23", "rename" },
    { "alert 'é' = P(route is 'a", "column 24", "not closed" },
    { "alert a = (true", "column 16", "add ')'" },
    { "alert \xff", "column 7", "UTF-8" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *message = complain (cases[i][0], (ActSpace){ .axes = 2 });
    act_assert_contains (message, cases[i][1]);
    act_assert_contains (message, cases[i][2]);
  }
}

static void
test_units_and_points_must_suit_the_stream (void)
{
  ActSpace image = { ACT_SPACE_IMAGE, 2 }, earth = { ACT_SPACE_GEOGRAPHIC, 2 };
  g_autofree char *metres = complain ("alert a = P(speed > 3m/s)", image);
  g_autofree char *untagged = complain ("alert a = P(position in circle((31, 32), 1km))", earth);
  g_autofree char *angle = complain ("alert a = P(lat > 31)", earth);

  act_assert_contains (angle, "use a region");
  act_assert_contains (metres, "actproject");
  act_assert_contains (untagged, "31.4N");
  g_assert_null (complain ("alert a = P(speed > 3px/s) for 1s", image));
}

static void
test_limits_are_refused (void)
{
  static const struct {
    const char *piece;
    guint n;
    const char *complaint;
  } cases[] = { { "(", 50000, "nest" },
                { "not ", 50000, "nest" },
                { "true implies ", 900, "nest" },
                { "true and ", 9000, "split it" },
                { " ", 300000, "bytes long" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GString) text = g_string_new ("alert a = ");
    for (guint k = 0; k < cases[i].n; k++)
      g_string_append (text, cases[i].piece);
    g_autofree char *message = complain (text->str, (ActSpace){ .axes = 2 });
    act_assert_contains (message, cases[i].complaint);
  }
}

static void
test_an_endless_file_is_refused (void)
{
  gsize length;
  g_autoptr (GError) error = NULL;
  g_autofree char *text = act_rules_read_file ("/dev/zero", &length, &error);

  g_assert_null (act_rules_parse (&(ActRulesSource){ text, (gssize) length, "zero" }, &error));
  act_assert_contains (error->message, "bytes long");
}

static void
test_damaged_rules_are_read_or_refused (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (5);

  for (guint i = 0; i < 5000; i++) {
    g_autoptr (GString) text = g_string_new (example);
    int at = g_rand_int_range (random, 0, sizeof example - 9);
    g_string_erase (text, at, g_rand_int_range (random, 0, 8));
    g_string_insert_len (text, at, example + g_rand_int_range (random, 0, sizeof example - 9),
                         g_rand_int_range (random, 0, 8));
    g_autofree char *message = complain (text->str, (ActSpace){ .axes = 3 });
    g_assert_true (!message || g_str_has_prefix (message, "rules, line "));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/language/whole", test_the_whole_language_is_read);
  g_test_add_func ("/language/binding", test_operators_bind_in_order);
  g_test_add_func ("/language/mistakes", test_a_mistake_gets_its_place_and_a_suggestion);
  g_test_add_func ("/language/units", test_units_and_points_must_suit_the_stream);
  g_test_add_func ("/language/limits", test_limits_are_refused);
  g_test_add_func ("/language/endless-file", test_an_endless_file_is_refused);
  g_test_add_func ("/language/damage", test_damaged_rules_are_read_or_refused);
  return g_test_run ();
}
