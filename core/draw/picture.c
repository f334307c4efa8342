#include "core/draw/picture.h"
#include "core/base/compare.h"
#include "core/base/error.h"
#include "core/draw/gallery.h"
#include "core/draw/palette.h"
#include "core/draw/ribbon.h"
#include "core/track/path.h"
#include <cairo-svg.h>
#include <math.h>

#define SCENE_SIZE 1200.0 /* of its longer side */
#define MIN_WIDTH 1000.0  /* to hold the key and the scale bar */
#define MARGIN 70.0       /* around the scene, for the labels at its edge */
#define BAND 48.0         /* above for the title, and below for the key */
#define INDENT 24.0
#define LONGEST_BAR 160.0

/* A frame is paled, so that the map stands out even at night. */
#define FRAME_OPACITY 0.7

#define COLOUR_BAND 0xf1f3f5

/* This share of the tracks' samples may lie off each edge, so that one wild fix does not shrink
 * the scene to a dot. */
#define OUTLYING_SHARE 0.002

/* The busy part of a scene leaves this share of the evidence off each edge, and then has this share
 * of its size added on each. It is shown alone if that makes it this many times larger. */
#define QUIET_SHARE 0.1
#define BUSY_MARGIN 0.25
#define WORTH_CROPPING 2.5

/* Fewer activities than this can be read however they lie. */
#define MIN_TO_CROP 50

typedef struct {
  double low, high;
} Range;

static void
include (Range *self, double centre, double radius)
{
  self->low = MIN (self->low, centre - radius);
  self->high = MAX (self->high, centre + radius);
}

static void
include_tracks (Range *self, const GPtrArray *paths, guint axis)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (double));
  for (guint i = 0; i < paths->len; i++) {
    const ActPath *path = paths->pdata[i];
    for (guint j = 0; j < path->n; j++)
      g_array_append_val (values, path->samples[j].position[axis]);
  }
  if (values->len == 0)
    return;

  guint outlying = (guint) (OUTLYING_SHARE * values->len);
  g_array_sort (values, act_compare_doubles);
  include (self, g_array_index (values, double, outlying), 0.0);
  include (self, g_array_index (values, double, values->len - 1 - outlying), 0.0);
}

static ActDot
count_pixels (cairo_surface_t *frame)
{
  return (ActDot){ cairo_image_surface_get_width (frame), cairo_image_surface_get_height (frame) };
}

static ActDot
measure_frame (const ActPicture *self)
{
  return self->frame_size.x > 0 ? self->frame_size : count_pixels (self->frame);
}

static Range
find_range (const ActPicture *self, guint axis)
{
  const ActMap *map = self->map;
  Range range = { INFINITY, -INFINITY };

  if (self->centre) {
    include (&range, self->centre[axis], 0.5 * self->span);
    return range;
  }
  if (self->frame)
    range = (Range){ 0.0, axis == 0 ? measure_frame (self).x : measure_frame (self).y };
  include_tracks (&range, self->paths, axis);
  for (guint i = 0; i < map->n_activities; i++) {
    const ActMapLine *line = &map->activities[i].line;
    for (guint j = 0; j < line->n; j++)
      include (&range, line->points[j].position[axis], 0.0);
  }
  for (guint i = 0; i < map->n_zones; i++)
    include (&range, map->zones[i].centre[axis], map->zones[i].radius);
  return range.low <= range.high ? range : (Range){ 0.0, 1.0 };
}

/* Each activity counts by its evidence, however long it is. */
static Range
find_busy_range (const ActMap *map, guint axis)
{
  typedef struct {
    double value, weight;
  } Spot;
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (Spot));
  double total = 0.0, passed = 0.0;
  for (const ActMapActivity *a = map->activities; a < map->activities + map->n_activities; a++) {
    total += a->evidence;
    for (guint j = 0; j < a->line.n; j++)
      g_array_append_vals (spots,
                           &(Spot){ a->line.points[j].position[axis], a->evidence / a->line.n }, 1);
  }
  g_array_sort (spots, act_compare_doubles);

  Range range = { INFINITY, -INFINITY };
  for (guint i = 0; i < spots->len && passed < (1.0 - QUIET_SHARE) * total; i++)
    if ((passed += g_array_index (spots, Spot, i).weight) > QUIET_SHARE * total)
      include (&range, g_array_index (spots, Spot, i).value, 0.0);
  return range;
}

