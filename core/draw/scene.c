#include "core/draw/scene.h"
#include "core/draw/painter.h"
#include "core/draw/palette.h"
#include "core/draw/ribbon.h"
#include "core/track/path.h"
#include <math.h>

/* Up to this many ribbons are drawn at full size; more are drawn finer, down to a limit. */
#define ROOMY_COUNT 30.0
#define FINEST 0.6

/* Ribbons that lie deeper than this, on average, are drawn paler. */
#define ROOMY_DEPTH 0.5

/* The thickest line has this many times the evidence that a track usually travels on. */
#define BUSY_OVER_USUAL 2.0

/* A figure that is shorter in the picture is only a line. */
#define MIN_DECORATED_LENGTH 14.0

/* More labels than this would hide the map. */
#define MAX_NAMES 48
#define MAX_ZONE_NAMES 32
#define MAX_WAITS 10

/* Pixels. A track's finer detail cannot be seen, and would be most of the work on a large map. */
#define LEAST_STEP 2.0

#define MIN_ZONE_RADIUS 7.0

/* The step in the length of the line from a zone to its label. */
#define LEADER 30.0

/* A backdrop must not hide what moves on it. Its arrows are this much smaller, only so many of the
 * busiest activities have them, and when some go without, only a few are named. */
#define BACKDROP_SIZE 0.75
#define MAX_BACKDROP_ARROWS 32
#define CROWDED_BACKDROP_NAMES 12

typedef void (*Layer) (const ActPainter *self, const ActMapFigure *figure);
typedef gboolean (*Annotation) (const ActPainter *self, const ActMapFigure *figure);

void
act_draw_tracks (cairo_t *cr, const cairo_matrix_t *view, const GPtrArray *paths)
{
  cairo_save (cr);
  cairo_set_line_width (cr, 0.8);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_BEVEL);
  act_pen_set_colour (cr, ACT_COLOUR_GREY, CLAMP (100.0 / (paths->len + 1.0), 0.02, 0.3));
  for (guint i = 0; i < paths->len; i++) {
    const ActPath *path = paths->pdata[i];
    ActDot last = { INFINITY, INFINITY };
    for (guint j = 0; j < path->n; j++) {
      ActDot dot = act_view_place (view, path->samples[j].position);
      if (j + 1 < path->n && fabs (dot.x - last.x) + fabs (dot.y - last.y) < LEAST_STEP)
        continue;
      cairo_line_to (cr, dot.x, dot.y);
      last = dot;
    }
    cairo_stroke (cr);
  }
  cairo_restore (cr);
}

/* The distance that all its tracks have travelled on it. */
static double
traffic (const ActMapFigure *figure)
{
  return figure->evidence * figure->line->length;
}

static int
by_falling_traffic (gconstpointer a, gconstpointer b)
{
  return (traffic (a) < traffic (b)) - (traffic (a) > traffic (b));
}

/* The lanes of one route share a colour. */
static void
choose_colours (GArray *figures, const cairo_matrix_t *view)
{
  g_autofree ActPalette *palette = g_new0 (ActPalette, 1);
  g_autoptr (GHashTable) firsts = g_hash_table_new (g_int_hash, g_int_equal);
  for (guint i = 0; i < figures->len; i++) {
    ActMapFigure *figure = &g_array_index (figures, ActMapFigure, i);
    const ActMapFigure *first = g_hash_table_lookup (firsts, &figure->id);
    figure->colour =
        first ? first->colour : act_palette_choose (palette, figure->id, figure->line, view);
    g_hash_table_insert (firsts, &figure->id, figure);
  }
}

GArray *
act_draw_list_figures (const ActMap *map, ActDrawSubject subject, const cairo_matrix_t *view)
{
  GArray *figures = g_array_new (FALSE, FALSE, sizeof (ActMapFigure));

  for (guint i = 0; subject == ACT_DRAW_ACTIVITIES && i < map->n_activities; i++) {
    const ActMapActivity *activity = &map->activities[i];
    ActMapFigure figure = { activity->id, activity->name, activity->evidence, &activity->line };
    g_array_append_val (figures, figure);
  }
  for (guint i = 0; subject == ACT_DRAW_ROUTES && i < map->n_routes; i++) {
    const ActMapRoute *route = &map->routes[i];
    ActMapFigure figure = { route->id, route->name, route->evidence, &route->line };
    if (route->id != ACT_NO_ID)
      g_array_append_val (figures, figure);
  }
  g_array_sort (figures, by_falling_traffic);
  choose_colours (figures, view);
  return figures;
}

