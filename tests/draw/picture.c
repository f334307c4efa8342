#include "core/draw/picture.h"
#include "core/base/error.h"
#include "core/draw/labels.h"
#include "core/draw/palette.h"
#include "core/draw/ribbon.h"
#include "core/track/path.h"
#include <glib/gstdio.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (cairo_t, cairo_destroy)

enum {
  POINTS = 11
};

/* One activity, 100 long and of deviation 5, that runs east from (x0, 0). */
typedef struct {
  ActMapPoint points[POINTS];
  ActMapActivity activity;
  ActMap map;
  ActPicture picture;
} Scene;

static const GPtrArray NO_PATHS = { 0 };

static void
scene_init (Scene *self, double unit, double x0)
{
  for (guint i = 0; i < POINTS; i++)
    self->points[i] = (ActMapPoint){ { x0 + 10 * i * unit, 0 }, 5 * unit, i };
  self->activity =
      (ActMapActivity){ .id = 1, .evidence = 9, .line = { POINTS, self->points, 100 * unit } };
  self->map = (ActMap){ .axes = 2, .n_activities = 1, .activities = &self->activity };
  self->picture =
      (ActPicture){ .map = &self->map, .paths = &NO_PATHS, .title = "", .subtitle = "" };
}

static cairo_t *
canvas_new (int width, int height)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width, height);
  cairo_t *cr = cairo_create (surface);
  cairo_surface_destroy (surface);
  return cr;
}

/* As 0xAARRGGBB. */
static guint32
pixel_at (cairo_t *cr, gsize x, gsize y)
{
  cairo_surface_t *surface = cairo_get_target (cr);
  cairo_surface_flush (surface);
  const guchar *row =
      cairo_image_surface_get_data (surface) + y * cairo_image_surface_get_stride (surface);
  return ((const guint32 *) row)[x];
}

/* At 4 pixels a unit, with the line at the height 100. */
static cairo_t *
draw (const Scene *scene, ActDrawSubject subject)
{
  cairo_t *cr = canvas_new (400, 200);
  act_draw_map (cr, &(cairo_matrix_t){ .xx = 4, .yy = 4, .y0 = 100 }, &scene->map, subject);
  g_assert_cmpint (cairo_status (cr), ==, CAIRO_STATUS_SUCCESS);
  return cr;
}

static void
test_a_ribbon_has_its_true_width (void)
{
  Scene scene;
  scene_init (&scene, 1, 0);
  g_autoptr (cairo_t) cr = draw (&scene, ACT_DRAW_ACTIVITIES);

  g_assert_cmphex (pixel_at (cr, 100, 100), ==, 0xff000000 | act_colour_of_id (1));
  for (gsize y = 0; y < 200; y++)
    g_assert_cmpint (pixel_at (cr, 100, y) != 0, ==, y >= 60 && y < 140);
}

static void
test_stops_are_marked (void)
{
  Scene scene;
  scene_init (&scene, 1, 0);
  scene.points[1].stops = 1;
  scene.points[1].dwell = 12;
  g_autoptr (cairo_t) cr = draw (&scene, ACT_DRAW_ACTIVITIES);

  g_assert_cmphex (pixel_at (cr, 60, 108), ==, 0xff000000 | ACT_COLOUR_STOP);
}

static void
test_only_routes_with_an_id_are_drawn (void)
{
  Scene scene;
  scene_init (&scene, 1, 0);
  const ActMapRoute routes[] = { { .evidence = 1 },
                                 { .id = 2, .evidence = 9, .line = scene.activity.line } };
  scene.map.routes = routes;
  scene.map.n_routes = 2;
  g_autoptr (cairo_t) cr = draw (&scene, ACT_DRAW_ROUTES);

  g_assert_cmphex (pixel_at (cr, 100, 100), ==, 0xff000000 | act_colour_of_id (2));
}

static void
test_neighbours_differ_in_colour (void)
{
  g_autofree ActPalette *palette = g_new0 (ActPalette, 1);
  const cairo_matrix_t view = { .xx = 1, .yy = 1 };
  Scene near, far;
  scene_init (&near, 1, 0);
  scene_init (&far, 1, 500);

  g_assert_cmphex (act_palette_choose (palette, 1, &near.activity.line, &view), ==,
                   act_colour_of_id (1));
  g_assert_cmphex (act_palette_choose (palette, 1, &far.activity.line, &view), ==,
                   act_colour_of_id (1));
  g_assert_cmphex (act_palette_choose (palette, 1, &near.activity.line, &view), !=,
                   act_colour_of_id (1));
}

