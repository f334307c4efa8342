/* A learner module to start from. The first track of each kind stands for its route, which is also
 * its one activity, and an object is on whichever passes nearest.
 *
 *   cc -shared -fPIC -o libact-nearest.so nearest.c $(pkg-config --cflags --libs gst-activity-core)
 *   ACT_LEARNER_PATH=. gst-launch-1.0 actsimsrc ! actlearn method=nearest ! fakesink */
#include <core/model/learner.h>
#include <core/model/module.h>
#include <math.h>

#define MAX_ROUTES 32
#define N_POINTS 16

/* Paths are of one route if they stay within this share of its extent. */
#define TOLERANCE 0.15

/* The model: an immutable snapshot. Ids are indices plus one. */

G_DECLARE_FINAL_TYPE (NearestModel, nearest_model, NEAREST, MODEL, ActModel)

struct _NearestModel {
  ActModel parent;
  GPtrArray *paths;
  ActMap map;
  ActMapRoute routes[MAX_ROUTES];
  ActMapActivity activities[MAX_ROUTES];
  ActMapPoint points[MAX_ROUTES][N_POINTS];
  guint chains[MAX_ROUTES];
};

G_DEFINE_FINAL_TYPE (NearestModel, nearest_model, ACT_TYPE_MODEL)

static ActMapPoint
point_of (const ActPath *path, guint index)
{
  double start = path->samples[0].t, duration = path->samples[path->n - 1].t - start;
  ActMapPoint point = { .time = duration * index / (N_POINTS - 1),
                        .width = TOLERANCE * act_path_extent (path) / 3 };
  act_path_position_at (path, start + point.time, point.position);
  return point;
}

/* Returns: the index of the first of @paths that goes the way of @path, or their number */
static guint
find_route (const GPtrArray *paths, const ActPath *path)
{
  for (guint r = 0; r < paths->len; r++) {
    ActMapPoint first = point_of (paths->pdata[r], 0),
                last = point_of (paths->pdata[r], N_POINTS - 1);
    if (MAX (act_squared_distance (first.position, path->samples[0].position),
             act_squared_distance (last.position, path->samples[path->n - 1].position))
        <= pow (3 * first.width, 2))
      return r;
  }
  return paths->len;
}

static const ActMap *
get_map (ActModel *model)
{
  return &NEAREST_MODEL (model)->map;
}

static GPtrArray *
get_paths (ActModel *model)
{
  return NEAREST_MODEL (model)->paths;
}

/* The sum of squared distances so far, for each route. */
struct _ActFollower {
  double misfit[MAX_ROUTES];
};

static ActFollower *
follow (ActModel *model)
{
  return g_new0 (ActFollower, 1);
}

static void
observe (ActModel *model, ActFollower *follower, const ActSighting *sighting,
         ActRecognition *recognition, ActSurprise *surprise)
{
  const NearestModel *self = NEAREST_MODEL (model);
  ActRanking best = { 0 };
  *surprise = (ActSurprise){ 0 };
  for (guint r = 0; r < self->map.n_routes; r++) {
    const ActMapPoint *points = self->points[r];
    guint at = 0;
    for (guint i = 1; i < N_POINTS; i++)
      if (act_squared_distance (points[i].position, sighting->sample->position)
          < act_squared_distance (points[at].position, sighting->sample->position))
        at = i;
    double square = act_squared_distance (points[at].position, sighting->sample->position);
    follower->misfit[r] += square;
    if (best.n == 0 || follower->misfit[r] < follower->misfit[best.items[0].id - 1]) {
      best = (ActRanking){ 1, { { r + 1, 1, (float) at / (N_POINTS - 1) } } };
      surprise->of[0] = sqrt (square) / points[at].width;
    }
  }
  if (recognition)
    *recognition = (ActRecognition){ best, best, .unknown = best.n == 0, .pace = 1 };
}

static ActJourney
conclude (ActModel *model, const ActPath *path)
{
  const NearestModel *self = NEAREST_MODEL (model);
  guint r = find_route (self->paths, path);
  return r < self->paths->len ? (ActJourney){ r + 1, .name = self->routes[r].name }
                              : (ActJourney){ 0 };
}

/* It has no hindsight and no foresight, so actpredict goes by motion and by its own experience. */

static void
smooth (ActModel *model, const ActFollower *follower, const ActSighting *later, guint n,
        ActRecognition *recognition)
{
}

static guint
foresee (ActModel *model, const ActRecognition *recognition, const double *position, double horizon,
         ActGuess guesses[ACT_MAX_GUESSES])
{
  return 0;
}

static void
look_ahead (ActModel *model, const ActRecognition *recognition, ActRanking *next, ActRanking *exits)
{
  next->n = exits->n = 0;
}

static double
similarity (ActModel *model, guint a, guint b)
{
  return a == b;
}

static void
nearest_model_finalize (GObject *object)
{
  g_ptr_array_unref (NEAREST_MODEL (object)->paths);
  G_OBJECT_CLASS (nearest_model_parent_class)->finalize (object);
}

