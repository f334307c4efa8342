#include "core/base/error.h"
#include "tools/model/polyline.h"
#include "tools/model/words.h"
#include <math.h>

/* Faster than light, in metres, and slower than a glacier. */
#define FASTEST 1e9
#define SLOWEST 1e-9

static char *name, *method, *image_size;
static double speed;
static gboolean lat_lon;

static gboolean
read_image_size (ActSpace *space, GError **error)
{
  g_auto (GStrv) sides = g_strsplit (image_size, "x", 2);
  guint64 width, height;
  if (g_strv_length (sides) != 2
      || !g_ascii_string_to_unsigned (sides[0], 10, 1, ACT_MAX_IMAGE_SIDE, &width, NULL)
      || !g_ascii_string_to_unsigned (sides[1], 10, 1, ACT_MAX_IMAGE_SIDE, &height, NULL))
    return misuse (error, "--image-size must be like 1920x1080");
  *space = (ActSpace){ ACT_SPACE_IMAGE, 2, .width = width, .height = height };
  return TRUE;
}

/* Returns: (transfer full) (nullable): the space of a new model, whose first line is @first. Map
 * editors write heights of zero unasked, so a file's do not count. */
static ActSpace *
found_space (const Polyline *first, gboolean from_file, GError **error)
{
  ActSpace space = { ACT_SPACE_PLANE, from_file ? 2 : first->axes };
  if (image_size && !read_image_size (&space, error))
    return NULL;
  if (!image_size && (lat_lon || from_file) && first->points->len > 0) {
    const double *origin = (const double *) first->points->data;
    space = (ActSpace){ ACT_SPACE_GEOGRAPHIC, space.axes, origin[1], remainder (origin[0], 360) };
  }
  return act_space_new (&space);
}

/* Returns: that of the scene's traffic, or 0 */
static double
find_usual_speed (const ActMap *map)
{
  double length = 0, seconds = 0;
  for (guint i = 0; i < map->n_activities; i++) {
    const ActMapActivity *activity = &map->activities[i];
    length += activity->evidence * activity->line.length;
    seconds += activity->evidence * activity->line.points[activity->line.n - 1].time;
  }
  return seconds > 0 ? length / seconds : 0;
}

/* Names the newest route, and the activities that it alone has. */
static gboolean
name_addition (const Request *request, guint id, const char *text, GError **error)
{
  g_autoptr (ActModel) model = act_learner_get_model (request->learner);
  const ActMap *map = act_model_get_map (model);
  g_autofree guint *users = g_new0 (guint, map->n_activities + 1);
  const ActMapRoute *added = NULL;
  for (const ActMapRoute *route = map->routes; route < map->routes + map->n_routes; route++) {
    added = route->id == id ? route : added;
    for (guint i = 0; route->id != ACT_NO_ID && route->id != id && i < route->n_chain; i++)
      users[route->chain[i]]++;
  }
  for (guint i = 0; added && i < added->n_chain; i++)
    if (users[added->chain[i]] == 0
        && !act_learner_name (request->learner, ACT_PART_ACTIVITY,
                              map->activities[added->chain[i]].id, text, error))
      return FALSE;
  return act_learner_name (request->learner, ACT_PART_ROUTE, id, text, error);
}

static gboolean
add_line (const Request *request, ActSpace *space, const Polyline *line, GError **error)
{
  const char *text = name ? name : line->name;
  g_autoptr (GArray) events = act_events_new ();
  g_autoptr (ActPath) path =
      polyline_travel (line, space, speed > 0 ? speed : find_usual_speed (request->map), error);
  if (!path || !act_learner_add (request->learner, space, path, events, error))
    return FALSE;

  g_autoptr (ActModel) model = act_learner_get_model (request->learner);
  guint id = act_model_conclude (model, path).route;
  if (id == ACT_NO_ID)
    return act_refuse (error, "the line is too short or too tangled to make a route");
  report_changes (request->report, events, ACT_CHANGE_CREATED);
  return !text || name_addition (request, id, text, error);
}

static gboolean
check_options (const ActSpace *known, GError **error)
{
  if (speed != 0 && !(speed > SLOWEST && speed < FASTEST))
    return misuse (error, "--speed must be a positive distance a second");
  if (known && lat_lon && known->kind != ACT_SPACE_GEOGRAPHIC)
    return act_refuse (error, "the model is not in latitude and longitude");
  return !known || !image_size || act_refuse (error, "--image-size is only for a new model");
}

static gboolean
add (const Request *request, GError **error)
{
  ActSpace *known = act_model_get_space (request->model);
  if (!check_options (known, error))
    return FALSE;

  const char *first = request->arguments[0];
  gboolean from_file = request->n_arguments == 1
                       && (!strchr (first, ',') || g_file_test (first, G_FILE_TEST_EXISTS));
  gboolean geographic = known ? known->kind == ACT_SPACE_GEOGRAPHIC : lat_lon;
  g_autoptr (GArray) lines = from_file
                                 ? polylines_from_geojson (first, error)
                                 : polylines_from_words (request->arguments, geographic, error);
  if (!lines)
    return FALSE;

  g_autoptr (ActSpace) space =
      known ? act_space_ref (known)
            : found_space (&g_array_index (lines, Polyline, 0), from_file, error);
  for (guint i = 0; space && i < lines->len; i++) {
    if (add_line (request, space, &g_array_index (lines, Polyline, i), error))
      continue;
    if (from_file)
      g_prefix_error (error, "%s, line feature %u: ", first, i + 1);
    return FALSE;
  }
  return space != NULL;
}

static const GOptionEntry OPTIONS[] = {
  { "name", 0, 0, G_OPTION_ARG_FILENAME, &name, "Name it; a feature's \"name\" does too", "NAME" },
  { "speed", 0, 0, G_OPTION_ARG_DOUBLE, &speed, "Distance a second (default: the scene's usual)",
    "V" },
  { "lat-lon", 0, 0, G_OPTION_ARG_NONE, &lat_lon, "A new model is in latitude and longitude",
    NULL },
  { "image-size", 0, 0, G_OPTION_ARG_STRING, &image_size, "A new model is in pixels of a video",
    "WxH" },
  { "method", 0, 0, G_OPTION_ARG_STRING, &method, "The method of a new model (default gp)",
    "METHOD" },
  G_OPTION_ENTRY_NULL,
};

const Command add_command = {
  .name = "add",
  .arguments = "MODEL X,Y...|GEOJSON",
  .n_arguments = 1,
  .takes_more = TRUE,
  .access = CREATES,
  .summary = "Add a way from a polyline, for tracks to refine",
  .details = "Give the points in the order of travel, as lat,lon if the model is geographic.\n"
             "The model is created if it does not exist.",
  .examples = "  act-model add junction.actmodel -60,40 0,45 60,40 --name Bypass\n"
              "  act-model add harbour.actmodel --lat-lon 58.60,16.20 58.62,16.31\n",
  .options = OPTIONS,
  .method = &method,
  .run = add,
};