/* How many ribbons would lie on each other if they were spread evenly over the picture. */
static double
measure_depth (const ActPainter *self, const GArray *figures)
{
  double area = 0.0;
  ActDot low, high;

  for (guint i = 0; i < figures->len; i++) {
    const ActMapFigure *figure = &g_array_index (figures, ActMapFigure, i);
    for (guint j = 0; j < figure->line->n; j++) {
      ActRib rib = act_ribbon_rib (figure->line, self->view, j);
      if (cairo_in_clip (self->cr, rib.at.x, rib.at.y))
        area += 2.0 * rib.half_width * act_painter_measure (self, figure) / figure->line->n;
    }
  }
  cairo_clip_extents (self->cr, &low.x, &low.y, &high.x, &high.y);
  return area / ((high.x - low.x) * (high.y - low.y));
}

/* Sets the sizes and the tint to suit how many @figures there are. */
static void
adapt (ActPainter *self, const GArray *figures)
{
  double total = 0.0, weighted = 0.0;

  for (guint i = 0; i < figures->len; i++) {
    const ActMapFigure *figure = &g_array_index (figures, ActMapFigure, i);
    total += traffic (figure);
    weighted += traffic (figure) * figure->evidence;
  }
  self->busy = total > 0.0 ? BUSY_OVER_USUAL * weighted / total : 0.0;
  self->size = CLAMP (pow (ROOMY_COUNT / (figures->len + 1.0), 0.25), FINEST, 1.0);
  self->tint = ROOMY_DEPTH / fmax (measure_depth (self, figures), ROOMY_DEPTH);
}

/* Paints those of at least @min_length, the busiest last, to lie on top. */
static void
paint (const ActPainter *self, const GArray *figures, Layer layer, double min_length)
{
  for (guint i = figures->len; i > 0; i--) {
    const ActMapFigure *figure = &g_array_index (figures, ActMapFigure, i - 1);
    if (act_painter_measure (self, figure) >= min_length)
      layer (self, figure);
  }
}

/* The busiest are labelled first, to get the room. In a crowd, the shortest are not. */
static void
annotate (const ActPainter *self, const GArray *figures, Annotation annotation, guint most)
{
  for (guint i = 0, drawn = 0; i < figures->len && drawn < most; i++) {
    const ActMapFigure *figure = &g_array_index (figures, ActMapFigure, i);
    if (figures->len <= MAX_NAMES || act_painter_measure (self, figure) >= MIN_DECORATED_LENGTH)
      drawn += annotation (self, figure);
  }
}

static void
draw_transitions (const ActPainter *self, const ActMap *map)
{
  for (guint i = 0; i < map->n_transitions; i++) {
    const ActMapLine *from = &map->activities[map->transitions[i].from].line;
    const ActMapLine *to = &map->activities[map->transitions[i].to].line;
    const ActMapPoint ends[] = { from->points[from->n - 1], to->points[0] };
    act_ribbon_trace_middle (self->cr, &(ActMapLine){ .n = 2, .points = ends }, self->view);
  }
  cairo_set_line_width (self->cr, self->size);
  act_pen_set_colour (self->cr, ACT_COLOUR_INK, 0.6 * self->tint);
  cairo_stroke (self->cr);
}

static double
zone_radius (const ActPainter *self, const ActMapZone *zone)
{
  return MAX (zone->radius * act_view_scale (self->view), MIN_ZONE_RADIUS);
}

static void
draw_zone (const ActPainter *self, const ActMapZone *zone)
{
  act_pen_zone (self->cr, act_view_place (self->view, zone->centre), zone_radius (self, zone),
                zone->is_exit);
}

/* Tries all around, beginning on the side that faces away from the middle of the picture. Zones
 * overlap, so a line joins each to its label. */
static gboolean
label_zone (const ActPainter *self, const ActMapZone *zone)
{
  static const int eighths[] = { 0, 1, -1, 2, -2, 3, -3, 4 };
  g_autofree char *text = g_strdup_printf ("%s %u%s%s", zone->is_exit ? "out" : "in", zone->id,
                                           zone->name ? " " : "", zone->name ? zone->name : "");
  ActMapLabel label = { text, zone->is_exit ? ACT_COLOUR_EXIT : ACT_COLOUR_ENTRY, TRUE, TRUE };
  ActDot centre = act_view_place (self->view, zone->centre), low, high;
  if (!cairo_in_clip (self->cr, centre.x, centre.y))
    return FALSE;

  cairo_clip_extents (self->cr, &low.x, &low.y, &high.x, &high.y);
  double outwards = atan2 (2.0 * centre.y - low.y - high.y, 2.0 * centre.x - low.x - high.x);
  double nearest = CLAMP (zone_radius (self, zone), LEADER / 2, LEADER);
  for (guint i = 0; i < 2 * G_N_ELEMENTS (eighths); i++) {
    guint ring = i / G_N_ELEMENTS (eighths);
    double angle = outwards + eighths[i % G_N_ELEMENTS (eighths)] * G_PI_4;
    if (act_labels_try (self->labels, &label, centre, (ActDot){ cos (angle), sin (angle) },
                        nearest + ring * LEADER))
      return TRUE;
  }
  return FALSE;
}

