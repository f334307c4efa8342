#include "core/forecast/consensus.h"

static ActMoment
moment_at (float x, float y, guint32 source)
{
  return (ActMoment){ .traits[ACT_TRAIT_POSITION] = { { x, y } }, .source = source };
}

static ActMoment
random_moment (guint64 *random, guint axes, guint32 source)
{
  ActMoment moment = { .source = source };

  for (guint a = 0; a < axes; a++)
    moment.traits[ACT_TRAIT_POSITION].of[a] = act_draw_signed (random);
  return moment;
}

static float
nearest_found (const ActArchive *archive, const ActMoment *moment)
{
  ActAnalogues found;

  act_archive_search (archive, moment, &found);
  return sqrtf (act_lanes_least (found.squares, ACT_ANALOGUES));
}

static void
test_search_agrees_with_brute_force (gconstpointer data)
{
  guint axes = GPOINTER_TO_UINT (data), n = 5003, agreed = 0;
  g_autoptr (ActArchive) archive = act_archive_new (axes);
  g_autofree ActMoment *moments = g_new (ActMoment, n);
  guint64 random = 1;

  for (guint i = 0; i < n; i++) {
    moments[i] = random_moment (&random, axes, 1 + i % 7);
    act_archive_add (archive, &moments[i]);
  }
  g_assert_cmpuint (act_archive_get_size (archive), ==, n);
  for (guint q = 0; q < 200; q++) {
    const ActVector *here = &moments[q].traits[ACT_TRAIT_POSITION];
    float least = INFINITY;

    for (guint i = 0; i < n; i++) {
      ActVector gap = act_vector_add (moments[i].traits[ACT_TRAIT_POSITION], -1, *here);
      if (moments[i].source != moments[q].source)
        least = MIN (least, act_vector_length (gap));
    }
    agreed += fabsf (nearest_found (archive, &moments[q]) / least - 1) < 1e-4;
  }
  g_assert_cmpuint (agreed, >=, 196);
}

static void
test_own_moments_are_no_analogues (void)
{
  g_autoptr (ActArchive) archive = act_archive_new (2);
  ActMoment own = moment_at (1, 1, 5), other = moment_at (4, 5, 6);
  ActAnalogues found;

  act_archive_add (archive, &own);
  act_archive_search (archive, &own, &found);
  g_assert_false (found.any);
  act_archive_add (archive, &other);
  g_assert_cmpfloat_with_epsilon (nearest_found (archive, &own), 5, 1e-3);

  own = moment_at (9, 9, 0);
  act_archive_add (archive, &own);
  g_assert_cmpfloat (nearest_found (archive, &own), ==, 0);
}

/* Moments in a line, and moments all alike, are the worst orders for a tree. */
static void
test_size_is_bounded_and_new_places_are_learned (void)
{
  g_autoptr (ActArchive) archive = act_archive_new (2);
  ActMoment same = moment_at (-9, -9, 1), query = moment_at (-9, -9, 2);
  guint64 random = 1;

  for (guint i = 0; i < 3 * ACT_MAX_MOMENTS; i++) {
    ActMoment scattered = random_moment (&random, 2, i), lined = moment_at ((float) i, 7, 0);

    act_archive_add (archive, i % 8 == 0 ? &same : i % 8 == 1 ? &lined : &scattered);
    g_assert_cmpuint (act_archive_get_size (archive), <=, ACT_MAX_MOMENTS);
  }
  g_assert_cmpfloat (nearest_found (archive, &query), ==, 0);

  ActMoment late = moment_at (-50, 30, 1);
  act_archive_add (archive, &late);
  late.source = 2;
  g_assert_cmpfloat (nearest_found (archive, &late), ==, 0);
}

/* Twelve analogues went east and four went north. */
static void
test_consensus_keeps_a_fork_apart (void)
{
  g_autoptr (ActArchive) archive = act_archive_new (2);
  ActMoment query = moment_at (0, 0, 99);
  ActAnalogues found;
  ActConsensus consensus;

  for (guint i = 0; i < ACT_ANALOGUES; i++) {
    ActMoment moment = moment_at (i % 2 ? 0.1F : -0.1F, 0, i);

    moment.traits[ACT_TRAIT_OUTCOME].of[i >= 12] = 10;
    act_archive_add (archive, &moment);
  }
  act_archive_search (archive, &query, &found);
  act_consensus_find (&consensus, &found, &query, 5);
  g_assert_cmpfloat (consensus.trust, >, 0.99);
  g_assert_cmpfloat (consensus.outcome.of[0], >, 8.5); /* the mean is 7.5 */
  g_assert_cmpfloat_with_epsilon (consensus.dissenters, 0.25, 1e-3);
  g_assert_cmpfloat_with_epsilon (consensus.rescaled.of[1] + consensus.dissent.of[1], 10, 1e-3);

  act_consensus_find (&consensus, &found, &query, 0.01F);
  g_assert_cmpfloat (consensus.trust, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/archive/search/2d", GUINT_TO_POINTER (2),
                        test_search_agrees_with_brute_force);
  g_test_add_data_func ("/archive/search/3d", GUINT_TO_POINTER (3),
                        test_search_agrees_with_brute_force);
  g_test_add_func ("/archive/own-moments", test_own_moments_are_no_analogues);
  g_test_add_func ("/archive/bounded", test_size_is_bounded_and_new_places_are_learned);
  g_test_add_func ("/archive/consensus", test_consensus_keeps_a_fork_apart);
  return g_test_run ();
}