/* Narrows @x and @y to the busy part, if that is worth it. Returns: whether it was */
static gboolean
crop (const ActPicture *self, Range *x, Range *y)
{
  if (self->whole || self->centre || self->frame || self->map->n_activities < MIN_TO_CROP)
    return FALSE;
  Range busy[] = { find_busy_range (self->map, 0), find_busy_range (self->map, 1) };
  double extent = MAX (busy[0].high - busy[0].low, busy[1].high - busy[1].low);
  double margin = BUSY_MARGIN * extent;
  if (!(extent > 0.0)
      || WORTH_CROPPING * (extent + 2.0 * margin) > MAX (x->high - x->low, y->high - y->low))
    return FALSE;
  *x = (Range){ busy[0].low - margin, busy[0].high + margin };
  *y = (Range){ busy[1].low - margin, busy[1].high + margin };
  return TRUE;
}

ActPage
act_picture_lay_out (const ActPicture *self)
{
  Range x = find_range (self, 0), y = find_range (self, 1);
  gboolean is_cropped = crop (self, &x, &y);
  double extent = MAX (x.high - x.low, y.high - y.low);
  double scale = SCENE_SIZE / (extent > 0.0 ? extent : 1.0);
  ActPage page = { .width = (int) MAX (scale * (x.high - x.low) + 2.0 * MARGIN, MIN_WIDTH),
                   .height = (int) (scale * (y.high - y.low) + 2.0 * (MARGIN + BAND)),
                   .is_cropped = is_cropped };

  cairo_matrix_init_translate (&page.view, 0.5 * page.width, 0.5 * page.height);
  cairo_matrix_scale (&page.view, scale, self->flip_y ? scale : -scale);
  cairo_matrix_translate (&page.view, -0.5 * (x.low + x.high), -0.5 * (y.low + y.high));
  if (self->subject == ACT_DRAW_ROUTES && !self->centre)
    page.gallery = (int) act_gallery_measure (self->map, page.width);
  page.height += page.gallery;
  return page;
}

static void
draw_title (const ActPicture *self, const ActPage *page, cairo_t *cr)
{
  ActDot at = { INDENT, 0.5 * BAND };

  act_pen_set_font (cr, 18.0, TRUE);
  at.x = act_pen_write (cr, at, ACT_COLOUR_INK, self->title) + INDENT;
  act_pen_set_font (cr, 14.0, FALSE);
  at.x = act_pen_write (cr, at, ACT_COLOUR_GREY, self->subtitle) + INDENT;
  act_pen_write (cr, at, ACT_COLOUR_STOP, page->is_cropped ? "busiest part only" : "");
}

/* Names the symbol at @at. Returns: where the next one goes */
static ActDot
name_symbol (cairo_t *cr, ActDot at, const char *text)
{
  return (ActDot){ act_pen_write (cr, (ActDot){ at.x + 14.0, at.y }, ACT_COLOUR_INK, text) + 30.0,
                   at.y };
}

static void
draw_key (const ActPicture *self, cairo_t *cr, ActDot at)
{
  const ActDot east = { 1.0, 0.0 };
  ActColour colour = act_colour_of_id (1);

  act_pen_arrow (cr, at, east, 15.0, colour);
  at = name_symbol (cr, at,
                    self->subject == ACT_DRAW_ROUTES ? "route, thicker if busier"
                                                     : "activity, thicker if busier");
  cairo_rectangle (cr, at.x - 8.0, at.y - 7.0, 16.0, 14.0);
  act_pen_set_colour (cr, colour, 0.25);
  cairo_fill (cr);
  at = name_symbol (cr, at, "95% of its tracks");
  act_pen_zone (cr, at, 8.0, FALSE);
  at = name_symbol (cr, at, "entry");
  act_pen_zone (cr, at, 8.0, TRUE);
  at = name_symbol (cr, at, "exit");
  act_pen_stop (cr, at, east, 8.0, 1.0);
  name_symbol (cr, at, "stop");
}

/* The largest of 1, 2 and 5 times a power of ten that is at most @limit. */
static double
round_length (double limit)
{
  double power = pow (10.0, floor (log10 (limit)));
  if (limit >= 5.0 * power)
    return 5.0 * power;
  return limit >= 2.0 * power ? 2.0 * power : power;
}