static int
by_importance (gconstpointer a, gconstpointer b)
{
  const ActMapZone *x = a, *y = b;
  if (!x->name != !y->name)
    return x->name ? -1 : 1;
  return (x->evidence < y->evidence) - (x->evidence > y->evidence);
}

static void
label_zones (const ActPainter *self, const ActMap *map)
{
  g_autoptr (GArray) zones = g_array_new (FALSE, FALSE, sizeof (ActMapZone));
  g_array_append_vals (zones, map->zones, map->n_zones);
  g_array_sort (zones, by_importance);
  for (guint i = 0; i < MIN (zones->len, MAX_ZONE_NAMES); i++)
    act_labels_avoid (self->labels,
                      act_view_place (self->view, g_array_index (zones, ActMapZone, i).centre),
                      MIN_ZONE_RADIUS);
  for (guint i = 0, drawn = 0; i < zones->len && drawn < MAX_ZONE_NAMES; i++)
    drawn += label_zone (self, &g_array_index (zones, ActMapZone, i));
}

/* What a user has named is labelled before all else. */
static gboolean
label_if_named (const ActPainter *self, const ActMapFigure *figure)
{
  return figure->name && act_paint_name (self, figure);
}

static gboolean
label_if_nameless (const ActPainter *self, const ActMapFigure *figure)
{
  return !figure->name && act_paint_name (self, figure);
}

void
act_draw_map (cairo_t *cr, const cairo_matrix_t *view, const ActMap *map, ActDrawSubject subject)
{
  g_autoptr (GArray) figures = act_draw_list_figures (map, subject, view);
  ActPainter painter = { cr, view };

  adapt (&painter, figures);
  g_autoptr (ActLabels) labels = act_labels_new (cr, 5.0 + 7.0 * painter.size);
  painter.labels = labels;

  cairo_save (cr);
  paint (&painter, figures, act_paint_area, 0.0);
  for (guint i = 0; i < map->n_zones; i++)
    draw_zone (&painter, &map->zones[i]);
  if (subject == ACT_DRAW_ACTIVITIES)
    draw_transitions (&painter, map);
  paint (&painter, figures, act_paint_stops, MIN_DECORATED_LENGTH);
  paint (&painter, figures, act_paint_middle, 0.0);
  paint (&painter, figures, act_paint_start, MIN_DECORATED_LENGTH);
  paint (&painter, figures, act_paint_arrows, MIN_DECORATED_LENGTH);

  label_zones (&painter, map);
  annotate (&painter, figures, label_if_named, MAX_NAMES);
  annotate (&painter, figures, label_if_nameless, MAX_NAMES);
  if (subject == ACT_DRAW_ACTIVITIES)
    annotate (&painter, figures, act_paint_wait, MAX_WAITS);
  cairo_restore (cr);
}

void
act_draw_backdrop (cairo_t *cr, const cairo_matrix_t *view, const ActMap *map, ActColour *colours,
                   GArray *names)
{
  g_autoptr (GArray) figures = act_draw_list_figures (map, ACT_DRAW_ACTIVITIES, view);
  ActPainter painter = { cr, view };

  adapt (&painter, figures);
  g_autoptr (ActLabels) labels = act_labels_new (cr, 5.0 + 6.0 * painter.size);
  painter.labels = labels;

  for (guint i = 0; i < figures->len; i++) {
    const ActMapFigure *figure = &g_array_index (figures, ActMapFigure, i);
    colours[act_map_find_activity (map, figure->id)] = figure->colour;
  }

  cairo_save (cr);
  paint (&painter, figures, act_paint_area, 0.0);
  paint (&painter, figures, act_paint_thread, 0.0);
  painter.size *= BACKDROP_SIZE;
  g_array_set_size (figures, MIN (figures->len, MAX_BACKDROP_ARROWS));
  paint (&painter, figures, act_paint_arrows, MIN_DECORATED_LENGTH);
  annotate (&painter, figures, act_paint_name,
            map->n_activities > MAX_BACKDROP_ARROWS ? CROWDED_BACKDROP_NAMES : MAX_NAMES);
  act_labels_list_texts (labels, names);
  cairo_restore (cr);
}
