#include "tests/editing/roads.h"
#include <math.h>

#define FIXES 25
#define SPREAD 4.0
#define NEAR 8.0

static void
append_track (GString *csv, GRand *rand, guint id, Road road)
{
  double dx = road.x1 - road.x0, dy = road.y1 - road.y0;
  double side = (g_rand_double (rand) - g_rand_double (rand)) * SPREAD / hypot (dx, dy);
  for (guint i = 0; i <= FIXES; i++)
    g_string_append_printf (csv, "%u,%u,%.2f,%.2f\n", 2 * FIXES * id + i, id,
                            road.x0 + dx * i / FIXES - side * dy + g_rand_double (rand) - 0.5,
                            road.y0 + dy * i / FIXES + side * dx + g_rand_double (rand) - 0.5);
}

const char *
drive (const char *method, guint rounds, const Road *roads, guint n)
{
  /* A model does not learn the same tracks twice. */
  g_autoptr (ActModel) before = act_model_load (MODEL, NULL);
  g_autoptr (GRand) rand = g_rand_new_with_seed (before ? act_model_get_map (before)->tracks : 0);
  g_autoptr (GString) csv = g_string_new ("t,id,x,y\n");
  for (guint id = 0; id < rounds * n; id++)
    append_track (csv, rand, id, roads[id % n]);
  return act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s %s%s ! actclassify "
                       "! actenc types=track-end+model" ACT_TEST_OUT,
                       act_test_write ("roads.csv", csv->str), MODEL, method ? "method=" : "",
                       method ? method : "")
      ->text->str;
}

const ActMap *
load_map (void)
{
  static ActModel *model;
  g_autoptr (GError) error = NULL;
  g_clear_object (&model);
  model = act_model_load (MODEL, &error);
  g_assert_no_error (error);
  return act_model_get_map (model);
}

static gboolean
is_on (const ActMapLine *line, Road road)
{
  for (guint i = 1; i < line->n; i++) {
    const double *from = line->points[i - 1].position, *to = line->points[i].position;
    double x = (road.x0 + road.x1) / 2 - from[0], y = (road.y0 + road.y1) / 2 - from[1];
    double dx = to[0] - from[0], dy = to[1] - from[1];
    double share = CLAMP ((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1);
    if (hypot (x - share * dx, y - share * dy) < NEAR
        && dx * (road.x1 - road.x0) + dy * (road.y1 - road.y0)
               > 0.9 * hypot (dx, dy) * hypot (road.x1 - road.x0, road.y1 - road.y0))
      return TRUE;
  }
  return FALSE;
}

const ActMapRoute *
route_on (const ActMap *map, Road road)
{
  for (guint i = 0; i < map->n_routes; i++)
    if (is_on (&map->routes[i].line, road))
      return &map->routes[i];
  return NULL;
}

const ActMapActivity *
activity_on (const ActMap *map, Road road)
{
  for (guint i = 0; i < map->n_activities; i++)
    if (is_on (&map->activities[i].line, road))
      return &map->activities[i];
  return NULL;
}

const char *
word (guint id)
{
  g_autofree char *text = g_strdup_printf ("%u", id);
  return g_intern_string (text);
}

JsonObject *
last_ending (const char *events)
{
  const GPtrArray *endings = act_test_events (events, "track-end");
  return endings->pdata[endings->len - 1];
}

void
add_for_each_method (const char *path, GTestDataFunc test)
{
  for (const char *const *method = (const char *const[]){ "gp", "ahmm", NULL }; *method; method++) {
    g_autofree char *full = g_strconcat (path, "/", *method, NULL);
    g_test_add_data_func (full, *method, test);
  }
}
