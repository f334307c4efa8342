#include "core/model/smooth.h"
#include <math.h>

enum {
  N = 41
};

#define SPEED 2.0

typedef struct {
  double x, y, heading, step, width;
} Leg;

/* Tracks stand for 3 s after the first point of a leg, and for 5 s after its middle. */
static ActMapLine
line_along (Leg leg, guint n, ActMapPoint *points)
{
  for (guint i = 0; i < n; i++) {
    double s = i * leg.step;
    points[i] = (ActMapPoint){ { leg.x + s * cos (leg.heading), leg.y + s * sin (leg.heading) },
                               leg.width,
                               s / SPEED };
  }
  points[0].dwell = 3;
  points[0].stops = 0.25;
  points[(n - 1) / 2].dwell += 5;
  return (ActMapLine){ n, points, (n - 1) * leg.step };
}

static GArray *
join_legs (Leg first, Leg second, guint n)
{
  ActMapPoint points[2][N];
  const ActMapActivity activities[] = { { .line = line_along (second, n, points[0]) },
                                        { .line = line_along (first, n, points[1]) } };
  const ActMap map = { .axes = 2, .n_activities = 2, .activities = activities };
  return act_map_smooth_chain (&map, (guint[]){ 1, 0 }, 2);
}

static void
assert_keeps_time_and_dwell (const GArray *path)
{
  const ActMapPoint *p = &g_array_index (path, ActMapPoint, 0);
  double dwell = 0, stops = 0;

  for (guint i = 0; i < path->len; i++) {
    g_assert_true (isfinite (p[i].position[0] + p[i].position[1] + p[i].width));
    g_assert_cmpfloat (p[i].time, >=, i > 0 ? p[i - 1].time : 0);
    dwell += p[i].dwell;
    stops += p[i].stops;
  }
  g_assert_cmpfloat (dwell, ==, 16);
  g_assert_cmpfloat (stops, ==, 0.5);
}

static void
assert_swerves_gently (double along, double across, double unit, double origin)
{
  g_autoptr (GArray) path =
      join_legs ((Leg){ origin, 0, 0, unit, 1 },
                 (Leg){ origin + (40 + along) * unit, across * unit, 0, unit, 2 }, N);
  const ActMapPoint *p = &g_array_index (path, ActMapPoint, 0), *last = p + path->len - 1;

  assert_keeps_time_and_dwell (path);
  g_assert_true (p->position[0] == origin && p->width == 1 && last->width == 2);
  g_assert_cmpfloat (last->position[1], ==, across * unit);
  for (guint i = 1; i < path->len; i++) {
    double dx = p[i].position[0] - p[i - 1].position[0],
           dy = p[i].position[1] - p[i - 1].position[1];
    g_assert_cmpfloat (dy, >, -1e-6 * unit);
    g_assert_cmpfloat (dy / dx, <, tan (G_PI / 10));
    g_assert_cmpfloat_with_epsilon (dx / (p[i].time - p[i - 1].time), SPEED, 0.1);
  }
}

static void
test_ends_that_lie_apart_are_joined_gently (void)
{
  const double alongs[] = { -3.3, -0.4, 0, 0.3, 2 }, acrosses[] = { 0, 0.2, 1, 3 };

  for (guint i = 0; i < G_N_ELEMENTS (alongs); i++)
    for (guint j = 0; j < G_N_ELEMENTS (acrosses); j++) {
      assert_swerves_gently (alongs[i], acrosses[j], 1, 0);
      assert_swerves_gently (alongs[i], acrosses[j], 1e-4, 1e3);
    }
}

static void
test_a_corner_stays_a_corner (void)
{
  g_autoptr (GArray) path = join_legs ((Leg){ -40, 0, 0, 1, 1 }, (Leg){ 0, 0, G_PI / 2, 1, 1 }, N);

  g_assert_cmpuint (path->len, ==, 2 * N - 1);
  for (guint i = 0; i < path->len; i++) {
    const double *position = g_array_index (path, ActMapPoint, i).position;
    g_assert_cmpfloat (MIN (fabs (position[0]), fabs (position[1])), <, 0.1);
  }
}

static void
test_degenerate_lines_are_survived (void)
{
  const Leg legs[] = {
    { 0, 0, 0, 1, 1 }, { 1, 0, 0, 0, 0 }, { 1, 0, G_PI, 1, 1 }, { -9, 0, 0, 1, 0 }
  };

  for (guint i = 0; i < G_N_ELEMENTS (legs); i++)
    for (guint j = 0; j < G_N_ELEMENTS (legs); j++) {
      g_autoptr (GArray) path = join_legs (legs[i], legs[j], 2);
      g_assert_cmpuint (path->len, >=, 2);
      assert_keeps_time_and_dwell (path);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/smooth/apart", test_ends_that_lie_apart_are_joined_gently);
  g_test_add_func ("/smooth/corner", test_a_corner_stays_a_corner);
  g_test_add_func ("/smooth/degenerate", test_degenerate_lines_are_survived);
  return g_test_run ();
}
