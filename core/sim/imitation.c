/* Traffic with the statistics of a model, read from its map alone (Tiger's thesis, section 5.3). */
#include "core/base/error.h"
#include "core/math/gp.h"
#include "core/model/smooth.h"
#include "core/sim/chance.h"
#include "core/sim/traffic.h"

#define NUM_TRACKS 200

/* About how many tracks are under way at once. */
#define CROWD 4

/* A walk through the transition graph stops here, in case it has no way out. */
#define LONGEST_WALK 256

/* A track's offset is a Gaussian process with this length scale, as a share of its way, drawn at
 * this many knots. */
#define OFFSET_SCALE 0.4
#define OFFSET_KNOTS 24

/* However wide a model says that paces are, none is drawn that times could not hold. */
#define MAX_LOG_PACE 10.0

typedef struct {
  ActTraffic traffic;
  ActModel *model;
  const ActMap *map;
  ActGp *offsets; /* of unit variance: to the side, and in 3-D also up */
} Imitation;

typedef struct {
  GArray *points; /* ActMapPoint */
  const char *name;
  double pace_deviation;
} Way;

static const ActMapRoute *
choose_route (const ActMap *map, GRand *random)
{
  const ActMapRoute *chosen = NULL;
  double total = 0;

  for (guint i = 0; i < map->n_routes; i++)
    if ((map->routes[i].n_chain > 0 || map->routes[i].line.n > 0)
        && act_chance_takes (random, map->routes[i].evidence, &total))
      chosen = &map->routes[i];
  return chosen;
}

/* Returns: the activity after the one at @index, or -1 if the track ends */
static int
choose_next (const ActMap *map, guint index, GRand *random)
{
  guint n;
  const ActMapTransition *transitions = act_map_transitions_from (map, index, &n);
  double total = map->activities[index].ends;
  int next = -1;

  for (guint i = 0; i < n; i++)
    if (act_chance_takes (random, transitions[i].evidence, &total))
      next = (int) transitions[i].to;
  return next;
}

static Way
walk (const ActMap *map, GRand *random)
{
  guint chain[LONGEST_WALK], n = 0;
  double total = 0;
  int next = 0;

  for (guint i = 0; i < map->n_activities; i++)
    if (act_chance_takes (random, map->activities[i].starts, &total))
      next = (int) i;
  for (; next >= 0 && n < LONGEST_WALK; next = choose_next (map, next, random))
    chain[n++] = next;
  return (Way){ act_map_smooth_chain (map, chain, n), NULL,
                map->activities[chain[0]].line.pace_deviation };
}

static const char *
name_route (const ActMapRoute *route)
{
  if (route->name || route->id == ACT_NO_ID)
    return route->name;

  g_autofree char *name = g_strdup_printf ("route-%u", route->id);
  return g_intern_string (name);
}

static Way
choose_way (const ActMap *map, GRand *random)
{
  const ActMapRoute *route = choose_route (map, random);

  if (!route)
    return walk (map, random);

  /* A route's own line has its own stops and ends, which activities that it shares do not. */
  GArray *points = route->line.n > 0
                       ? g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (ActMapPoint)),
                                              route->line.points, route->line.n)
                       : act_map_smooth_chain (map, route->chain, route->n_chain);
  return (Way){ points, name_route (route), route->line.pace_deviation };
}

/* Returns: (transfer full): one draw of the offsets, as a path from time 0 to 1 */
static ActPath *
draw_offsets (const ActGp *process, GRand *random)
{
  ActPath *offsets = act_path_new (OFFSET_KNOTS, 2, 0);
  double knots[OFFSET_KNOTS], values[OFFSET_KNOTS][2] = { 0 };

  for (guint i = 0; i < OFFSET_KNOTS; i++)
    knots[i] = i / (OFFSET_KNOTS - 1.0);
  act_gp_sample (process, OFFSET_KNOTS, knots, random, values[0], NULL);
  for (guint i = 0; i < OFFSET_KNOTS; i++)
    offsets->samples[i] = (ActSample){ knots[i], { values[i][0], values[i][1] } };
  return offsets;
}

