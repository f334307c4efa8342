/* What act-model writes for other programs, and its pictures over a frame. */
#include "core/base/json-parse.h"
#include "tests/editing/roads.h"
#include <cairo.h>

#define AWKWARD "a\"]; x -> y [\\N &lt;b> <i>Å\\"

static const Road UP = { 100, 0, 100, 1000 }, ACROSS = { 0, 300, 1000, 300 };

/* Returns: the object in @text, until the end of the test */
static JsonObject *
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  JsonObject *object = act_json_parse_object (text, strlen (text), &error);
  g_assert_no_error (error);
  g_test_queue_destroy ((GDestroyNotify) json_object_unref, object);
  return object;
}

static JsonObject *
element (JsonObject *object, const char *key, guint index)
{
  return json_array_get_object_element (json_object_get_array_member (object, key), index);
}

static const char *
plot (const char *name)
{
  act_model (0, "plot", MODEL, act_test_path (name));
  return act_test_read (act_test_path (name));
}

static void
test_json_has_the_tables (gconstpointer method)
{
  drive (method, 40, ROADS (UP, UP, UP, ACROSS));
  guint id = route_on (load_map (), UP)->id;
  act_model (0, "name", MODEL, "route", word (id), AWKWARD);
  JsonObject *root = parse (act_model (0, "show", "--json", MODEL).out);

  JsonObject *route = element (root, "routes", 0), *count = element (root, "counts", 0);
  g_assert_cmpint (json_object_get_int_member (route, "id"), ==, id);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (route, "length"), 1000, 40);
  g_assert_cmpstr (json_object_get_string_member (count, "name"), ==, AWKWARD);
  g_assert_cmpint (json_object_get_int_member (count, "count"), ==, 120);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (count, "share"), 0.75, 0.02);
  g_assert_cmpstr (json_object_get_string_member (element (root, "zones", 0), "kind"), ==, "entry");
  g_assert_cmpfloat (
      json_object_get_double_member (element (element (root, "activities", 0), "next", 0), "p"), >,
      0);
}

static double
coordinate (JsonArray *line, int index, guint axis)
{
  guint at = index < 0 ? json_array_get_length (line) - 1 : (guint) index;
  return json_array_get_double_element (json_array_get_array_element (line, at), axis);
}

static JsonArray *
coordinates_of (JsonObject *feature, const char *type)
{
  JsonObject *geometry = json_object_get_object_member (feature, "geometry");
  g_assert_cmpstr (json_object_get_string_member (geometry, "type"), ==, type);
  return json_object_get_array_member (geometry, "coordinates");
}

static void
test_geojson_is_cut_at_the_antimeridian (void)
{
  act_model (0, "add", MODEL, "--lat-lon", "-17,179.8", "-17.1,-179.7", "--name", AWKWARD);
  JsonObject *feature = element (parse (plot ("a.geojson")), "features", 0);
  JsonArray *parts = coordinates_of (feature, "MultiLineString");
  g_assert_cmpuint (json_array_get_length (parts), ==, 2);

  JsonArray *west = json_array_get_array_element (parts, 0),
            *east = json_array_get_array_element (parts, 1);
  g_assert_cmpfloat_with_epsilon (coordinate (west, 0, 0), 179.8, 0.01);
  g_assert_cmpfloat (coordinate (west, -1, 0), ==, 180);
  g_assert_cmpfloat (coordinate (east, 0, 0), ==, -180);
  g_assert_cmpfloat_with_epsilon (coordinate (east, 0, 1), -17.04, 0.002);
  g_assert_cmpfloat_with_epsilon (coordinate (east, -1, 0), -179.7, 0.01);
  g_assert_cmpstr (
      json_object_get_string_member (json_object_get_object_member (feature, "properties"), "name"),
      ==, AWKWARD);
}

static void
test_geojson_lines_are_added (void)
{
  act_model (0, "add", MODEL,
             act_test_write (
                 "ways.geojson",
                 "{\"type\":\"FeatureCollection\",\"features\":["
                 "{\"type\":\"Feature\",\"properties\":{\"name\":\"Fairway\"},\"geometry\":"
                 "{\"type\":\"LineString\",\"coordinates\":[[16.2,58.6,0],[16.3,58.6,0]]}},"
                 "{\"type\":\"Feature\",\"properties\":null,\"geometry\":null},"
                 "{\"type\":\"Feature\",\"properties\":{\"name\":7},\"geometry\":"
                 "{\"type\":\"MultiLineString\",\"coordinates\":[[[16.2,58.7],[16.3,58.7]]]}}]}"));
  g_assert_cmpuint (load_map ()->n_routes, ==, 2);

  g_autoptr (GString) csv = g_string_new ("t,id,lat,lon\n");
  for (guint i = 0; i < 10 * 21; i++)
    g_string_append_printf (csv, "%u,%u,%.5f,%.4f\n", 60 * i, i / 21, 58.602 + 1e-5 * (i % 4),
                            16.2 + 0.005 * (i % 21));
  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink",
                act_test_write ("ships.csv", csv->str), MODEL);
  JsonObject *route = element (parse (act_model (0, "show", "--json", MODEL).out), "routes", 0);
  JsonObject *entry = element (parse (act_model (0, "show", "--json", MODEL).out), "zones", 0);
  g_assert_cmpstr (json_object_get_string_member (route, "name"), ==, "Fairway");
  g_assert_cmpfloat_with_epsilon (
      json_object_get_double_member (json_object_get_object_member (entry, "centre"), "lat"),
      58.602, 2e-4);
}

