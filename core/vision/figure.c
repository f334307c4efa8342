#include "core/vision/figure.h"
#include <math.h>
#include <string.h>

/* Seconds over which size and look are learned: alone, and in company. */
#define SIZE_MEMORY 0.4F
#define LOOK_MEMORY 1.5F
#define SIZE_MEMORY_IN_COMPANY 1.5F
#define LOOK_MEMORY_IN_COMPANY 3.0F

/* In company, a look is only learned while less than this share of it is hidden. */
#define MOST_HIDDEN 0.1F

/* For these first seconds it is whatever its blob is, and its look is learned at this rate. */
#define YOUTH 0.5F
#define YOUNG_RATE 0.5F

/* A blob of the wrong size counts only by this share, until it has lasted for these seconds. */
#define CREEP 0.2F
#define LASTING 0.5F

/* After these seconds without travelling it is standing, perhaps behind something. */
#define STANDING 0.7F

/* Seconds over which an unseen object's velocity is forgotten. */
#define COASTING 2.0F

/* To travel is to move this share of its size, over at least so many frames. */
#define TRAVEL 0.25F
#define LEAST_HITS 3

/* The cosine of a turn that is a reversal. */
#define BACKWARDS (-0.7F)

/* The share of a running mean that @dt seconds replace. */
static float
share_of (float dt, float memory)
{
  return -expm1f (-dt / memory);
}

void
act_figure_start (ActFigure *self, const ActGrid *grid, ActBox box)
{
  *self = (ActFigure){ .rest = box };
  act_box_filter_start (&self->filter, box);
  act_look_learn (&self->look, grid, box, 1);
}

void
act_figure_predict (ActFigure *self, float dt)
{
  for (guint a = 0; self->unseen > 0 && a < 2; a++)
    self->filter.velocity[a] *= 1 - share_of (dt, COASTING);
  act_box_filter_predict (&self->filter, dt);
  self->age += dt;
  self->still += dt;
  self->unseen += dt;
}

static gboolean
is_similar (float a, float b)
{
  return a <= ACT_GROWTH * b + 1 && b <= ACT_GROWTH * a + 1;
}

/* Unless the measured side from @start is about as long as the fitted one, replaces it by that,
 * slid to lie within it or to cover it. */
static void
distrust_side (float *start, float *length, float fitted_start, float fitted_length)
{
  float flush = *start + *length - fitted_length;
  float slid = CLAMP (fitted_start, MIN (*start, flush), MAX (*start, flush));

  if (is_similar (*length, fitted_length))
    return;
  *start = slid + CREEP * (*start - slid);
  *length = fitted_length + CREEP * (*length - fitted_length);
}

/* A blob of the wrong size is part of the object, or holds something else too. But an object that
 * is coming into view or leaving it has no size to go by. */
void
act_figure_measure (ActFigure *self, const ActGrid *grid, float dt)
{
  ActBox box = self->measured, fitted = self->fit.box;
  gboolean fits =
      is_similar (box.width, self->filter.width) && is_similar (box.height, self->filter.height);

  self->misfit = fits ? 0 : self->misfit + dt;
  if (self->age < YOUTH || act_grid_is_at_border (grid, box)) {
    act_box_filter_update (&self->filter, box, 1);
    act_look_learn (&self->look, grid, box, YOUNG_RATE);
    return;
  }
  if (self->misfit < LASTING || self->still > STANDING) {
    distrust_side (&box.left, &box.width, fitted.left, fitted.width);
    distrust_side (&box.top, &box.height, fitted.top, fitted.height);
  }
  act_box_filter_update (&self->filter, box, share_of (dt, SIZE_MEMORY));
  act_look_learn (&self->look, grid, act_figure_get_box (self), share_of (dt, LOOK_MEMORY));
}

/* Draws the near @edge of a side of @length towards the @blob's, if it is the outermost of its
 * @company or outside the blob. A far edge is passed negated. */
static float
pull_edge (float edge, float length, float blob, float company)
{
  float limit = (ACT_GROWTH - 1) * length;
  return edge <= MAX (company + 1, blob) ? CLAMP (blob, edge - limit, edge + limit) : edge;
}

void
act_figure_measure_in_company (ActFigure *self, const ActGrid *grid, float dt, ActBox blob,
                               ActBox company)
{
  ActBox box = self->fit.box;
  ActBox seen = act_box_between (
      pull_edge (box.left, box.width, blob.left, company.left),
      pull_edge (box.top, box.height, blob.top, company.top),
      -pull_edge (-act_box_right (box), box.width, -act_box_right (blob), -act_box_right (company)),
      -pull_edge (-act_box_bottom (box), box.height, -act_box_bottom (blob),
                  -act_box_bottom (company)));

  act_box_filter_update (&self->filter, seen,
                         self->fit.visible * share_of (dt, SIZE_MEMORY_IN_COMPANY));
  if (self->fit.hidden < MOST_HIDDEN)
    act_look_learn (&self->look, grid, act_figure_get_box (self),
                    share_of (dt, LOOK_MEMORY_IN_COMPANY));
}

/* Both edges must have moved the same way, which is not so of a blob that only swells. */
static gboolean
has_shifted (float near, float far, float distance)
{
  return MIN (near, far) > distance || MAX (near, far) < -distance;
}

static gboolean
has_turned_back (const ActFigure *self)
{
  const float *u = self->heading, *v = self->filter.velocity;
  return u[0] * v[0] + u[1] * v[1] < BACKWARDS * hypotf (u[0], u[1]) * hypotf (v[0], v[1]);
}

gboolean
act_figure_travel (ActFigure *self, const ActGrid *grid)
{
  ActBox box = act_figure_get_box (self), rest = self->rest;
  float distance = TRAVEL * act_box_filter_get_size (&self->filter) + 1;

  if (self->filter.hits < LEAST_HITS
      || !(has_shifted (box.left - rest.left, act_box_right (box) - act_box_right (rest), distance)
           || has_shifted (box.top - rest.top, act_box_bottom (box) - act_box_bottom (rest),
                           distance)))
    return FALSE;
  gboolean replaced = act_grid_is_at_border (grid, rest) && has_turned_back (self);
  if (replaced)
    self->id = 0;
  if (replaced || !act_grid_is_at_border (grid, box))
    memcpy (self->heading, self->filter.velocity, sizeof self->heading);
  self->rest = box;
  self->still = 0;
  return TRUE;
}

/* The gap that a pole makes stays put, while that between two objects travels with them. */
gboolean
act_figure_comes_apart (ActFigure *self, ActBox a, ActBox b)
{
  float rift = (MAX (a.left, b.left) + MIN (act_box_right (a), act_box_right (b))) / 2;

  if (self->rift == 0)
    self->rift = rift;
  return fabsf (rift - self->rift) > 0.8F * TRAVEL * act_box_filter_get_size (&self->filter)
         || act_box_unite (a, b).width > ACT_GROWTH * self->filter.width + 1;
}
