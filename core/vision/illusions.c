#include "core/vision/illusions.h"
#include <math.h>

/* An outline is a ghost's if it is this much stronger in the background. */
#define GHOST_CONTRAST 1.5F

/* The least share of the light that is left in a shadow cast by the sun, and in the soft one round
 * an object under an overcast sky. */
#define HARD_SHADOW 0.45F
#define SOFT_SHADOW 0.8F

/* A blob holds something that could cast a shadow if this share of it is no such shadow itself. */
#define LEAST_CASTER 0.2F

/* Squared errors in a gradient count up to this many variances of the noise. */
#define MOST_ERROR 4

/* Beside a caster, a cell is likelier to be shadow if its error is below this share of the most. */
#define SMOOTH 0.25F
#define SMOOTH_WORTH 0.2F

/* The evidence, in cells, that it takes to cut anything off a blob. */
#define LEAST_EVIDENCE 1.0F

gboolean
act_grid_shows_ghost (const ActGrid *self, ActBox box)
{
  const int steps[] = { -1, 1, -self->width, self->width };
  ActBox inner = act_box_between (1, 1, (float) self->width - 1, (float) self->height - 1);
  ActCells cells = act_grid_get_cells (self, act_box_intersect (box, inner), 0);
  float now = 0, before = 0;

  ACT_FOR_CELLS (self, cells, i)
    for (guint k = 0; self->mask[i] && k < G_N_ELEMENTS (steps); k++)
      if (!self->mask[i + steps[k]]) {
        now += fabsf (self->luma[i - steps[k]] - self->luma[i + steps[k]]);
        before += fabsf (self->ground[i - steps[k]] - self->ground[i + steps[k]]);
      }
  return before > GHOST_CONTRAST * now;
}

static inline gboolean
is_dimmed (const ActGrid *self, int i, float least)
{
  return self->luma[i] < self->ground[i] && self->luma[i] > least * self->ground[i];
}

static gboolean
has_caster (const ActGrid *self, ActCells cells, float least)
{
  float changed = 0, firm = 0;

  ACT_FOR_CELLS (self, cells, i)
    if (self->mask[i]) {
      changed++;
      firm += (float) !is_dimmed (self, i, least);
    }
  return firm >= LEAST_CASTER * changed;
}

/* A shadow dims the ground's texture but keeps it, where an object hides it and shows its own. So
 * with r the ratio of luma to background, a shadow's gradient is r times the background's.
 *
 * Returns: from -1 to 1, how much better that explains cell @i than flatness does */
static float
shadow_evidence (const ActGrid *self, int i, int next, gboolean cast)
{
  if (!self->mask[i] || !self->mask[next])
    return 0;
  if (!is_dimmed (self, i, HARD_SHADOW))
    return -1;

  float gradient = self->luma[next] - self->luma[i], unit = 1 / (MOST_ERROR * self->noise);
  float rest = gradient - self->luma[i] / self->ground[i] * (self->ground[next] - self->ground[i]);
  float as_flat = MIN (gradient * gradient * unit, 1), as_shadow = MIN (rest * rest * unit, 1);
  return as_flat - as_shadow + SMOOTH_WORTH * ((cast ? SMOOTH : 0) - as_shadow);
}

/* Returns: the lines of @cells from @from to @to, which are rows or else columns */
static ActCells
take_lines (ActCells cells, gboolean rows, int from, int to)
{
  return rows ? (ActCells){ cells.x0, from, cells.x1, to }
              : (ActCells){ from, cells.y0, to, cells.y1 };
}

/* Clears as many lines as give the most evidence of shadow, from @first on in steps of @step.
 *
 * Returns: the first line that is left */
static int
trim (ActGrid *self, ActCells cells, gboolean rows, int first, int end, gboolean cast)
{
  int step = end > first ? 1 : -1, kept = first, last = self->width * self->height - 1;
  float sum = 0, most = LEAST_EVIDENCE;

  /* Once a whole line's worth has been lost, the object has been reached. */
  float hopeless = (float) (rows ? cells.x1 - cells.x0 : cells.y1 - cells.y0);
  for (int line = first; line != end && sum > most - hopeless; line += step) {
    ActCells strip = take_lines (cells, rows, line, line + 1);
    ACT_FOR_CELLS (self, strip, i)
      sum += shadow_evidence (self, i, MIN (i + 1, last), cast);
    kept = sum >= most ? line + step : kept;
    most = MAX (most, sum);
  }

  ActCells shadow = step > 0 ? take_lines (cells, rows, first, kept)
                             : take_lines (cells, rows, kept + 1, first + 1);
  ACT_FOR_CELLS (self, shadow, i)
    self->mask[i] = 0;
  return kept;
}

void
act_grid_drop_shadows (ActGrid *self, ActBox box)
{
  ActCells cells = act_grid_get_cells (self, box, 0);

  if (has_caster (self, cells, SOFT_SHADOW))
    ACT_FOR_CELLS (self, cells, i)
      if (is_dimmed (self, i, SOFT_SHADOW))
        self->mask[i] = 0;

  gboolean cast = has_caster (self, cells, HARD_SHADOW);
  cells.x0 = trim (self, cells, FALSE, cells.x0, cells.x1, cast);
  cells.x1 = trim (self, cells, FALSE, cells.x1 - 1, cells.x0 - 1, cast) + 1;
  cells.y0 = trim (self, cells, TRUE, cells.y0, cells.y1, cast);
  trim (self, cells, TRUE, cells.y1 - 1, cells.y0 - 1, cast);
}