static void
test_labels_keep_apart_and_in_view (void)
{
  g_autoptr (cairo_t) cr = canvas_new (200, 100);
  g_autoptr (ActLabels) labels = act_labels_new (cr, 12);
  const ActMapLabel label = { "7", ACT_COLOUR_INK, TRUE };
  const ActDot middle = { 100, 50 }, on_it = { 0 };

  g_assert_true (act_labels_try (labels, &label, middle, on_it, 0));
  g_assert_false (act_labels_try (labels, &label, (ActDot){ 110, 55 }, on_it, 0));
  g_assert_true (act_labels_try (labels, &label, middle, (ActDot){ 1, 0 }, 15));
  g_assert_false (act_labels_try (labels, &label, (ActDot){ 2, 50 }, on_it, 0));
}

static void
test_the_page_is_the_same_in_any_units (void)
{
  Scene near, far;
  scene_init (&near, 1, 0);
  scene_init (&far, 1e-3, 5e6);
  far.picture.flip_y = TRUE;
  ActPage a = act_picture_lay_out (&near.picture), b = act_picture_lay_out (&far.picture);

  g_assert_true (a.view.yy < 0 && b.view.yy > 0);
  for (guint i = 0; i < POINTS; i++) {
    ActDot p = act_view_place (&a.view, near.points[i].position);
    ActDot q = act_view_place (&b.view, far.points[i].position);
    g_assert_true (p.x > 0 && p.x < a.width);
    g_assert_cmpfloat (hypot (p.x - q.x, p.y - q.y), <, 1);
  }
}

static void
test_a_wild_fix_does_not_shrink_the_scene (void)
{
  Scene scene;
  scene_init (&scene, 1, 0);
  double scale = act_picture_lay_out (&scene.picture).view.xx;
  g_autoptr (ActPath) path = act_path_new (1000, 2, 0);

  path->samples[500].position[0] = 1e6;
  scene.picture.paths = &(GPtrArray){ (gpointer[]){ path }, 1 };
  g_assert_cmpfloat (act_picture_lay_out (&scene.picture).view.xx, ==, scale);
}

/* Returns: (transfer full) (nullable): the file that @picture is saved as */
static char *
save (const ActPicture *picture, const char *name, GError **error)
{
  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char *bytes = NULL;

  if (act_picture_save (picture, path, error))
    g_assert_true (g_file_get_contents (path, &bytes, NULL, NULL) && g_remove (path) == 0);
  g_assert_cmpint (g_rmdir (folder), ==, 0);
  return bytes;
}

static void
test_names_are_not_markup (void)
{
  Scene scene;
  scene_init (&scene, 1, 0);
  scene.picture.title = scene.activity.name = "<b>Störgatan & a name far too long for a label";
  g_autofree char *svg = save (&scene.picture, "a.svg", NULL);

  g_assert_nonnull (strstr (svg, "</svg>"));
  g_assert_null (strstr (svg, "<b>"));
}

static void
test_empty_and_motionless_maps_are_drawn (void)
{
  Scene scene;
  scene_init (&scene, 0, 7);
  for (guint n = 0; n <= 1; n++) {
    scene.map.n_activities = n;
    g_autofree char *png = save (&scene.picture, "a.PNG", NULL);
    g_assert_true (g_str_has_prefix (png, "\x89PNG"));
  }
}

static void
test_other_formats_are_refused (void)
{
  g_autoptr (GError) error = NULL;
  Scene scene;
  scene_init (&scene, 1, 0);

  g_assert_null (save (&scene.picture, "a.actmodel", &error));
  g_assert_error (error, ACT_ERROR, ACT_ERROR_SETTING);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/picture/width", test_a_ribbon_has_its_true_width);
  g_test_add_func ("/picture/stops", test_stops_are_marked);
  g_test_add_func ("/picture/routes", test_only_routes_with_an_id_are_drawn);
  g_test_add_func ("/picture/colours", test_neighbours_differ_in_colour);
  g_test_add_func ("/picture/labels", test_labels_keep_apart_and_in_view);
  g_test_add_func ("/picture/units", test_the_page_is_the_same_in_any_units);
  g_test_add_func ("/picture/wild-fix", test_a_wild_fix_does_not_shrink_the_scene);
  g_test_add_func ("/picture/markup", test_names_are_not_markup);
  g_test_add_func ("/picture/empty", test_empty_and_motionless_maps_are_drawn);
  g_test_add_func ("/picture/formats", test_other_formats_are_refused);
  return g_test_run ();
}
