#include "core/draw/scene.h"
#include "core/draw/labels.h"
#include "core/draw/ribbon.h"
#include <math.h>

/* Up to this many ribbons are drawn at full size; more are drawn finer, down to a limit. */
#define ROOMY_COUNT 30.0
#define FINEST 0.6

#define ARROW_SPACING 260.0
#define MIN_ZONE_RADIUS 7.0

/* A place where a smaller share of the tracks stand is not marked. */
#define MIN_STOP_SHARE 0.05

/* An activity or a route. */
typedef struct {
  guint id;
  const char *name;
  double evidence;
  const ActMapLine *line;
} Way;

typedef struct {
  cairo_t *cr;
  const cairo_matrix_t *view;
  ActLabels *labels;
  double size; /* 1 for a roomy map, and less for a crowded one */
  double most_evidence;
} Painter;

typedef void (*Layer) (const Painter *self, const Way *way);

void
act_draw_tracks (cairo_t *cr, const cairo_matrix_t *view, const GPtrArray *paths)
{
  cairo_save (cr);
  cairo_set_line_width (cr, 0.8);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_BEVEL);
  act_pen_set_colour (cr, ACT_COLOUR_GREY, CLAMP (4.0 / sqrt (paths->len + 1.0), 0.03, 0.4));
  for (guint i = 0; i < paths->len; i++) {
    const ActPath *path = paths->pdata[i];
    for (guint j = 0; j < path->n; j++) {
      ActDot dot = act_view_place (view, path->samples[j].position);
      cairo_line_to (cr, dot.x, dot.y);
    }
    cairo_stroke (cr);
  }
  cairo_restore (cr);
}

static int
by_falling_evidence (gconstpointer a, gconstpointer b)
{
  double first = ((const Way *) a)->evidence, second = ((const Way *) b)->evidence;
  return (first < second) - (first > second);
}

/* Returns: (transfer full) (element-type Way): the busiest first */
static GArray *
list_ways (const ActMap *map, ActDrawSubject subject)
{
  GArray *ways = g_array_new (FALSE, FALSE, sizeof (Way));

  for (guint i = 0; subject == ACT_DRAW_ACTIVITIES && i < map->n_activities; i++) {
    const ActMapActivity *activity = &map->activities[i];
    Way way = { activity->id, activity->name, activity->evidence, &activity->line };
    g_array_append_val (ways, way);
  }
  for (guint i = 0; subject == ACT_DRAW_ROUTES && i < map->n_routes; i++) {
    const ActMapRoute *route = &map->routes[i];
    Way way = { route->id, route->name, route->evidence, &route->line };
    if (route->id != ACT_NO_ID)
      g_array_append_val (ways, way);
  }
  g_array_sort (ways, by_falling_evidence);
  return ways;
}

/* From 0 to 1. The root keeps quiet ways visible beside busy ones. */
static double
prominence (const Painter *self, const Way *way)
{
  return self->most_evidence > 0.0 ? sqrt (way->evidence / self->most_evidence) : 1.0;
}

static double
line_width (const Painter *self, const Way *way)
{
  return self->size * (1.0 + 4.5 * prominence (self, way));
}

/* The cross-section at @share of the way along. */
static ActRib
rib_at (const Painter *self, const Way *way, double share)
{
  return act_ribbon_rib (way->line, self->view, share * (way->line->n - 1));
}

static void
draw_area (const Painter *self, const Way *way)
{
  act_ribbon_trace_area (self->cr, way->line, self->view);
  act_pen_set_colour (self->cr, act_colour_of_id (way->id),
                      self->size * (0.06 + 0.2 * prominence (self, way)));
  cairo_fill (self->cr);
}

static void
draw_middle (const Painter *self, const Way *way)
{
  act_ribbon_trace_middle (self->cr, way->line, self->view);
  act_pen_stroke_edged (self->cr, act_colour_of_id (way->id), line_width (self, way));
}