/* Moves @position across the way that runs from @before to @after. The noise that is added later
 * makes up the rest of @width. */
static void
displace (const ActMap *map, const double *before, const double *after, double width,
          const double offset[2], double position[ACT_MAX_AXES])
{
  double x = after[0] - before[0], y = after[1] - before[1], z = after[2] - before[2];
  double bearing = atan2 (y, x), climb = atan2 (z, hypot (x, y));
  double own = sqrt (MAX (width * width - map->noise * map->noise, 0));
  double left = own * offset[0], up = map->axes > 2 ? own * offset[1] : 0;

  position[0] -= left * sin (bearing) + up * sin (climb) * cos (bearing);
  position[1] += left * cos (bearing) - up * sin (climb) * sin (bearing);
  position[2] += up * cos (climb);
}

static ActPath *
next_trip (ActTraffic *traffic, GRand *random)
{
  Imitation *self = (Imitation *) traffic;
  Way way = choose_way (self->map, random);
  g_autoptr (GArray) owner = way.points;
  g_autoptr (ActPath) offsets = draw_offsets (self->offsets, random);
  const ActMapPoint *points = &g_array_index (owner, ActMapPoint, 0);
  double pace = exp (fmax (-MAX_LOG_PACE,
                           fmin (way.pace_deviation * act_random_normal (random), MAX_LOG_PACE))),
         stood = 0;
  ActPath *path = act_path_new (2 * owner->len, self->map->axes, 0);

  path->n = 0;
  path->route = way.name;
  for (guint i = 0, last = owner->len - 1; i <= last; i++) {
    ActSample sample = { traffic->clock + stood + points[i].time / pace };
    double offset[ACT_MAX_AXES];
    memcpy (sample.position, points[i].position, sizeof sample.position);
    act_path_position_at (offsets, (double) i / last, offset);
    displace (self->map, points[MAX (i, 1) - 1].position, points[MIN (i + 1, last)].position,
              points[i].width, offset, sample.position);
    path->samples[path->n++] = sample;
    if (act_chance (random, points[i].stops)) {
      /* The dwell is a mean over all tracks, and only this share of them stands. */
      double wait = act_chance_wait (random, points[i].dwell / points[i].stops);
      stood += wait;
      sample.t += wait;
      path->samples[path->n++] = sample;
    }
  }
  traffic->clock +=
      act_chance_interval (random, (path->samples[path->n - 1].t - traffic->clock) / CROWD);
  return path;
}

static void
imitation_free (ActTraffic *traffic)
{
  Imitation *self = (Imitation *) traffic;

  act_gp_free (self->offsets);
  g_object_unref (self->model);
  g_free (self);
}

/* A process that has seen only a zero, too far away to matter, is its prior. */
static ActGp *
offsets_new (GError **error)
{
  static const double scale = OFFSET_SCALE, far = -100 * OFFSET_SCALE, zeros[2];

  return act_gp_new (
      &(ActGpData){ { ACT_KERNEL_ISOTROPIC, 1, 1, &scale }, 1, 2, &far, zeros, zeros }, error);
}

ActTraffic *
act_traffic_new_for_model (ActModel *model, GError **error)
{
  const ActMap *map = act_model_get_map (model);

  if (map->n_activities == 0 || map->period <= 0) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "the model has learned no activity, so there is nothing to simulate");
    return NULL;
  }

  ActGp *offsets = offsets_new (error);
  if (!offsets)
    return NULL;

  Imitation *self = g_new (Imitation, 1);
  ActTraffic traffic = {
    .space = act_space_ref (act_model_get_space (model)),
    .tick = map->period,
    .every = 1,
    .noise = map->noise,
    .num_tracks = NUM_TRACKS,
    .next = next_trip,
    .free = imitation_free,
  };
  *self = (Imitation){ traffic, g_object_ref (model), map, offsets };
  return &self->traffic;
}
