#include "core/forecast/mixture.h"
#include <float.h>

G_STATIC_ASSERT (ACT_MODES <= ACT_LANES && ACT_MODES <= ACT_MAX_MODES);

/* With the point itself these make ten, of which each is as likely to have the least density. */
#define DRAWS 9

/* The best guess starts near the median, so a few steps are enough. */
#define REFINEMENTS 2

/* Densities are not followed below e to the minus this. */
#define REMOTE 40

void
act_mixture_stretch (ActMixture *self, float factor)
{
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    for (guint k = 0; k < ACT_LANES; k++)
      self->deviations[a][k] *= factor;
}

/* The variances are the diagonal of R' cov R, where R turns the first axis to the heading. */
void
act_mixture_blur (ActMixture *self, const ActOwnFrame *frame, const ActState *state)
{
  double c = frame->cosine, s = frame->sine, xx = state->cov[0][0], yy = state->cov[1][1];
  double along = c * c * xx + 2 * c * s * state->cov[0][1] + s * s * yy;
  const double variances[ACT_MAX_AXES] = { along, xx + yy - along, state->cov[2][2] };

  for (guint a = 0; a < self->axes; a++) {
    float least = (float) MIN (sqrt (MAX (variances[a], 0)) / frame->unit, FLT_MAX);

    for (guint k = 0; k < ACT_LANES; k++)
      self->deviations[a][k] = MAX (self->deviations[a][k], least);
  }
}

/* Weiszfeld's iteration, taking the expected distance to a mode as sqrt (|mean - x|^2 + trace cov).
 */
ACT_VECTORISED void
act_mixture_refine (ActMixture *self)
{
  for (guint step = 0; step < REFINEMENTS; step++) {
    float squares[ACT_LANES] = { 0 }, nearness[ACT_LANES], weights[ACT_LANES];

    for (guint a = 0; a < self->axes; a++)
      ACT_FOR_LANES (k, ACT_LANES) {
        float gap = self->means[a][k] - self->best.of[a];
        squares[k] += gap * gap + self->deviations[a][k] * self->deviations[a][k];
      }
    ACT_FOR_LANES (k, ACT_LANES) {
      nearness[k] = 1 / sqrtf (squares[k]);
      weights[k] = self->p[k] * nearness[k];
    }
    float sum = act_lanes_dot (self->p, nearness, ACT_LANES);
    for (guint a = 0; a < self->axes; a++)
      self->best.of[a] = act_lanes_dot (weights, self->means[a], ACT_LANES) / sum;
  }
}

ACT_VECTORISED float
act_mixture_explain (const ActMixture *self, ActVector point, float shares[ACT_LANES])
{
  float falls[ACT_LANES] = { 0 }, peaks[ACT_LANES];

  memcpy (peaks, self->p, sizeof peaks);
  for (guint a = 0; a < self->axes; a++)
    ACT_FOR_LANES (k, ACT_LANES) {
      float sharpness = 1 / self->deviations[a][k];
      float z = (point.of[a] - self->means[a][k]) * sharpness;

      falls[k] += MIN (z * z / 2, ACT_MOST_LENGTH);
      peaks[k] *= sharpness;
    }
  float least = act_lanes_least (falls, ACT_MODES);
  ACT_FOR_LANES (k, ACT_LANES)
    falls[k] = MIN (fabsf (falls[k] - least), REMOTE);
  ACT_FOR_LANES (k, ACT_LANES)
    falls[k] = act_rough_exp (-falls[k]);

  float sum = act_lanes_dot (peaks, falls, ACT_LANES);
  ACT_FOR_LANES (k, ACT_LANES)
    shares[k] = peaks[k] * falls[k] / sum;
  return least < REMOTE ? sum * act_rough_exp (-least) : 0;
}

static ActVector
draw (const ActMixture *self, guint64 *random)
{
  float pick = (act_draw_signed (random) + 1) / 2;
  ActVector point = { 0 };
  guint k = 0;

  while (k + 1 < ACT_MODES && pick >= self->p[k])
    pick -= self->p[k++];
  for (guint a = 0; a < self->axes; a++)
    point.of[a] = self->means[a][k] + self->deviations[a][k] * act_draw_bell (random);
  return point;
}

gboolean
act_mixture_misses (const ActMixture *self, ActVector point, guint64 *random)
{
  float shares[ACT_LANES], density = act_mixture_explain (self, point, shares);

  for (guint i = 0; i < DRAWS; i++)
    if (act_mixture_explain (self, draw (self, random), shares) < density)
      return FALSE;
  return TRUE;
}

static void
place (const ActOwnFrame *frame, const double *position, ActVector displacement, double *placed)
{
  ActVector way = act_own_frame_leave (frame, displacement);

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    placed[a] = position[a] + way.of[a];
}

/* cov = R diag (deviations^2) R', where R turns the first axis to the heading */
static void
export_mode (const ActMixture *self, guint k, const ActOwnFrame *frame, const double *position,
             ActMode *mode)
{
  double c = frame->cosine, s = frame->sine, variances[ACT_MAX_AXES] = { 0 };

  for (guint a = 0; a < self->axes; a++) {
    double deviation = (double) frame->unit * self->deviations[a][k];
    variances[a] = deviation * deviation;
  }
  double shared = c * s * (variances[0] - variances[1]);
  *mode = (ActMode){
    .p = self->p[k],
    .cov = { { c * c * variances[0] + s * s * variances[1], shared, 0 },
             { shared, s * s * variances[0] + c * c * variances[1], 0 },
             { 0, 0, variances[2] } },
  };
  place (frame, position,
         (ActVector){ { self->means[0][k], self->means[1][k], self->means[2][k] } }, mode->mean);
}

void
act_mixture_export (const ActMixture *self, const ActOwnFrame *frame, const double *position,
                    ActPrediction *prediction)
{
  place (frame, position, self->best, prediction->position);
  prediction->n_modes = ACT_MODES;
  for (guint k = 0; k < ACT_MODES; k++) {
    guint rank = 0;

    for (guint j = 0; j < ACT_MODES; j++)
      rank += j < k ? self->p[j] >= self->p[k] : self->p[j] > self->p[k];
    export_mode (self, k, frame, position, &prediction->modes[rank]);
  }
}
