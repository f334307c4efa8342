#include "core/forecast/mixture.h"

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

/* Weiszfeld's iteration, taking the expected distance to a mode as sqrt (|mean - x|^2 + trace cov).
 */
ACT_FUSED void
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

ACT_FUSED float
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
  float least = falls[0];
  for (guint k = 1; k < ACT_MODES; k++)
    least = MIN (falls[k], least);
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

/* The modes in the scene's frame. Variances may differ by more than floats can bear. */
typedef struct {
  double means[ACT_MAX_AXES][ACT_LANES];
  double xx[ACT_LANES], xy[ACT_LANES], yy[ACT_LANES], zz[ACT_LANES];
} Placed;

/* However steady the observations, the future is known no better than the present. With R the turn
 * from the first axis to the heading, the least variances are the diagonal of R' cov R, and a
 * mode's covariance is R diag (variances) R'. */
static inline void
place_modes (const ActMixture *self, const ActOwnFrame *frame, ActVector shift,
             const ActState *state, Placed *restrict placed)
{
  static const float moves[ACT_LANES] = { [0 ... ACT_MODE_STAY - 1] = 1 };
  const double *position = state->observed.position;
  double c = frame->cosine, s = frame->sine, unit = frame->unit, up = self->axes > 2;
  double xx = state->cov[0][0], yy = state->cov[1][1];
  double along = c * c * xx + 2 * c * s * state->cov[0][1] + s * s * yy;
  const double least[ACT_MAX_AXES] = { along, xx + yy - along, state->cov[2][2] };

  ACT_FOR_LANES (k, ACT_LANES) {
    double way[ACT_MAX_AXES], variances[ACT_MAX_AXES];

    ACT_UNROLLED (a, ACT_MAX_AXES) {
      double deviation = unit * self->deviations[a][k];

      way[a] = unit * (self->means[a][k] + moves[k] * shift.of[a]);
      variances[a] = MAX (deviation * deviation, least[a]);
    }
    placed->means[0][k] = position[0] + (c * way[0] - s * way[1]);
    placed->means[1][k] = position[1] + (s * way[0] + c * way[1]);
    placed->means[2][k] = position[2] + way[2];
    placed->xx[k] = c * c * variances[0] + s * s * variances[1];
    placed->xy[k] = c * s * (variances[0] - variances[1]);
    placed->yy[k] = s * s * variances[0] + c * c * variances[1];
    placed->zz[k] = up * variances[2];
  }
}

ACT_FUSED void
act_mixture_export (const ActMixture *self, const ActOwnFrame *frame, ActVector shift,
                    const ActState *state, ActPrediction *prediction)
{
  ActVector way = act_own_frame_leave (frame, act_vector_add (self->best, 1, shift));
  guint ranks[ACT_LANES];
  Placed placed;

  ACT_FOR_LANES (k, ACT_LANES) {
    ranks[k] = 0;
    ACT_UNROLLED (j, ACT_MODES)
      ranks[k] += (self->p[j] > self->p[k]) | ((self->p[j] == self->p[k]) & ((guint) j < k));
  }
  place_modes (self, frame, shift, state, &placed);
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    prediction->position[a] = state->observed.position[a] + way.of[a];
  prediction->n_modes = ACT_MODES;
  for (guint k = 0; k < ACT_MODES; k++)
    prediction->modes[ranks[k]] = (ActMode){
      self->p[k],
      { placed.means[0][k], placed.means[1][k], placed.means[2][k] },
      { { placed.xx[k], placed.xy[k], 0 },
        { placed.xy[k], placed.yy[k], 0 },
        { 0, 0, placed.zz[k] } },
    };
}
