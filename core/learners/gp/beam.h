/* A forward filter over where in a network one object is. It keeps the likeliest few places, which
 * compete with each other and with being on no line at all. */
#pragma once
#include "core/learners/gp/atlas.h"
G_BEGIN_DECLS

#define ACT_BEAM_WIDTH 8

/* How an object has moved since the filter last heard of it. */
typedef struct {
  const double *position;
  const float *fields;
  const char *class_name;
  double noise;
  double length; /* 0 at first sight, when there is no heading or speed */
  double heading[ACT_MAX_AXES];
  double speed;  /* the logarithm; NaN if the object stood on the way */
  double weight; /* as evidence, up to 1; close steps say much the same thing */
} ActStep;

typedef struct {
  guint lane;
  guint origin; /* a mark that it inherits from where most of it came; 0 if it hopped */
  float at, p;
  float strain; /* misfit built up on the best way here, less what is ordinary */
  float drift;  /* its mean offset to the left of late, in deviations */
  float paced;  /* the logarithm of the last step's speed over the line's, or NaN */
} ActHypothesis;

/* Start it zeroed. */
typedef struct {
  guint n;
  ActHypothesis items[ACT_BEAM_WIDTH]; /* likeliest first */
  double strain;                       /* the least of any way, on the lines or off them */
  gboolean fits;                       /* whether any line explained the last step */
  double straddled; /* evidence spent between two lanes, since it last fitted one */
  guint steps;
} ActBeam;

/* @sharpness is how much of a step's evidence tells apart lines that all fit. It is below 1 where
 * that evidence persists, as a driver's place in the lane does. */
void act_beam_advance (ActBeam *self, const ActNetwork *network, const ActDimensions *dimensions,
                       const ActStep *step, double sharpness);

/* Moves the hypotheses about an object at @position to the same lanes of a later network.
 *
 * Returns: %FALSE if any that matter have no lane there */
gboolean act_beam_carry_over (ActBeam *self, const ActNetwork *from, const ActNetwork *to,
                              const double *position);

/* Whether @step is on a line that runs the other way. */
gboolean act_network_opposes (const ActNetwork *self, const ActStep *step);

G_END_DECLS
