#include "core/math/gaussian.h"

static void
test_combining_gives_the_moments_of_all_samples (void)
{
  const double origin = 1e9, samples[] = { 1, 2, 4, 8, 10 };
  ActMoments first = { 0 }, rest = { 0 };

  for (guint i = 0; i < G_N_ELEMENTS (samples); i++) {
    ActMoments *part = i < 2 ? &first : &rest;
    *part = act_moments_combine (*part, (ActMoments){ 1, origin + samples[i], 0.5 });
  }
  ActMoments all = act_moments_combine (first, rest);
  g_assert_cmpfloat (all.weight, ==, 5);
  g_assert_cmpfloat_with_epsilon (all.mean, origin + 5, 1e-6);
  g_assert_cmpfloat_with_epsilon (all.variance, 185.0 / 5 - 25 + 0.5, 1e-5);
}

/* The two Gaussians of Figure 3.1. */
static void
test_fusion_weighs_by_precision (void)
{
  ActMoments even = act_moments_fuse ((ActMoments){ 1, 0, 0.1 }, (ActMoments){ 1, 1, 0.3 });
  g_assert_cmpfloat_with_epsilon (even.mean, 0.25, 1e-12);
  g_assert_cmpfloat_with_epsilon (even.variance / even.weight, 1 / (1 / 0.1 + 1 / 0.3), 1e-12);

  ActMoments uneven = act_moments_fuse ((ActMoments){ 1, 0, 0.1 }, (ActMoments){ 3, 1, 0.3 });
  g_assert_cmpfloat_with_epsilon (uneven.mean, 0.5, 1e-12);
  g_assert_cmpfloat_with_epsilon (uneven.variance, 4 / (1 / 0.1 + 3 / 0.3), 1e-12);
}

static void
test_no_evidence_changes_nothing (void)
{
  const ActMoments none = { 0 }, some = { 2, 3, 4 };
  const ActMoments results[] = { act_moments_combine (none, some), act_moments_combine (some, none),
                                 act_moments_fuse (none, some), act_moments_fuse (some, none) };

  for (guint i = 0; i < G_N_ELEMENTS (results); i++)
    g_assert_true (results[i].weight == 2 && results[i].mean == 3 && results[i].variance == 4);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/gaussian/combining", test_combining_gives_the_moments_of_all_samples);
  g_test_add_func ("/gaussian/fusion", test_fusion_weighs_by_precision);
  g_test_add_func ("/gaussian/no-evidence", test_no_evidence_changes_nothing);
  return g_test_run ();
}
