/* Where, among the features of traces, two lanes may show. */
#pragma once
#include "core/learners/routes/corridor.h"
G_BEGIN_DECLS

#define ACT_MAX_DIRECTIONS 6

/* Traces as seen from one corridor. */
typedef struct {
  guint n;
  guint width; /* features in use */
  ActFeatures *features;
} ActCloud;

/* The moments of a cloud that is cut in two. */
typedef struct {
  double n[2];
  ActFeatures mean[2];
  ActFeatures between;  /* the second mean less the first */
  ActFeatures variance; /* within a side */
} ActHalves;

ActHalves act_cloud_halve (const ActCloud *self, const gboolean *sides);

/**
 * act_cloud_directions:
 * @directions: (out): at most %ACT_MAX_DIRECTIONS
 * @weights: (out): for each trace, how well it keeps to one place across the road, up to 1. Those
 *   that change lane would fill the valley between lanes.
 *
 * Returns: how many directions there are
 */
guint act_cloud_directions (const ActCloud *self, ActFeatures *directions, double *weights);

G_END_DECLS
