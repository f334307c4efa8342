#include "core/model/chains.h"
#include "core/model/learner.h"
#include "elements/embed/private.h"
#include <math.h>

struct _GstActModel {
  GObject parent;
  ActModel *model;
  const ActMap *map;
};

G_DEFINE_FINAL_TYPE (GstActModel, gst_act_model, G_TYPE_OBJECT)

GstActModel *
gst_act_model_wrap (ActModel *model)
{
  GstActModel *self = g_object_new (GST_ACT_TYPE_MODEL, NULL);
  self->model = model;
  self->map = act_model_get_map (model);
  return self;
}

GstActModel *
gst_act_model_new_from_file (const char *path, GError **error)
{
  ActModel *model = act_model_load (path, error);
  return model ? gst_act_model_wrap (model) : NULL;
}

/* The ids of the @n activities at @indices, or of the first @n if that is %NULL. */
static GArray *
list_activities (const ActMap *map, const guint *indices, guint n)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < n; i++)
    g_array_append_vals (ids, &map->activities[indices ? indices[i] : i].id, 1);
  return ids;
}

GArray *
gst_act_model_get_activities (GstActModel *self)
{
  return list_activities (self->map, NULL, self->map->n_activities);
}

GArray *
gst_act_model_get_routes (GstActModel *self)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < self->map->n_routes; i++) {
    if (self->map->routes[i].id != ACT_NO_ID)
      g_array_append_vals (ids, &self->map->routes[i].id, 1);
  }
  return ids;
}

static const ActMapRoute *
find_route (const ActMap *map, guint id)
{
  static const ActMapRoute NONE;
  for (guint i = 0; id != ACT_NO_ID && i < map->n_routes; i++) {
    if (map->routes[i].id == id)
      return &map->routes[i];
  }
  return &NONE;
}

GArray *
gst_act_model_get_route_chain (GstActModel *self, guint route)
{
  const ActMapRoute *found = find_route (self->map, route);
  return list_activities (self->map, found->chain, found->n_chain);
}

double
gst_act_model_get_route_evidence (GstActModel *self, guint route)
{
  return find_route (self->map, route)->evidence;
}

GArray *
gst_act_model_get_points (GstActModel *self, guint activity)
{
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (double));
  int index = act_map_find_activity (self->map, activity);
  for (guint i = 0; index >= 0 && i < self->map->activities[index].line.n; i++)
    g_array_append_vals (numbers, self->map->activities[index].line.points[i].position,
                         self->map->axes);
  return numbers;
}

GArray *
gst_act_model_find_path (GstActModel *self, guint start, guint goal, double *p)
{
  int from = act_map_find_activity (self->map, start), to = act_map_find_activity (self->map, goal);
  g_autofree ActChain *chain = from < 0 || to < 0 ? NULL : act_map_find_path (self->map, from, to);
  if (p)
    *p = chain ? exp (chain->log_p) : 0;
  return list_activities (self->map, chain ? chain->indices : NULL, chain ? chain->n : 0);
}

double
gst_act_model_get_similarity (GstActModel *self, guint a, guint b)
{
  int first = act_map_find_activity (self->map, a), second = act_map_find_activity (self->map, b);
  return first < 0 || second < 0 ? 0 : act_model_similarity (self->model, first, second);
}

static void
finalize (GObject *object)
{
  g_clear_object (&GST_ACT_MODEL (object)->model);
  G_OBJECT_CLASS (gst_act_model_parent_class)->finalize (object);
}

static void
gst_act_model_class_init (GstActModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
gst_act_model_init (GstActModel *self)
{
}
