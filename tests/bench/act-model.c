/* Each command of act-model on a small and a large model, beside starting it to do nothing. */
#include "core/model/learner.h"
#include "tests/bench/launch.h"
#include "tests/bench/scenes.h"
#include <glib/gstdio.h>
#include <math.h>

#define LEARNED "learned.actmodel"
#define MODEL "copy.actmodel"

/* FIRST and LAST stand for activities at the two ends of a route, ROUTE for it, OTHER for another.
 */
static const char *const commands[] = {
  "show MODEL",
  "show MODEL --json",
  "plot MODEL map.png",
  "plot MODEL map.svg --routes",
  "plot MODEL map.dot",
  "chains MODEL FIRST --next 3",
  "path MODEL FIRST LAST --smooth",
  "similarity MODEL FIRST LAST",
  "name MODEL route ROUTE Main",
  "remove MODEL route ROUTE",
  "merge MODEL route ROUTE OTHER",
  "add MODEL 0,0 50,50 100,50",
};

static void
replace_id (GString *line, const char *word, guint id)
{
  g_autofree char *number = g_strdup_printf ("%u", id);

  g_string_replace (line, word, number, 0);
}

/* Returns: the first route from @route on that has an id */
static const ActMapRoute *
find_route (const ActMap *map, const ActMapRoute *route)
{
  for (; route < map->routes + map->n_routes; route++)
    if (route->id != ACT_NO_ID)
      return route;
  g_error ("the model has too few routes");
}

static GString *
fill_in (const char *command, const ActMap *map)
{
  const ActMapRoute *route = find_route (map, map->routes);
  GString *line = g_string_new (command);

  g_string_replace (line, "MODEL", MODEL, 0);
  replace_id (line, "FIRST", map->activities[route->chain[0]].id);
  replace_id (line, "LAST", map->activities[route->chain[route->n_chain - 1]].id);
  replace_id (line, "ROUTE", route->id);
  replace_id (line, "OTHER", find_route (map, route + 1)->id);
  return line;
}

/* Each run has a fresh copy of the model, as some commands change it. */
static double
time_command (const char *arguments)
{
  double best = INFINITY;

  for (guint run = 0; run < RUNS && (run == 0 || best < LONG_RUN); run++) {
    launch_command ("cp " LEARNED " " MODEL);
    best = fmin (best,
                 launch_command ("'%s/tools/act-model' %s", g_getenv ("G_TEST_BUILDDIR"), arguments)
                     .seconds);
  }
  return best;
}

static void
measure (const Scene *scene)
{
  g_autoptr (GstElement) learning =
      launch_prepare (READ_TRACKS " ! actparse ! actlearn model=" LEARNED);
  g_autoptr (GError) error = NULL;

  scene_write (scene);
  g_unlink (LEARNED);
  launch_play (learning);

  g_autoptr (ActModel) model = act_model_load (LEARNED, &error);
  require (error);

  const ActMap *map = act_model_get_map (model);
  double idle = time_command ("--help");
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++) {
    g_autoptr (GString) line = fill_in (commands[i], map);

    report ((Figure){ 1e3 * time_command (line->str), "ms", 1e3 * idle, "to start" },
            "%u activities: act-model %s", map->n_activities, commands[i]);
  }
}

int
main (void)
{
  launch_init ();
  measure (scene_find ("uav-grid"));
  measure (scene_find ("city"));
  return report_status ();
}
