#include "core/draw/actor.h"
#include "core/draw/ribbon.h"
#include <math.h>

/* A trail is at most this long in the picture, and has a point this often. */
#define TRAIL_LENGTH 110.0
#define TRAIL_STEP 7.0
#define TRAIL_POINTS 17
#define TRAIL_HALF_WIDTH 2.6

/* An ellipse of this many deviations holds 86% of a Gaussian in the plane. */
#define ELLIPSE_DEVIATIONS 2.0

/* Less likely modes are left out. So are larger ellipses, which would say little and hide much. */
#define LEAST_MODE 0.15
#define LARGEST_ELLIPSE 120.0

/* An ellipse of up to this mean radius has the full tint, and a larger one is paler. */
#define SMALL_ELLIPSE 14.0

#define VELOCITY ACT_MAX_AXES

static ActDot
push_forward (double jacobian[2][2], const double *vector)
{
  return (ActDot){ jacobian[0][0] * vector[0] + jacobian[0][1] * vector[1],
                   jacobian[1][0] * vector[0] + jacobian[1][1] * vector[1] };
}

static ActDot
step_from (ActDot from, ActDot along, double amount)
{
  return (ActDot){ from.x + amount * along.x, from.y + amount * along.y };
}

gboolean
act_appearance_place (ActAppearance *self, double age)
{
  const ActState *state = act_actor_get_state (self->actor);
  const float *box = state->box;
  ActDot scale = self->lens->box_scale;
  double jacobian[2][2];

  if (!act_lens_place (self->lens, state->position, &self->at, jacobian))
    return FALSE;
  self->velocity = push_forward (jacobian, state->velocity);
  self->at = step_from (self->at, self->velocity, age);
  self->box = (ActDot){ scale.x * box[2], scale.y * box[3] };
  ActDot corner =
      step_from (self->lens->box_origin, (ActDot){ scale.x * box[0], scale.y * box[1] }, 1);
  self->box_centre = step_from (corner, self->box, 0.5);
  self->box_centre = self->box.x > 0 ? step_from (self->box_centre, self->velocity, age) : self->at;
  return TRUE;
}

/* The unit circle under J L, where L L' is the covariance. */
static void
draw_mode (const ActAppearance *self, cairo_t *cr, const ActMode *mode)
{
  double jacobian[2][2], root = sqrt (mode->cov[0][0]), slant = mode->cov[0][1] / root;
  ActDot centre;
  if (mode->p < LEAST_MODE || !act_lens_place (self->lens, mode->mean, &centre, jacobian))
    return;

  ActDot a = push_forward (jacobian, (double[]){ root, slant });
  ActDot b = push_forward (jacobian, (double[]){ 0, sqrt (mode->cov[1][1] - slant * slant) });
  double radius = ELLIPSE_DEVIATIONS * sqrt (fabs (a.x * b.y - a.y * b.x));
  double reach = ELLIPSE_DEVIATIONS * hypot (hypot (a.x, a.y), hypot (b.x, b.y));
  if (!(radius > 1 && reach < LARGEST_ELLIPSE))
    return;

  cairo_save (cr);
  cairo_transform (cr, &(cairo_matrix_t){ a.x, a.y, b.x, b.y, centre.x, centre.y });
  cairo_arc (cr, 0, 0, ELLIPSE_DEVIATIONS, 0, 2 * G_PI);
  cairo_restore (cr);
  act_pen_set_colour (cr, self->colour,
                      (0.15 + 0.3 * mode->p) * sqrt (fmin (SMALL_ELLIPSE / radius, 1)));
  cairo_fill (cr);
}

/* The path is a chain of parabolas through the best guesses, and leaves at the object's velocity.
 */
void
act_appearance_draw_predictions (const ActAppearance *self, cairo_t *cr)
{
  const ActFrame *frame = self->actor->frame;
  ActDot from = self->at, velocity = self->velocity, to;
  double time = 0;
  if (!frame->predictions)
    return;

  const ActPrediction *first = &frame->predictions[(gsize) self->actor->index * frame->n_horizons];
  for (const ActPrediction *p = first; p < first + frame->n_horizons; p++)
    for (guint m = 0; m < p->n_modes; m++)
      draw_mode (self, cr, &p->modes[m]);

  cairo_move_to (cr, from.x, from.y);
  for (const ActPrediction *p = first; p < first + frame->n_horizons; p++) {
    if (p->horizon <= time || !act_lens_place (self->lens, p->position, &to, NULL))
      continue;
    ActDot chord = step_from (to, from, -1);
    double span =
        fmin (p->horizon - time, hypot (chord.x, chord.y) / hypot (velocity.x, velocity.y));
    ActDot leaving = step_from (from, velocity, isfinite (span) ? span / 3 : 0);
    ActDot arriving = step_from (leaving, chord, 1.0 / 3);
    cairo_curve_to (cr, leaving.x, leaving.y, arriving.x, arriving.y, to.x, to.y);
    velocity = step_from ((ActDot){ 0 }, step_from (to, arriving, -1), 3 / (p->horizon - time));
    from = to;
    time = p->horizon;
  }
  cairo_set_dash (cr, (const double[]){ 5, 3 }, 2, 0);
  cairo_set_line_width (cr, 1.8);
  act_pen_set_colour (cr, self->colour, 1);
  cairo_stroke (cr);
  cairo_set_dash (cr, NULL, 0, 0);
  cairo_arc (cr, from.x, from.y, 2.6, 0, 2 * G_PI);
  cairo_fill (cr);
}