static char *
describe_scale (const ActPicture *self, double length)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  gboolean in_km = self->geographic && length >= 1000.0;
  const char *unit = self->geographic ? (in_km ? " km" : " m") : "";
  const char *up = self->geographic ? "north" : "y";

  g_ascii_formatd (number, sizeof number, "%g", in_km ? length / 1000.0 : length);
  return g_strdup_printf ("%s %s      %s%s", up, self->flip_y ? "↓" : "↑", number, unit);
}

void
act_picture_draw_scale_bar (const ActPicture *self, cairo_t *cr, ActDot end, double scale)
{
  double length = round_length (LONGEST_BAR / scale), start = end.x - length * scale;
  g_autofree char *text = describe_scale (self, length);

  act_pen_write (cr, (ActDot){ start - 8.0 - act_pen_measure (cr, text), end.y }, ACT_COLOUR_INK,
                 text);
  cairo_move_to (cr, start, end.y - 4.0);
  cairo_line_to (cr, start, end.y + 3.0);
  cairo_line_to (cr, end.x, end.y + 3.0);
  cairo_line_to (cr, end.x, end.y - 4.0);
  cairo_set_line_width (cr, 2.0);
  cairo_stroke (cr);
}

static void
draw_frame (const ActPicture *self, const ActPage *page, cairo_t *cr)
{
  ActDot size = measure_frame (self), pixels = count_pixels (self->frame);

  cairo_save (cr);
  cairo_transform (cr, &page->view);
  cairo_scale (cr, size.x / pixels.x, size.y / pixels.y);
  cairo_set_source_surface (cr, self->frame, 0.0, 0.0);
  cairo_paint_with_alpha (cr, FRAME_OPACITY);
  cairo_restore (cr);
}

static void
draw_page (const ActPicture *self, const ActPage *page, cairo_t *cr)
{
  cairo_rectangle_t scene = { 0.0, BAND, page->width, page->height - page->gallery - 2.0 * BAND };
  double footer = scene.height + 1.5 * BAND;

  act_pen_set_colour (cr, COLOUR_BAND, 1.0);
  cairo_paint (cr);
  draw_title (self, page, cr);
  act_pen_set_font (cr, 13.0, FALSE);
  draw_key (self, cr, (ActDot){ INDENT + 8.0, footer });
  act_picture_draw_scale_bar (self, cr, (ActDot){ page->width - INDENT, footer },
                              act_view_scale (&page->view));

  cairo_save (cr);
  cairo_rectangle (cr, scene.x, scene.y, scene.width, scene.height);
  cairo_clip (cr);
  act_pen_set_colour (cr, ACT_COLOUR_WHITE, 1.0);
  cairo_paint (cr);
  if (self->frame)
    draw_frame (self, page, cr);
  act_draw_tracks (cr, &page->view, self->paths);
  act_draw_map (cr, &page->view, self->map, self->subject);
  cairo_restore (cr);
  if (page->gallery == 0)
    return;

  cairo_save (cr);
  cairo_translate (cr, 0.0, page->height - page->gallery);
  act_gallery_draw (cr, self->map, &page->view, &scene);
  cairo_restore (cr);
}

static cairo_status_t
append_bytes (void *bytes, const unsigned char *data, unsigned int length)
{
  g_string_append_len (bytes, (const char *) data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t
encode (const ActPicture *self, gboolean as_svg, GString *bytes)
{
  ActPage page = act_picture_lay_out (self);
  cairo_surface_t *surface =
      as_svg ? cairo_svg_surface_create_for_stream (append_bytes, bytes, page.width, page.height)
             : cairo_image_surface_create (CAIRO_FORMAT_RGB24, page.width, page.height);
  cairo_t *cr = cairo_create (surface);

  if (as_svg)
    cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  draw_page (self, &page, cr);
  cairo_status_t status = cairo_status (cr);
  if (!as_svg && status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream (surface, append_bytes, bytes);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return status;
}

gboolean
act_picture_save (const ActPicture *self, const char *path, GError **error)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);
  gboolean as_svg = g_str_has_suffix (lower, ".svg");
  if (!as_svg && !g_str_has_suffix (lower, ".png")) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "%s: a picture's name must end in .png or .svg", path);
    return FALSE;
  }

  g_autoptr (GString) bytes = g_string_new (NULL);
  cairo_status_t status = encode (self, as_svg, bytes);
  if (status != CAIRO_STATUS_SUCCESS) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT, "%s cannot be drawn: %s", path,
                 cairo_status_to_string (status));
    return FALSE;
  }
  return g_file_set_contents (path, bytes->str, (gssize) bytes->len, error);
}
