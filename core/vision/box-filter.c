#include "core/vision/box-filter.h"
#include <math.h>

/* Deviations, in sizes of the box: of a measured centre; of a new object's speed per second, or per
 * step if that is more; and of the change in speed over one second. */
#define NOISE 0.07F
#define FIRST_SPEED 2.0F
#define FIRST_STRIDE 0.5F
#define AGILITY 0.4F

/* The deviation of the logarithm of a measured side. */
#define SIDE_NOISE 0.25F

static inline float
square (float x)
{
  return x * x;
}

static float
scaled_variance (const ActBoxFilter *self, float deviation)
{
  return square (deviation) * self->width * self->height;
}

void
act_box_filter_start (ActBoxFilter *self, ActBox box)
{
  *self = (ActBoxFilter){
    .centre = { box.left + box.width / 2, box.top + box.height / 2 },
    .width = box.width,
    .height = box.height,
    .hits = 1,
  };
  self->pp = scaled_variance (self, NOISE);
}

void
act_box_filter_predict (ActBoxFilter *self, float dt)
{
  float q = scaled_variance (self, AGILITY);

  if (self->vv == 0)
    self->vv = scaled_variance (self, MAX (FIRST_SPEED, FIRST_STRIDE / dt));
  for (guint a = 0; a < 2; a++)
    self->centre[a] += dt * self->velocity[a];
  self->pp += dt * (2 * self->pv + dt * (self->vv + q * dt / 3));
  self->pv += dt * (self->vv + q * dt / 2);
  self->vv += q * dt;
}

void
act_box_filter_update (ActBoxFilter *self, ActBox box, float trust)
{
  float centre[2] = { box.left + box.width / 2, box.top + box.height / 2 };
  float variance = act_box_filter_get_variance (self);
  float gain = self->pp / variance, pull = self->pv / variance;

  for (guint a = 0; a < 2; a++) {
    float innovation = centre[a] - self->centre[a];
    self->centre[a] += gain * innovation;
    self->velocity[a] += pull * innovation;
  }
  self->vv -= pull * self->pv;
  self->pv *= 1 - gain;
  self->pp *= 1 - gain;
  self->width += trust * (box.width - self->width);
  self->height += trust * (box.height - self->height);
  self->hits += self->hits < G_MAXUINT;
}

ActBox
act_box_filter_get_box (const ActBoxFilter *self)
{
  return (ActBox){ self->centre[0] - self->width / 2, self->centre[1] - self->height / 2,
                   self->width, self->height };
}

float
act_box_filter_get_size (const ActBoxFilter *self)
{
  return sqrtf (self->width * self->height);
}

float
act_box_filter_get_variance (const ActBoxFilter *self)
{
  return self->pp + scaled_variance (self, NOISE);
}

float
act_box_filter_get_surprise (const ActBoxFilter *self, ActBox box)
{
  float variance = act_box_filter_get_variance (self);
  float miss = square (box.left + box.width / 2 - self->centre[0])
               + square (box.top + box.height / 2 - self->centre[1]);
  float misfit =
      square (logf (box.width / self->width)) + square (logf (box.height / self->height));

  return miss / variance + 2 * logf (variance / scaled_variance (self, NOISE))
         + misfit / square (SIDE_NOISE);
}
