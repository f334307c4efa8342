/* A picture is two films: the backdrop, which is kept until the model or the view changes, and the
 * objects, which are drawn each time. */
#include "core/draw/overlay.h"
#include "core/draw/actor.h"
#include "core/draw/canvas.h"
#include "core/draw/palette.h"
#include "core/model/model.h"
#include <math.h>

/* Lines and text are sized for a picture of this area, and grow with a larger one. */
#define PLAIN_AREA (1280.0 * 720.0)
#define LEAST_ZOOM 0.85

#define LABEL_SIZE 12.0

/* A busy scene has a new model with nearly every picture. Its backdrop is kept for this many
 * pictures, or for this long if that is sooner. */
#define BACKDROP_LIFE 50
#define BACKDROP_TIME (2 * ACT_SECOND)

/* In a crowd only this many objects get more than a body, as more could not be read. */
#define MAX_DETAILED 64

/* A less likely activity is not named. */
#define LEAST_ODDS 0.2

typedef void (*Layer) (const ActAppearance *self, cairo_t *cr);

typedef struct {
  ActFilm *film;
  ActModel *model;
  ActColour *colours; /* of the model's activities, or %NULL if they are not shown */
  ActLens lens;
  ActShow show;
  gint64 time; /* of the frame for which it was drawn */
  guint age;   /* in pictures */
} Backdrop;

struct _ActOverlay {
  ActCast *cast;
  ActFrame *frame; /* the last, or %NULL */
  ActCalibration *calibration;
  ActOverlayStats stats;

  gboolean blank;
  ActCanvas canvas;
  double zoom;
  ActDot size; /* in the units of drawing, which are `zoom` pixels */
  cairo_surface_t *surface;
  Backdrop backdrop;
  GArray *names; /* cairo_rectangle_t: where the backdrop has text */
  ActFilm *film;
};

ActOverlay *
act_overlay_new (void)
{
  ActOverlay *self = g_new0 (ActOverlay, 1);

  self->cast = act_cast_new ();
  self->names = g_array_new (FALSE, FALSE, sizeof (cairo_rectangle_t));
  return self;
}

static void
drop_layout (ActOverlay *self)
{
  g_clear_pointer (&self->surface, cairo_surface_destroy);
  g_clear_pointer (&self->film, act_film_free);
  g_clear_pointer (&self->backdrop.film, act_film_free);
  g_clear_object (&self->backdrop.model);
  g_free (self->backdrop.colours);
  self->backdrop = (Backdrop){ 0 };
}

void
act_overlay_free (ActOverlay *self)
{
  drop_layout (self);
  act_cast_free (self->cast);
  g_array_unref (self->names);
  g_clear_pointer (&self->frame, act_frame_unref);
  g_free (self->calibration);
  g_free (self);
}

gboolean
act_overlay_set_layout (ActOverlay *self, const ActLayout *layout, gboolean blank)
{
  drop_layout (self);
  self->blank = blank;
  self->zoom = fmax (sqrt ((double) layout->width * layout->height / PLAIN_AREA), LEAST_ZOOM);
  self->size = (ActDot){ layout->width / self->zoom, layout->height / self->zoom };
  self->surface = act_film_create_surface (layout);
  self->film = act_film_new (layout);
  self->backdrop.film = act_film_new (layout);
  return cairo_surface_status (self->surface) == CAIRO_STATUS_SUCCESS;
}

void
act_overlay_set_calibration (ActOverlay *self, const ActCalibration *calibration)
{
  g_free (self->calibration);
  self->calibration = g_memdup2 (calibration, sizeof *calibration);
}

void
act_overlay_note_events (ActOverlay *self, ActFrame *frame)
{
  act_cast_update (self->cast, frame);
}

void
act_overlay_update (ActOverlay *self, ActFrame *frame)
{
  act_cast_update (self->cast, frame);
  g_clear_pointer (&self->frame, act_frame_unref);
  self->frame = act_frame_ref (frame);
}

static const ActMap *
map_of (gpointer model)
{
  return model ? act_model_get_map (model) : NULL;
}

static cairo_t *
begin_drawing (const ActOverlay *self)
{
  cairo_t *cr = cairo_create (self->surface);

  cairo_scale (cr, self->zoom, self->zoom);
  cairo_set_antialias (cr, CAIRO_ANTIALIAS_FAST);
  cairo_set_tolerance (cr, 0.25);
  return cr;
}

static void
renew_backdrop (ActOverlay *self, const ActLens *lens, ActShow show)
{
  Backdrop *backdrop = &self->backdrop;
  ActModel *model = ACT_MODEL (self->frame->model);
  gboolean old =
      backdrop->age >= BACKDROP_LIFE || self->frame->time >= backdrop->time + BACKDROP_TIME;
  gboolean outdated = old && model != backdrop->model;

  backdrop->age = MIN (backdrop->age + 1, BACKDROP_LIFE);
  if (!outdated && show == backdrop->show && act_lens_equal (lens, &backdrop->lens))
    return;
  g_set_object (&backdrop->model, model);
  g_clear_pointer (&backdrop->colours, g_free);
  *backdrop = (Backdrop){ backdrop->film, model, NULL, *lens, show, self->frame->time };
  g_array_set_size (self->names, 0);

  cairo_t *cr = begin_drawing (self);
  if (self->blank)
    act_canvas_draw (cr, lens, self->frame->space, self->size);
  if (model && show & ACT_SHOW_ACTIVITIES) {
    backdrop->colours = g_new (ActColour, map_of (model)->n_activities);
    act_lens_draw_map (lens, cr, map_of (model), backdrop->colours, self->names);
  }
  cairo_destroy (cr);
  act_film_develop (backdrop->film, self->surface);
  self->stats.backdrops++;
}