/* Each arrow is late in its stretch, which leaves the middle to the label. */
static void
draw_arrows (const Painter *self, const Way *way)
{
  double length = way->line->length * act_view_scale (self->view);
  double size = MIN (7.0 * self->size + 2.0 * line_width (self, way), 0.7 * length);
  guint count = (guint) CLAMP (length / ARROW_SPACING, 1.0, way->line->n);

  for (guint i = 0; i < count; i++) {
    ActRib rib = rib_at (self, way, (i + 0.8) / count);
    act_pen_arrow (self->cr, rib.at, rib.heading, size, act_colour_of_id (way->id));
    act_labels_avoid (self->labels, rib.at, 0.6 * size);
  }
}

/* The cross-section where tracks stand after point @index, never too narrow to see. */
static ActRib
stop_rib (const Painter *self, const Way *way, guint index)
{
  ActRib rib = act_ribbon_rib (way->line, self->view, index + 0.5);
  rib.half_width = CLAMP (rib.half_width, 6.0 * self->size, 14.0 * self->size);
  return rib;
}

static void
draw_stops (const Painter *self, const Way *way)
{
  for (guint i = 0; i < way->line->n; i++) {
    double share = way->line->points[i].stops;
    if (share < MIN_STOP_SHARE)
      continue;
    ActRib rib = stop_rib (self, way, i);
    act_pen_stop (self->cr, rib.at, rib.heading, rib.half_width, sqrt (share));
  }
}

/* Tries either side of the line. */
static gboolean
label_beside (const Painter *self, const ActLabel *label, ActRib rib, double clearance)
{
  ActDot left = { -rib.heading.y, rib.heading.x }, right = { -left.x, -left.y };
  return act_labels_try (self->labels, label, rib.at, left, clearance)
         || act_labels_try (self->labels, label, rib.at, right, clearance);
}

static void
label_way (const Painter *self, const Way *way)
{
  static const double shares[] = { 0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.9, 0.1 };
  g_autofree char *text =
      way->name ? g_strdup_printf ("%u %s", way->id, way->name) : g_strdup_printf ("%u", way->id);
  ActLabel label = { text, act_colour_of_id (way->id), TRUE };

  for (guint i = 0; i < G_N_ELEMENTS (shares); i++)
    if (act_labels_try (self->labels, &label, rib_at (self, way, shares[i]).at, (ActDot){ 0 }, 0.0))
      return;
  label_beside (self, &label, rib_at (self, way, 0.5), line_width (self, way) + 2.0);
}

/* At the stop that costs most time: how many stand there, and for how long. */
static void
label_longest_stop (const Painter *self, const Way *way)
{
  const ActMapPoint *points = way->line->points, *longest = NULL;
  for (const ActMapPoint *p = points; p < points + way->line->n; p++)
    if (p->stops >= MIN_STOP_SHARE && (!longest || p->dwell > longest->dwell))
      longest = p;
  if (!longest)
    return;

  char seconds[G_ASCII_DTOSTR_BUF_SIZE];
  double wait = longest->dwell / longest->stops;
  g_ascii_formatd (seconds, sizeof seconds, wait < 10.0 ? "%.2g" : "%.0f", wait);
  g_autofree char *text = g_strdup_printf ("%.0f%% wait %s s", 100.0 * longest->stops, seconds);
  ActRib rib = stop_rib (self, way, longest - points);
  label_beside (self, &(ActLabel){ text, ACT_COLOUR_STOP, FALSE }, rib, rib.half_width + 2.0);
}

/* The busiest are drawn last, to lie on top. */
static void
paint (const Painter *self, const GArray *ways, Layer layer)
{
  for (guint i = ways->len; i > 0; i--)
    layer (self, &g_array_index (ways, Way, i - 1));
}

/* The busiest are labelled first, to get the room. */
static void
annotate (const Painter *self, const GArray *ways, Layer layer)
{
  for (guint i = 0; i < ways->len; i++)
    layer (self, &g_array_index (ways, Way, i));
}

