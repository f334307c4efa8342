#include "tools/model/polyline.h"
#include "core/base/error.h"
#include "core/base/json-parse.h"
#include "tools/model/words.h"
#include <math.h>

#define MAX_COORDINATE 1e15
#define MAX_LINES 1000

/* The track along a line has this many fixes, whose noise is this share of its length. */
#define FIXES 128
#define NOISE 1e-3

/* The seconds that it takes if no speed is known. */
#define DURATION 20.0

typedef double Point[ACT_MAX_AXES];

static void
polyline_clear (gpointer line)
{
  g_array_unref (((Polyline *) line)->points);
}

static GArray *
polylines_new (void)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Polyline));
  g_array_set_clear_func (lines, polyline_clear);
  return lines;
}

static Polyline *
begin_line (GArray *lines, const char *name)
{
  Polyline line = { g_array_new (FALSE, FALSE, sizeof (Point)), ACT_MAX_AXES, name };
  g_array_append_val (lines, line);
  return &g_array_index (lines, Polyline, lines->len - 1);
}

static void
add_point (Polyline *self, const Point point, guint axes)
{
  g_array_append_vals (self->points, point, 1);
  self->axes = MIN (self->axes, axes);
}

/* Returns: how many axes the point @word has, or 0 if it is none */
static guint
read_point (const char *word, gboolean geographic, Point point)
{
  g_auto (GStrv) numbers = g_strsplit (word, ",", -1);
  guint n = g_strv_length (numbers);
  gboolean is_point = n >= 2 && n <= ACT_MAX_AXES;
  for (guint a = 0; a < n && is_point; a++) {
    char *end;
    double value = point[geographic && a < 2 ? 1 - a : a] = g_ascii_strtod (numbers[a], &end);
    is_point = end > numbers[a] && !*end && fabs (value) < MAX_COORDINATE;
  }
  return is_point ? n : 0;
}

static gboolean
add_word (Polyline *self, const char *word, gboolean geographic, GError **error)
{
  Point point = { 0 };
  guint axes = read_point (word, geographic, point);
  add_point (self, point, axes);
  return axes > 0
         || misuse (error, "\"%s\" is no point; write each as %s", word,
                    geographic ? "lat,lon" : "x,y");
}

GArray *
polylines_from_words (char **words, gboolean geographic, GError **error)
{
  g_autoptr (GArray) lines = polylines_new ();
  g_autofree char *text = g_strjoinv (" ", words);
  g_auto (GStrv) points = g_strsplit_set (text, " \t\r\n;", -1);
  Polyline *line = begin_line (lines, NULL);
  for (char **word = points; *word; word++)
    if (**word && !add_word (line, *word, geographic, error))
      return NULL;
  return g_steal_pointer (&lines);
}

/* GeoJSON */

static JsonNode *
get_member (JsonNode *node, const char *key)
{
  return node && JSON_NODE_HOLDS_OBJECT (node)
             ? json_object_get_member (json_node_get_object (node), key)
             : NULL;
}

static const char *
get_text (JsonNode *node, const char *key)
{
  JsonNode *member = get_member (node, key);
  return member && JSON_NODE_HOLDS_VALUE (member) ? json_node_get_string (member) : NULL;
}

static guint
count_elements (JsonNode *node)
{
  return node && JSON_NODE_HOLDS_ARRAY (node) ? json_array_get_length (json_node_get_array (node))
                                              : 0;
}

static JsonNode *
get_element (JsonNode *node, guint index)
{
  return json_array_get_element (json_node_get_array (node), index);
}

static gboolean
read_position (Polyline *self, JsonNode *position)
{
  guint n = MIN (count_elements (position), ACT_MAX_AXES);
  Point point = { 0 };
  for (guint a = 0; a < n; a++) {
    JsonNode *number = get_element (position, a);
    GType type = json_node_get_value_type (number);
    if ((type != G_TYPE_DOUBLE && type != G_TYPE_INT64)
        || !(fabs (point[a] = json_node_get_double (number)) < MAX_COORDINATE))
      return FALSE;
  }
  add_point (self, point, n);
  return n >= 2;
}

static gboolean
read_positions (Polyline *self, JsonNode *positions)
{
  for (guint i = 0; i < count_elements (positions); i++)
    if (!read_position (self, get_element (positions, i)))
      return FALSE;
  return TRUE;
}

/* The parts of a MultiLineString are one line, as that is how one crosses the antimeridian. Other
 * geometries are passed over. */
