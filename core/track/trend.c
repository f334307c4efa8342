#include "core/track/trend.h"

ActTrend
act_trend_fit (const ActSample *samples, guint n)
{
  ActTrend self = { .n = n };

  for (const ActSample *s = samples; s < samples + n; s++) {
    self.centre.t += s->t;
    for (guint a = 0; a < ACT_MAX_AXES; a++)
      self.centre.position[a] += s->position[a];
  }
  self.centre.t /= n;
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    self.centre.position[a] /= n;

  for (const ActSample *s = samples; s < samples + n; s++) {
    double t = s->t - self.centre.t;
    self.spread += t * t;
    self.residual += act_squared_distance (s->position, self.centre.position);
    for (guint a = 0; a < ACT_MAX_AXES; a++)
      self.velocity[a] += t * (s->position[a] - self.centre.position[a]);
  }
  for (guint a = 0; a < ACT_MAX_AXES && self.spread > 0; a++)
    self.velocity[a] /= self.spread;
  self.residual = MAX (self.residual - self.spread * act_squared_length (self.velocity), 0);
  return self;
}