static void
nearest_model_class_init (NearestModelClass *klass)
{
  ActModelClass *model = ACT_MODEL_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = nearest_model_finalize;
  model->get_map = get_map;
  model->get_paths = get_paths;
  model->follow = follow;
  model->observe = observe;
  model->conclude = conclude;
  model->smooth = smooth;
  model->foresee = foresee;
  model->look_ahead = look_ahead;
  model->similarity = similarity;
}

static void
nearest_model_init (NearestModel *self)
{
  self->paths = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
  self->map = (ActMap){ .axes = 2, .activities = self->activities, .routes = self->routes };
}

static void
add_route (NearestModel *self, ActPath *path, double count)
{
  guint r = self->chains[self->paths->len] = self->paths->len;
  ActMapLine line = { N_POINTS, self->points[r], act_path_extent (path) };
  for (guint i = 0; i < N_POINTS; i++)
    self->points[r][i] = point_of (path, i);
  self->activities[r] = (ActMapActivity){ r + 1, NULL, count, count, count, line };
  self->routes[r] =
      (ActMapRoute){ r + 1, path->route, count, .n_chain = 1, &self->chains[r], line };
  g_ptr_array_add (self->paths, act_path_ref (path));
  self->map.n_routes = self->map.n_activities = r + 1;
  self->map.tracks += (guint64) count;
  self->map.axes = path->axes;
  self->map.period = path->period;
  self->map.noise = path->noise;
}

/* The learner: its methods are called one at a time. */

G_DECLARE_FINAL_TYPE (NearestLearner, nearest_learner, NEAREST, LEARNER, ActLearner)

struct _NearestLearner {
  ActLearner parent;
  const ActSpace *space;
  GPtrArray *paths;
  double counts[MAX_ROUTES];
};

G_DEFINE_FINAL_TYPE (NearestLearner, nearest_learner, ACT_TYPE_LEARNER)

G_MODULE_EXPORT const ActModule act_module = { ACT_MODULE_VERSION, nearest_learner_get_type };

static gboolean
begin (ActLearner *learner, ActSpace *space, GError **error)
{
  NEAREST_LEARNER (learner)->space = space;
  return TRUE;
}

static gboolean
learn (ActLearner *learner, const ActPath *path, GArray *events)
{
  NearestLearner *self = NEAREST_LEARNER (learner);
  guint r = find_route (self->paths, path), id = r + 1;
  if (r == MAX_ROUTES || act_path_extent (path) == 0)
    return FALSE;
  if (r == self->paths->len) {
    g_ptr_array_add (self->paths, act_path_compact (path, 2 * N_POINTS));
    act_events_add_change (events, ACT_CHANGE_CREATED, ACT_PART_ROUTE, NULL, 0, &id, 1);
    act_events_add_change (events, ACT_CHANGE_CREATED, ACT_PART_ACTIVITY, NULL, 0, &id, 1);
  }
  self->counts[r]++;
  return TRUE;
}

static ActModel *
snapshot (ActLearner *learner)
{
  const NearestLearner *self = NEAREST_LEARNER (learner);
  NearestModel *model = g_object_new (nearest_model_get_type (), NULL);
  for (guint r = 0; r < self->paths->len; r++)
    add_route (model, self->paths->pdata[r], self->counts[r]);
  return ACT_MODEL (model);
}

static void
write_routes (ActLearner *learner, ActJsonWriter *json)
{
  const NearestLearner *self = NEAREST_LEARNER (learner);
  act_json_put_numbers (json, "counts", self->counts, self->paths->len);
  act_json_begin_array (json, "paths", ACT_JSON_SPREAD);
  for (guint r = 0; r < self->paths->len; r++)
    act_path_write (self->paths->pdata[r], json, NULL);
  act_json_end_array (json);
}

static void
read_routes (ActLearner *learner, ActJsonReader *json, JsonObject *file)
{
  NearestLearner *self = NEAREST_LEARNER (learner);
  guint n = act_json_get_length (json, file, "paths", MAX_ROUTES);
  act_json_get_numbers (json, file, "counts", 1, 1e15, self->counts, n);
  for (guint r = 0; r < n; r++) {
    ActPath *path =
        act_path_read (json, act_json_get_element (json, file, "paths", r), self->space);
    if (path)
      g_ptr_array_add (self->paths, path);
  }
}

static void
nearest_learner_finalize (GObject *object)
{
  g_ptr_array_unref (NEAREST_LEARNER (object)->paths);
  G_OBJECT_CLASS (nearest_learner_parent_class)->finalize (object);
}

static void
nearest_learner_class_init (NearestLearnerClass *klass)
{
  ActLearnerClass *learner = ACT_LEARNER_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = nearest_learner_finalize;
  learner->begin = begin;
  learner->learn = learn;
  learner->snapshot = snapshot;
  learner->write = write_routes;
  learner->read = read_routes;
}

static void
nearest_learner_init (NearestLearner *self)
{
  self->paths = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
}
