#include "core/math/assignment.h"
#include "core/math/random.h"
#include "tests/vision/studio.h"

#define MAX_SIDE 6

static double
least_cost (const float *cost, guint rows, guint columns, guint taken)
{
  if (rows == 0)
    return 0;
  double least = least_cost (cost + columns, rows - 1, columns, taken);
  for (guint j = 0; j < columns; j++)
    if (!(taken & 1U << j))
      least =
          fmin (least, cost[j] + least_cost (cost + columns, rows - 1, columns, taken | 1U << j));
  return least;
}

static void
test_assignment_is_optimal (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint trial = 0; trial < 1000; trial++) {
    guint rows = trial % (MAX_SIDE + 1), columns = trial / 7 % (MAX_SIDE + 1), taken = 0;
    float cost[MAX_SIDE * MAX_SIDE] = { 0 };
    int choice[MAX_SIDE];
    double total = 0;
    for (guint i = 0; i < rows * columns; i++)
      cost[i] = (float) g_rand_int_range (random, -20, 8);
    act_assign (cost, rows, columns, choice);
    for (guint i = 0; i < rows; i++)
      if (choice[i] != ACT_UNASSIGNED) {
        g_assert_false (taken & 1U << choice[i]);
        taken |= 1U << choice[i];
        total += cost[i * columns + choice[i]];
      }
    g_assert_cmpfloat (total, ==, least_cost (cost, rows, columns, 0));
  }
}

/* Six objects cross in pairs, half their width a frame at most. One box in five is missed, all of
 * one object's for a second, and every tenth frame has a false one. */
static double
score_crossing (float scale, double fps)
{
  g_autoptr (ActAssociator) associator = act_associator_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (ActDetection));
  Score score = { 0 };

  for (guint frame = 0; frame < 8 * fps; frame++) {
    ActDetection seen[6];
    guint n = 0;
    float t = (float) (frame / fps);
    for (guint i = 0; i < G_N_ELEMENTS (seen); i++) {
      float x =
          (i % 2 ? 4 - t : t - 4) * (40 + 12 * (float) i) + (float) act_random_normal (random);
      ActBox box = { 1000 + x, 100 + 15 * (float) i + 3 * t * (float) (i % 3), 40, 80 };
      if (g_rand_double (random) > 0.2 && !(i == 2 && t > 3.5 && t < 4.5))
        seen[n++] = (ActDetection){ act_box_scale (box, scale, scale), .id = i };
    }
    g_array_append_vals (g_array_set_size (found, 0), seen, n);
    ActDetection stray = { act_box_scale ((ActBox){ (float) (frame * 97 % 2000), 900, 30, 30 },
                                          scale, scale) };
    g_array_append_vals (found, &stray, frame % 10 == 0);
    act_associator_step (associator, llround (t * 1e9), (ActDetection *) (gpointer) found->data,
                         found->len);
    g_assert_true (found->len == n || !g_array_index (found, ActDetection, n).has_id);
    score_add (&score, (ActBox){ 0, 0, 1e9F, 1e9F }, seen, n, g_array_set_size (found, n));
  }
  return score_get_idf1 (&score);
}

static void
test_ids_last_through_crossings_and_misses (void)
{
  g_assert_cmpfloat (score_crossing (1, 5), >, 0.95);
  g_assert_cmpfloat (score_crossing (1, 30), >, 0.99);
  g_assert_cmpfloat (score_crossing (1.0F / 2048, 30), ==, score_crossing (1, 30));
}

static void
test_half_a_width_each_frame (void)
{
  g_autoptr (ActAssociator) associator = act_associator_new ();

  for (guint frame = 0; frame < 50; frame++) {
    ActDetection box = { { 2000 - 20 * (float) frame, 0, 40, 40 } };
    act_associator_step (associator, frame * 33333333L, &box, frame != 20);
    g_assert_cmpuint (box.id, ==, frame > 0 && frame != 20);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/matching/assignment-is-optimal", test_assignment_is_optimal);
  g_test_add_func ("/matching/ids-last-through-crossings-and-misses",
                   test_ids_last_through_crossings_and_misses);
  g_test_add_func ("/matching/half-a-width-each-frame", test_half_a_width_each_frame);
  return g_test_run ();
}
