#include "core/model/syllabus.h"
#include "core/base/compare.h"
#include <math.h>

/* A model remembers more of a rare route than its share. Those paths are thinned, but to no fewer
 * than give the route's width to a fifth: 1 / sqrt (2 n). Repeating the paths of the busy routes
 * instead would pass copies off as evidence. */
#define LEAST_PATHS 12

typedef struct {
  double evidence;
  guint remembered, wanted, seen;
} Quota;

typedef struct {
  const ActPath *path;
  const char *name;
  Quota *quota;
  double turn; /* 0 to 1 */
} Lesson;

/* Returns: the index of the first route with @id, or the number of routes */
static guint
find_route (const ActMap *map, guint id)
{
  guint index = 0;
  while (index < map->n_routes && (id == ACT_NO_ID || map->routes[index].id != id))
    index++;
  return index;
}

/* The input's own label counts for more than a recognition, while some route still bears it. */
static const char *
choose_name (const ActMap *map, const ActPath *path, const ActJourney *journey)
{
  for (guint i = 0; path->route && i < map->n_routes; i++)
    if (map->routes[i].name == path->route)
      return path->route;
  return journey->name ? journey->name : path->route;
}

/* The last of the @quotas is for the paths of no route, which are all wanted. */
static void
share_out (const ActMap *map, Quota *quotas)
{
  double per_path = 1;
  for (guint i = 0; i < map->n_routes; i++)
    quotas[find_route (map, map->routes[i].id)].evidence += map->routes[i].evidence;
  for (guint i = 0; i < map->n_routes; i++)
    if (quotas[i].remembered >= LEAST_PATHS)
      per_path = MAX (per_path, quotas[i].evidence / quotas[i].remembered);
  for (guint i = 0; i < map->n_routes; i++) {
    double share = MAX (ceil (quotas[i].evidence / per_path), LEAST_PATHS);
    quotas[i].wanted = (guint) MIN (share, quotas[i].remembered);
  }
  quotas[map->n_routes].wanted = quotas[map->n_routes].remembered;
}

static int
compare_turns (gconstpointer a, gconstpointer b)
{
  double x = ((const Lesson *) a)->turn, y = ((const Lesson *) b)->turn;
  return ACT_COMPARE (x, y);
}

static ActPath *
copy_as (const ActPath *path, const char *name)
{
  g_autofree guint *all = g_new (guint, path->n);
  for (guint i = 0; i < path->n; i++)
    all[i] = i;
  ActPath *copy = act_path_select (path, all, path->n);
  copy->route = name;
  return copy;
}

GPtrArray *
act_syllabus_new (ActModel *model)
{
  const ActMap *map = act_model_get_map (model);
  const GPtrArray *paths = act_model_get_paths (model);
  g_autofree Quota *quotas = g_new0 (Quota, map->n_routes + 1);
  g_autoptr (GArray) lessons = g_array_new (FALSE, FALSE, sizeof (Lesson));
  for (guint i = 0; i < paths->len; i++) {
    ActJourney journey = act_model_conclude (model, paths->pdata[i]);
    Lesson lesson = { paths->pdata[i], choose_name (map, paths->pdata[i], &journey),
                      &quotas[find_route (map, journey.route)] };
    lesson.quota->remembered++;
    g_array_append_val (lessons, lesson);
  }

  share_out (map, quotas);
  for (guint i = 0; i < lessons->len; i++) {
    Lesson *lesson = &g_array_index (lessons, Lesson, i);
    lesson->turn = (lesson->quota->seen++ + 0.5) / lesson->quota->wanted;
  }
  g_array_sort (lessons, compare_turns);

  GPtrArray *syllabus = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
  for (guint i = 0; i < lessons->len; i++) {
    const Lesson *lesson = &g_array_index (lessons, Lesson, i);
    if (lesson->turn < 1)
      g_ptr_array_add (syllabus, copy_as (lesson->path, lesson->name));
  }
  return syllabus;
}