static void
draw_transitions (const Painter *self, const ActMap *map)
{
  for (guint i = 0; i < map->n_transitions; i++) {
    const ActMapLine *from = &map->activities[map->transitions[i].from].line;
    const ActMapLine *to = &map->activities[map->transitions[i].to].line;
    const ActMapPoint ends[] = { from->points[from->n - 1], to->points[0] };
    act_ribbon_trace_middle (self->cr, &(ActMapLine){ .n = 2, .points = ends }, self->view);
  }
  cairo_set_line_width (self->cr, self->size);
  act_pen_set_colour (self->cr, ACT_COLOUR_INK, 0.6);
  cairo_stroke (self->cr);
}

/* A dot where a way begins, to tell it from the one before. */
static void
draw_start (const Painter *self, const Way *way)
{
  ActDot at = rib_at (self, way, 0.0).at;
  cairo_arc (self->cr, at.x, at.y, 0.5 * line_width (self, way) + 1.5 * self->size, 0.0,
             2.0 * G_PI);
  act_pen_set_colour (self->cr, ACT_COLOUR_WHITE, 1.0);
  cairo_fill_preserve (self->cr);
  cairo_set_line_width (self->cr, 1.5 * self->size);
  act_pen_set_colour (self->cr, act_colour_of_id (way->id), 1.0);
  cairo_stroke (self->cr);
}

static double
zone_radius (const Painter *self, const ActMapZone *zone)
{
  return MAX (zone->radius * act_view_scale (self->view), MIN_ZONE_RADIUS);
}

static void
draw_zone (const Painter *self, const ActMapZone *zone)
{
  act_pen_zone (self->cr, act_view_place (self->view, zone->centre), zone_radius (self, zone),
                zone->is_exit);
}

/* Tries around the rim, beginning on the side that faces away from the middle of the picture. */
static void
label_zone (const Painter *self, const ActMapZone *zone)
{
  static const int eighths[] = { 0, 1, -1, 2, -2, 3, -3, 4 };
  g_autofree char *text = g_strdup_printf ("%s %u", zone->is_exit ? "out" : "in", zone->id);
  ActLabel label = { text, zone->is_exit ? ACT_COLOUR_EXIT : ACT_COLOUR_ENTRY, FALSE };
  ActDot centre = act_view_place (self->view, zone->centre), low, high;

  cairo_clip_extents (self->cr, &low.x, &low.y, &high.x, &high.y);
  double outwards = atan2 (2.0 * centre.y - low.y - high.y, 2.0 * centre.x - low.x - high.x);
  for (guint i = 0; i < G_N_ELEMENTS (eighths); i++) {
    double angle = outwards + eighths[i] * G_PI_4;
    if (act_labels_try (self->labels, &label, centre, (ActDot){ cos (angle), sin (angle) },
                        zone_radius (self, zone)))
      return;
  }
}

void
act_draw_map (cairo_t *cr, const cairo_matrix_t *view, const ActMap *map, ActDrawSubject subject)
{
  g_autoptr (GArray) ways = list_ways (map, subject);
  double size = CLAMP (pow (ROOMY_COUNT / (ways->len + 1.0), 0.25), FINEST, 1.0);
  g_autoptr (ActLabels) labels = act_labels_new (cr, 5.0 + 7.0 * size);
  Painter painter = { cr, view, labels, size,
                      ways->len > 0 ? g_array_index (ways, Way, 0).evidence : 0.0 };

  cairo_save (cr);
  paint (&painter, ways, draw_area);
  for (guint i = 0; i < map->n_zones; i++)
    draw_zone (&painter, &map->zones[i]);
  if (subject == ACT_DRAW_ACTIVITIES)
    draw_transitions (&painter, map);
  paint (&painter, ways, draw_stops);
  paint (&painter, ways, draw_middle);
  paint (&painter, ways, draw_start);
  paint (&painter, ways, draw_arrows);

  annotate (&painter, ways, label_way);
  for (guint i = 0; i < map->n_zones; i++)
    label_zone (&painter, &map->zones[i]);
  annotate (&painter, ways, label_longest_stop);
  cairo_restore (cr);
}