/* An object has the colour of its activity's ribbon. */
static void
recognise (const ActOverlay *self, ActAppearance *appearance)
{
  const ActActor *actor = appearance->actor;
  const ActFrame *frame = actor->frame;
  const ActRanking *ranking =
      frame->recognitions ? &frame->recognitions[actor->index].activities : NULL;

  appearance->colour = frame->recognitions ? ACT_COLOUR_GREY : act_colour_of_id (actor->number);
  if (ranking && ranking->n > 0 && ranking->items[0].p >= LEAST_ODDS) {
    guint id = ranking->items[0].id;
    const Backdrop *backdrop = &self->backdrop;
    int index = act_map_find_activity (map_of (frame->model), id);
    int drawn = backdrop->colours ? act_map_find_activity (map_of (backdrop->model), id) : -1;

    appearance->activity = index < 0 ? NULL : &map_of (frame->model)->activities[index];
    appearance->p = ranking->items[0].p;
    appearance->colour = drawn < 0 ? act_colour_of_id (id) : backdrop->colours[drawn];
  }
  if (act_actor_get_warning (actor))
    appearance->colour = ACT_COLOUR_STOP;
}

/* Returns: (transfer full) (element-type ActAppearance): those of @actors that can be seen */
static GArray *
list_appearances (const ActOverlay *self, const GPtrArray *actors, gint64 time)
{
  GArray *appearances = g_array_new (FALSE, FALSE, sizeof (ActAppearance));

  for (guint i = 0; i < actors->len; i++) {
    ActAppearance appearance = { actors->pdata[i], &self->backdrop.lens };
    double age = (double) (time - appearance.actor->frame->time) / ACT_SECOND;
    recognise (self, &appearance);
    if (act_appearance_place (&appearance, age))
      g_array_append_val (appearances, appearance);
  }
  return appearances;
}

/* Paints the first @most, and the most important last, to lie on top. */
static void
paint (cairo_t *cr, const GArray *appearances, Layer layer, guint most)
{
  for (guint i = MIN (appearances->len, most); i > 0; i--)
    layer (&g_array_index (appearances, ActAppearance, i - 1), cr);
}

static void
label (cairo_t *cr, const GArray *appearances, ActDot size)
{
  g_autoptr (ActLabels) labels = act_labels_new (cr, LABEL_SIZE);
  guint n = MIN (appearances->len, MAX_DETAILED);

  for (guint i = 0; i < n; i++)
    act_labels_avoid (labels, g_array_index (appearances, ActAppearance, i).box_centre,
                      2 * ACT_MARKER_RADIUS);
  for (guint i = 0; i < n; i++)
    act_appearance_draw_label (&g_array_index (appearances, ActAppearance, i), labels,
                               (ActDot){ size.x / 2, size.y / 2 });
}

/* Trails and predictions run along the ribbons, and must seem to pass under their names. */
static void
uncover_names (cairo_t *cr, const GArray *names)
{
  cairo_save (cr);
  cairo_set_antialias (cr, CAIRO_ANTIALIAS_NONE);
  cairo_set_operator (cr, CAIRO_OPERATOR_CLEAR);
  for (guint i = 0; i < names->len; i++) {
    const cairo_rectangle_t *name = &g_array_index (names, cairo_rectangle_t, i);
    cairo_rectangle (cr, name->x, name->y, name->width, name->height);
  }
  cairo_fill (cr);
  cairo_restore (cr);
}

static void
draw_objects (ActOverlay *self, const GArray *appearances, ActShow show, gint64 time)
{
  cairo_t *cr = begin_drawing (self);

  if (show & ACT_SHOW_PREDICTIONS)
    paint (cr, appearances, act_appearance_draw_predictions, MAX_DETAILED);
  if (show & ACT_SHOW_TRAILS)
    paint (cr, appearances, act_appearance_draw_trail, MAX_DETAILED);
  uncover_names (cr, self->names);
  if (show & ACT_SHOW_OBJECTS)
    paint (cr, appearances, act_appearance_draw_body, G_MAXUINT);
  if (show & ACT_SHOW_LABELS)
    label (cr, appearances, self->size);
  if (self->blank)
    act_canvas_draw_clock (cr, self->frame, time, self->size);
  cairo_destroy (cr);
  act_film_develop (self->film, self->surface);
}

void
act_overlay_draw (ActOverlay *self, const ActOverlaySettings *settings, gint64 ahead,
                  const ActPlane planes[ACT_MAX_CHANNELS])
{
  const ActFrame *frame = self->frame;
  if (!frame)
    return;

  g_autoptr (GPtrArray) actors = act_cast_list (self->cast, frame->time + ahead);
  ActLens lens = self->blank
                     ? act_canvas_follow (&self->canvas, frame->space, map_of (frame->model),
                                          actors, self->size, settings->flip_y)
                     : act_lens_of_video (frame->space, self->calibration, self->size, self->zoom);
  renew_backdrop (self, &lens, settings->show);

  g_autoptr (GArray) appearances = list_appearances (self, actors, frame->time + ahead);
  draw_objects (self, appearances, settings->show, frame->time + ahead);
  act_film_lay (self->backdrop.film, planes);
  act_film_lay (self->film, planes);
  self->stats.pictures++;
}

ActOverlayStats
act_overlay_get_stats (const ActOverlay *self)
{
  return self->stats;
}