static void
test_a_plain_model_gives_its_own_coordinates (void)
{
  drive ("gp", 10, ROADS (UP));
  JsonObject *root = parse (plot ("a.geojson"));
  JsonArray *line = coordinates_of (element (root, "features", 0), "LineString");
  g_assert_cmpfloat_with_epsilon (coordinate (line, -1, 0), 100, 3);
  g_assert_cmpfloat_with_epsilon (coordinate (line, -1, 1), 1000, 20);
  g_assert_true (json_object_has_member (root, "units"));
}

static void
test_graphviz_reads_names_as_text (void)
{
  g_autofree char *dot = g_find_program_in_path ("dot");
  if (!dot) {
    g_test_skip ("graphviz is not installed");
    return;
  }
  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink",
                act_test_write_fork ("fork.csv"), MODEL);
  act_model (0, "name", MODEL, "activity", word (load_map ()->activities[0].id), AWKWARD);
  plot ("a.dot");

  ActTestOutput output =
      act_test_spawn (0, dot, (const char *[]){ "-Tjson", act_test_path ("a.dot"), NULL });
  JsonObject *graph = parse (output.out);
  JsonArray *label = json_object_get_array_member (element (graph, "objects", 0), "_ldraw_");
  JsonObject *text = json_array_get_object_element (label, json_array_get_length (label) - 1);
  g_assert_cmpstr (output.err, ==, "");
  g_assert_cmpstr (json_object_get_string_member (text, "text"), ==, AWKWARD);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (graph, "objects")), ==,
                    3 + 3);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (graph, "edges")), ==,
                    2 + 3);
}

/* Returns: the share of the picture @path that is red */
static double
measure_red (const char *path)
{
  cairo_surface_t *image = cairo_image_surface_create_from_png (path);
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (image);
  int n = cairo_image_surface_get_width (image) * cairo_image_surface_get_height (image), red = 0;
  for (int i = 0; i < n; i++)
    red += (pixels[i] >> 16 & 0xff) > 220 && (pixels[i] & 0xff) < 120;
  cairo_surface_destroy (image);
  return (double) red / n;
}

static void
test_a_frame_lies_under_the_map (gconstpointer encoder)
{
  const char *frame = act_test_path ("frame"), *png = act_test_path ("a.png");
  act_model (0, "add", MODEL, "--image-size", "1280x720", "100,100", "1200,600");
  act_test_run ("videotestsrc pattern=red num-buffers=1 ! video/x-raw,width=321,height=180 "
                "! videoconvert ! %s ! filesink location=%s",
                (const char *) encoder, frame);
  act_model (0, "plot", MODEL, png, "--frame", frame);
  g_assert_cmpfloat (measure_red (png), >, 0.5);
  act_assert_contains (act_model (1, "plot", MODEL, png, "--frame", MODEL).err, "roads.actmodel");
}

static void
test_an_empty_model_gives_empty_documents (void)
{
  act_test_run ("filesrc location=%s ! actparse ! actlearn model=%s ! fakesink",
                act_test_write ("one.csv", "t,id,x,y\n0,1,0,0\n"), MODEL);
  parse (act_model (0, "show", "--json", MODEL).out);
  g_assert_cmpuint (
      json_array_get_length (json_object_get_array_member (parse (plot ("a.geojson")), "features")),
      ==, 0);
  act_assert_contains (plot ("a.gv"), "digraph");
  act_model (0, "add", MODEL, "0,0", "5,5");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  add_for_each_method ("/exports/json", test_json_has_the_tables);
  g_test_add_func ("/exports/antimeridian", test_geojson_is_cut_at_the_antimeridian);
  g_test_add_func ("/exports/geojson-in", test_geojson_lines_are_added);
  g_test_add_func ("/exports/plain", test_a_plain_model_gives_its_own_coordinates);
  g_test_add_func ("/exports/graphviz", test_graphviz_reads_names_as_text);
  g_test_add_data_func ("/exports/frame/png", "pngenc", test_a_frame_lies_under_the_map);
  g_test_add_data_func ("/exports/frame/jpeg", "jpegenc", test_a_frame_lies_under_the_map);
  g_test_add_func ("/exports/empty", test_an_empty_model_gives_empty_documents);
  return g_test_run ();
}