/* Fills @points with the way that it came, newest first. Returns: how many there are */
static guint
trace_back (const ActAppearance *self, ActMapPoint points[TRAIL_POINTS])
{
  g_autoptr (ActPath) path =
      act_history_to_path (&act_actor_get_state (self->actor)->history, self->actor->frame->space);
  ActDot last = self->at, dot;
  double left = TRAIL_LENGTH;
  guint n = 0;

  points[n++] = (ActMapPoint){ { last.x, last.y } };
  for (guint i = path->n - 1; i-- > 0 && left > 0 && n < TRAIL_POINTS;) {
    if (!act_lens_place (self->lens, path->samples[i].position, &dot, NULL))
      break;
    ActDot step = step_from (dot, last, -1);
    double length = sqrt (step.x * step.x + step.y * step.y);
    if (length < TRAIL_STEP)
      continue;
    last = step_from (last, step, fmin (left / length, 1));
    left -= length;
    points[n++] = (ActMapPoint){ { last.x, last.y } };
  }
  return n;
}

/* It tapers like the tail of a comet. */
void
act_appearance_draw_trail (const ActAppearance *self, cairo_t *cr)
{
  ActMapPoint points[TRAIL_POINTS];
  ActMapLine line = { trace_back (self, points), points };

  for (guint i = 0; line.n >= 2 && i < 2 * line.n; i++) {
    guint index = i < line.n ? i : 2 * line.n - 1 - i;
    ActRib rib = act_ribbon_rib (&line, &(cairo_matrix_t){ .xx = 1, .yy = 1 }, index);
    double side = (i < line.n ? 1 : -1) * TRAIL_HALF_WIDTH * (1 - index / (line.n - 1.0));
    cairo_line_to (cr, rib.at.x - side * rib.heading.y, rib.at.y + side * rib.heading.x);
  }
  act_pen_set_colour (cr, self->colour, 0.9);
  cairo_fill (cr);
}

static void
draw_box (const ActAppearance *self, cairo_t *cr)
{
  ActDot corner = step_from (self->box_centre, self->box, -0.5);

  cairo_rectangle (cr, corner.x, corner.y, self->box.x, self->box.y);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_MITER);
  cairo_set_line_width (cr, 4.6);
  act_pen_set_colour (cr, ACT_COLOUR_WHITE, 0.7);
  cairo_stroke_preserve (cr);
  cairo_set_line_width (cr, 3);
  act_pen_set_colour (cr, self->colour, 1);
  cairo_stroke (cr);
}

/* A disc, drawn out to a point ahead if the object is surely moving. */
static void
draw_marker (const ActAppearance *self, cairo_t *cr, double radius, gboolean moving)
{
  double heading = atan2 (self->velocity.y, self->velocity.x), opening = moving ? G_PI / 3.3 : 0;

  cairo_arc (cr, self->at.x, self->at.y, radius, heading + opening, heading + 2 * G_PI - opening);
  cairo_line_to (cr, self->at.x + radius / cos (opening) * cos (heading),
                 self->at.y + radius / cos (opening) * sin (heading));
  cairo_fill (cr);
}

void
act_appearance_draw_body (const ActAppearance *self, cairo_t *cr)
{
  const ActState *state = act_actor_get_state (self->actor);
  double doubt = state->cov[VELOCITY][VELOCITY] + state->cov[VELOCITY + 1][VELOCITY + 1];
  gboolean moving = act_squared_length (state->velocity) > 4 * doubt;

  if (self->box.x > 0) {
    draw_box (self, cr);
    return;
  }
  if (act_actor_get_warning (self->actor)) {
    act_pen_set_colour (cr, self->colour, 0.25);
    draw_marker (self, cr, 2.6 * ACT_MARKER_RADIUS, FALSE);
  }
  act_pen_set_colour (cr, ACT_COLOUR_WHITE, 1);
  draw_marker (self, cr, ACT_MARKER_RADIUS + 1.5, moving);
  act_pen_set_colour (cr, self->colour, 1);
  draw_marker (self, cr, ACT_MARKER_RADIUS, moving);
}

static char *
describe (const ActAppearance *self)
{
  const ActState *state = act_actor_get_state (self->actor);
  const char *warning = act_actor_get_warning (self->actor);
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s%s%s", state->class_name ? state->class_name : "#",
                   state->class_name ? " " : "", state->track->id);
  if (warning)
    g_string_append_printf (text, " · %s", warning);
  else if (self->activity && self->activity->name)
    g_string_append_printf (text, " · %s", self->activity->name);
  else if (self->activity)
    g_string_append_printf (text, " · on %u", self->activity->id);
  if (!warning && self->activity)
    g_string_append_printf (text, " · %d%%", (int) lround (100 * self->p));
  return g_string_free (text, FALSE);
}

/* A box is labelled above, and a marker to the side of its way, clear of its trail and path, and
 * away from the middle, clear of the oncoming lane. */
void
act_appearance_draw_label (const ActAppearance *self, ActLabels *labels, ActDot middle)
{
  static const ActDot sides[] = { { 0, -1 }, { 0, 1 }, { 1, 0 }, { -1, 0 } };
  guint first = self->box.x == 0 && self->at.y > middle.y;
  if (self->box.x == 0 && fabs (self->velocity.y) > fabs (self->velocity.x))
    first = 2 + (self->at.x < middle.x);

  g_autofree char *text = describe (self);
  ActMapLabel label = { text, self->colour, act_actor_get_warning (self->actor) != NULL };

  for (guint i = 0; i < G_N_ELEMENTS (sides); i++) {
    const ActDot *side = &sides[first ^ i];
    double half = 0.5 * fabs (side->x * self->box.x + side->y * self->box.y);
    if (act_labels_try (labels, &label, self->box_centre, *side, MAX (half, ACT_MARKER_RADIUS) + 4))
      return;
  }
}