static gboolean
read_feature (GArray *lines, JsonNode *node)
{
  JsonNode *geometry = get_member (node, "geometry") ? get_member (node, "geometry") : node;
  JsonNode *coordinates = get_member (geometry, "coordinates");
  gboolean has_parts = g_strcmp0 (get_text (geometry, "type"), "MultiLineString") == 0;
  if (!has_parts && g_strcmp0 (get_text (geometry, "type"), "LineString") != 0)
    return TRUE;

  Polyline *line =
      begin_line (lines, g_intern_string (get_text (get_member (node, "properties"), "name")));
  for (guint i = 0; has_parts && i < count_elements (coordinates); i++)
    if (!read_positions (line, get_element (coordinates, i)))
      return FALSE;
  return has_parts || read_positions (line, coordinates);
}

static gboolean
read_features (GArray *lines, JsonNode *root, GError **error)
{
  JsonNode *features = get_member (root, "features");
  for (guint i = 0; i < (features ? count_elements (features) : 1); i++)
    if (!read_feature (lines, features ? get_element (features, i) : root))
      return act_refuse (error, "feature %u has a position that is not two or three numbers",
                         i + 1);
  if (lines->len > MAX_LINES)
    return act_refuse (error, "it has more than %d lines", MAX_LINES);
  return lines->len > 0 || act_refuse (error, "it has no LineString");
}

GArray *
polylines_from_geojson (const char *path, GError **error)
{
  g_autofree char *text = NULL;
  gsize length;
  if (!g_file_get_contents (path, &text, &length, error))
    return NULL;

  g_autoptr (GArray) lines = polylines_new ();
  g_autoptr (JsonObject) object = act_json_parse_object (text, length, error);
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  if (object && read_features (lines, root, error))
    return g_steal_pointer (&lines);
  g_prefix_error (error, "%s: ", path);
  return NULL;
}

/* As a track */

static gboolean
place (const ActSpace *space, const Point point, double *position, GError **error)
{
  memcpy (position, point, space->axes * sizeof *position);
  if (space->kind != ACT_SPACE_GEOGRAPHIC)
    return TRUE;
  if (fabs (point[1]) > 90 || fabs (point[0]) > 360)
    return act_refuse (error, "latitude %g and longitude %g are not on Earth", point[1], point[0]);
  act_space_project (space, point[1], point[0], position);
  return TRUE;
}

gboolean
read_position_in (const ActSpace *space, const char *word, double position[ACT_MAX_AXES])
{
  Point point = { 0 };
  return read_point (word, space->kind == ACT_SPACE_GEOGRAPHIC, point) > 0
         && place (space, point, position, NULL);
}

/* Returns: (transfer full) (nullable): the distinct corners of @self, timed by distance */
static ActPath *
list_corners (const Polyline *self, const ActSpace *space, GError **error)
{
  g_autoptr (ActPath) corners = act_path_new (MAX (self->points->len, 1), space->axes, 0);
  guint n = 0;
  for (guint i = 0; i < self->points->len; i++) {
    ActSample *corner = &corners->samples[n];
    if (!place (space, g_array_index (self->points, Point, i), corner->position, error))
      return NULL;
    if (n > 0)
      corner->t = corner[-1].t + act_distance (corner[-1].position, corner->position);
    n += n == 0 || corner->t > corner[-1].t;
  }
  corners->n = n;
  if (n < 2)
    act_refuse (error, "a line needs two different points");
  else if (self->axes < space->axes)
    act_refuse (error, "the model is 3-D, so each point needs a height");
  else
    return g_steal_pointer (&corners);
  return NULL;
}

ActPath *
polyline_travel (const Polyline *self, const ActSpace *space, double speed, GError **error)
{
  g_autoptr (ActPath) corners = list_corners (self, space, error);
  if (!corners)
    return NULL;

  double length = corners->samples[corners->n - 1].t;
  ActPath *path = act_path_new (FIXES, space->axes, space->n_fields);
  path->noise = NOISE * length;
  path->period = (speed > 0 ? length / speed : DURATION) / (FIXES - 1);
  for (guint i = 0; i < FIXES; i++) {
    path->samples[i].t = i * path->period;
    act_path_position_at (corners, length * i / (FIXES - 1), path->samples[i].position);
  }
  for (guint i = 0; i < FIXES * space->n_fields; i++)
    path->fields[i] = NAN;
  return path;
}
