/* How a whole frame differs from the background: by its exposure, and by noise. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* A cell that was m is expected to be gain m + offset, with the deviation `noise`. */
typedef struct {
  float gain, offset, noise;
} ActLighting;

/* Estimates it from a sample of the @n cells. Objects may cover up to half of them. */
ActLighting act_lighting_estimate (const float *luma, const float *background, gsize n);

G_END_DECLS
