/* The fast tables, against plain calculations. */
#include "core/learners/gp/activity.h"
#include "core/learners/gp/index.h"
#include "core/math/random.h"

static const ActDimensions plane = { .axes = 2, .heading = TRUE };

/* An arc of @turn radians, measured on many tracks. */
static ActLine *
arc (double x, double y, double radius, double turn, double width)
{
  ActLine *line = act_line_new (41, &plane, radius * turn / 40);
  for (guint i = 0; i < line->n; i++) {
    double *row = act_line_row (line, i), angle = turn * i / 40;
    row[ACT_WEIGHT] = row[ACT_COUNT] = 1000;
    row[ACT_POSITION] = x + radius * cos (angle);
    row[ACT_POSITION + 1] = y + radius * sin (angle);
    row[ACT_POSITION_VARIANCE] = width * width * (1 + angle);
    row[ACT_HEADING] = -sin (angle);
    row[ACT_HEADING + 1] = cos (angle);
    row[ACT_HEADING_VARIANCE] = row[ACT_SPEED_VARIANCE] = 0.01;
  }
  return line;
}

static ActProjection
search_plainly (const ActLine *line, const double *position)
{
  ActProjection best = { 0, INFINITY };
  for (guint i = 0; i <= 100 * (line->n - 1); i++) {
    double point[ACT_MAX_AXES];
    act_line_read (line, i / 100.0, ACT_POSITION, ACT_MAX_AXES, point);
    if (act_squared_distance (point, position) < best.distance2)
      best = (ActProjection){ i / 100.0, act_squared_distance (point, position) };
  }
  return best;
}

static void
test_the_table_is_its_process (void)
{
  g_autoptr (ActLine) line = arc (5e6, -3e6, 30, 2.5, 0.5);
  g_autoptr (ActActivity) activity = act_activity_new (line, &plane);
  for (guint i = 0; i <= 200; i++) {
    double progress = i / 200.0, mean[ACT_MAX_AXES], variance, table[ACT_MAX_AXES + 1];
    act_gp_predict (activity->forward, 1, &progress, mean, &variance);
    act_line_read (activity->table, progress * 40, ACT_POSITION, ACT_MAX_AXES + 1, table);
    g_assert_cmpfloat (act_squared_distance (mean, table), <, 0.01 * variance);
    g_assert_cmpfloat_with_epsilon (table[ACT_MAX_AXES] / variance, 1, 0.15);
    g_assert_cmpfloat_with_epsilon (hypot (mean[0] - 5e6, mean[1] + 3e6), 30, 0.1);
    g_assert_cmpfloat_with_epsilon (variance / (0.25 * (1 + 2.5 * progress)), 1, 0.25);
  }
}

/* On most of a circle, a projection from a poor first guess would settle at the wrong end. */
static void
test_the_inverse_process_leads_to_the_closest_point (void)
{
  g_autoptr (ActLine) line = arc (0, 0, 30, 5.5, 1);
  g_autoptr (ActLine) inner = arc (0, 0, 28, 5.5, 1);
  g_autoptr (ActActivity) activity = act_activity_new (line, &plane);
  ActProjection places[41];
  act_activity_locate (activity, inner, places);
  for (guint i = 1; i < 40; i++) {
    ActProjection plain = search_plainly (activity->table, act_line_row (inner, i) + ACT_POSITION);
    g_assert_cmpfloat_with_epsilon (places[i].at, plain.at, 0.1);
    g_assert_cmpfloat_with_epsilon (places[i].distance2, plain.distance2, 0.05);
  }
}

static void
test_similarity_falls_with_distance (void)
{
  g_autoptr (ActLine) line = arc (0, 0, 30, 1, 1);
  g_autoptr (ActActivity) activity = act_activity_new (line, &plane);
  for (guint gap = 0; gap <= 8; gap += 2) {
    g_autoptr (ActLine) beside = arc (0, 0, 30 + gap, 1, 1);
    g_autoptr (ActActivity) other = act_activity_new (beside, &plane);
    double plain = 0;
    for (guint i = 0; i <= 40; i++)
      plain += exp (-(gap * gap / (2 * (1 + i / 40.0))) / 2) / 41;
    g_assert_cmpfloat_with_epsilon (act_activity_similarity (activity, other, &plane), plain, 0.02);
  }
}

static void
test_combining_gives_the_moments_of_all (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (ActLine) line = act_line_new (3, &plane, 1);
  for (guint i = 0; i < 3; i++)
    act_line_row (line, i)[ACT_POSITION] = i;

  double total = 0, sum = 0, squares = 0;
  for (guint i = 0; i < 100; i++) {
    double weight = g_rand_double (random), y = 0.1 * act_random_normal (random),
           variance = 0.01 * g_rand_double (random);
    double row[ACT_MAX_COLUMNS] = { [ACT_WEIGHT] = weight,
                                    [ACT_POSITION] = 1.3,
                                    [ACT_POSITION + 1] = y,
                                    [ACT_POSITION_VARIANCE] = variance };
    act_line_combine (line, 1, row, 2);
    total += weight;
    sum += weight * y;
    squares += weight * (variance + y * y);
  }
  const double *row = act_line_row (line, 1);
  g_assert_cmpfloat (row[ACT_POSITION], ==, 1);
  g_assert_cmpfloat_with_epsilon (row[ACT_POSITION + 1], sum / total, 1e-12);
  g_assert_cmpfloat_with_epsilon (row[ACT_POSITION_VARIANCE],
                                  squares / total - pow (sum / total, 2), 1e-12);
}

static void
test_the_index_finds_every_line_in_reach (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (ActIndex) index = act_index_new ();
  for (guint i = 0; i < 30; i++) {
    double radius = exp (g_rand_double_range (random, 0, 7));
    g_autoptr (ActLine) line =
        arc (g_rand_double_range (random, -300, 300) - radius, 0, radius, 2, radius / 50);
    act_index_add (index, line);
  }

  for (guint trial = 0; trial < 200; trial++) {
    const double *row = act_line_row (act_index_get_line (index, trial % 30), 1 + trial % 39);
    double position[ACT_MAX_AXES] = { row[ACT_POSITION], row[ACT_POSITION + 1] };
    position[trial % 2] += act_random_normal (random) * sqrt (row[ACT_POSITION_VARIANCE]);
    ActHit hits[ACT_MAX_HITS];
    guint n = act_index_find (index, position, (const double[ACT_MAX_AXES]){ 0 }, hits);

    for (guint l = 0; l < 30; l++) {
      const ActLine *line = act_index_get_line (index, l);
      ActProjection plain = search_plainly (line, position);
      guint found = 0;
      for (guint h = 0; h < n; h++)
        found += hits[h].line == l && fabs (CLAMP (hits[h].projection.at, 0, 40) - plain.at) < 0.5;
      if (plain.distance2 < 16 * act_line_nearest (line, plain.at)[ACT_POSITION_VARIANCE])
        g_assert_cmpuint (found, ==, 1);
    }
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tables/the-table-is-its-process", test_the_table_is_its_process);
  g_test_add_func ("/tables/inverse-process", test_the_inverse_process_leads_to_the_closest_point);
  g_test_add_func ("/tables/similarity", test_similarity_falls_with_distance);
  g_test_add_func ("/tables/combining", test_combining_gives_the_moments_of_all);
  g_test_add_func ("/tables/index", test_the_index_finds_every_line_in_reach);
  return g_test_run ();
}
