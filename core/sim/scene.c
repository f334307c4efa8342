/* Traffic from a built-in scene: the scene plans each trip, and this makes it an individual. */
#include "core/sim/scene.h"
#include "core/base/error.h"
#include "core/sim/chance.h"
#include "core/sim/traffic.h"

#define DEFAULT_SIZE 4

/* Of the variance of a track's offset, this share changes from corner to corner. */
#define WANDER 0.2

/* A track that starts late or ends early misses up to this share of its time at that end. */
#define MOST_CUT 0.45

/* The usual speed is this many deviations below the top speed. */
#define PACE_MARGIN 1.5

static const ActScene *const scenes[] = {
  &act_scene_t_crossing,    &act_scene_uav_grid, &act_scene_junction, &act_scene_roundabout,
  &act_scene_stop_junction, &act_scene_city,     &act_scene_airways,
};

typedef struct {
  ActTraffic traffic;
  const ActScene *scene;
  double headway;
  ActPlanning planning;
  ActProgress lanes[1 + ACT_MAX_LANES]; /* the last trip in each; the first is for those in none */
} SceneTraffic;

/* Adds to @normal the level unit vector to the left of the leg that starts at @from. */
static void
add_left (const ActCorner *from, double normal[2])
{
  double x = from[1].position[0] - from->position[0], y = from[1].position[1] - from->position[1];

  normal[0] -= y / hypot (x, y);
  normal[1] += x / hypot (x, y);
}

static void
shift_aside (ActItinerary *itinerary, double spread, GRand *random)
{
  const ActItinerary planned = *itinerary;
  double own = sqrt (1 - WANDER) * act_random_normal (random);

  for (guint i = 0; i < planned.n; i++) {
    double offset = spread * (own + sqrt (WANDER) * act_random_normal (random));
    double normal[2] = { 0 };
    add_left (&planned.corners[MAX (i, 1) - 1], normal);
    add_left (&planned.corners[MIN (i, planned.n - 2)], normal);
    /* The mitre that keeps both legs at the offset, held short at a hairpin. */
    double mitre = 2 / MAX (normal[0] * normal[0] + normal[1] * normal[1], 1);
    for (guint a = 0; a < 2; a++)
      itinerary->corners[i].position[a] += offset * mitre * normal[a];
  }
}

static ActSceneClass
choose_class (const ActSceneClass *classes, GRand *random)
{
  ActSceneClass chosen = { .pace = 1 };
  double total = 0;

  for (; classes && classes->name; classes++)
    if (act_chance_takes (random, classes->share, &total))
      chosen = *classes;
  return chosen;
}

static guint
choose_cut (const ActPath *path, double share, GRand *random)
{
  return act_chance (random, share) ? (guint) (MOST_CUT * g_rand_double (random) * path->n) : 0;
}

static ActPath *
next_trip (ActTraffic *traffic, GRand *random)
{
  SceneTraffic *self = (SceneTraffic *) traffic;
  const ActScene *scene = self->scene;
  ActItinerary itinerary = { 0 };
  ActSceneClass kind = choose_class (scene->classes, random);
  ActDriver driver = scene->driver;

  self->planning.random = random;
  scene->plan (&self->planning, &itinerary);
  self->planning.number++;
  shift_aside (&itinerary, scene->spread, random);
  driver.speed *=
      kind.pace * exp (scene->pace * fmin (act_random_normal (random) - PACE_MARGIN, 0));

  g_clear_pointer (&self->lanes[0].distances, g_array_unref);
  gint64 earliest = (gint64) ceil (traffic->clock / scene->tick);
  ActPath *path =
      act_move (&itinerary, &driver, scene->tick, earliest, &self->lanes[itinerary.lane]);
  path->route = itinerary.route;
  path->class_name = g_intern_static_string (kind.name);

  /* A queue that reaches out of view holds up all arrivals, so that no backlog can grow. */
  traffic->clock += (double) (self->lanes[itinerary.lane].first - earliest) * scene->tick;
  traffic->clock = scene->in_turn ? path->samples[path->n - 1].t + self->headway
                                  : traffic->clock + act_chance_interval (random, self->headway);

  guint late = choose_cut (path, scene->cut_share, random);
  path->n -= late + choose_cut (path, scene->cut_share, random);
  path->samples += late;
  return path;
}

static void
scene_traffic_free (ActTraffic *traffic)
{
  SceneTraffic *self = (SceneTraffic *) traffic;

  for (guint i = 0; i < G_N_ELEMENTS (self->lanes); i++)
    g_clear_pointer (&self->lanes[i].distances, g_array_unref);
  g_free (self);
}

static const ActScene *
find_scene (const char *name, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++) {
    if (g_strcmp0 (name, scenes[i]->name) == 0)
      return scenes[i];
    g_string_append_printf (names, "%s%s", i ? ", " : "", scenes[i]->name);
  }
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "there is no scene \"%s\"; choose from %s",
               name ? name : "", names->str);
  return NULL;
}

ActTraffic *
act_traffic_new_for_scene (const char *name, guint size, GError **error)
{
  const ActScene *scene = find_scene (name, error);

  if (!scene)
    return NULL;
  if (scene->sized && size > ACT_MAX_CITY_SIZE) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "a city has at most %d blocks a side, not %u",
                 ACT_MAX_CITY_SIZE, size);
    return NULL;
  }

  SceneTraffic *self = g_new0 (SceneTraffic, 1);
  self->scene = scene;
  self->planning.size = size ? size : DEFAULT_SIZE;

  guint64 scale = scene->sized ? act_city_segments (self->planning.size) : 1;
  self->headway = scene->headway / (double) scale;
  self->traffic = (ActTraffic){
    .space = act_space_new (&(ActSpace){ .axes = scene->axes }),
    .tick = scene->tick,
    .every = MAX (scene->every, 1),
    .slack = scene->slack,
    .noise = scene->noise,
    .num_tracks = scene->num_tracks * scale,
    .next = next_trip,
    .free = scene_traffic_free,
  };
  return &self->traffic;
}
