/* Renders scenes for a fixed camera, and scores a tracker against what was really there. */
#pragma once
#include "core/vision/associator.h"
#include "core/vision/motion.h"

#define MAX_ACTORS 64

typedef struct {
  int width, height;
  double noise;   /* deviation in levels of luma */
  double light;   /* factor on all that is seen */
  gboolean sunny; /* actors cast shadows */
  ActBox pole;    /* in front of everything; a width of 0 for none */
  guint8 *ground, *pixels;
  float *grain;
  GRand *random;
} Studio;

Studio studio_new (int width, int height, double noise);
void studio_clear (Studio *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Studio, studio_clear)

/* Draws the @n @actors, each with a look that follows from its id.
 *
 * Returns: the image, valid until the next */
ActImage studio_render (Studio *self, const ActDetection *actors, guint n);

/* Start it zeroed. Ids on both sides must be below %MAX_ACTORS to be matched. */
typedef struct {
  float together[MAX_ACTORS][MAX_ACTORS]; /* frames in common, negated to be a cost */
  guint boxes;
} Score;

/* Adds one frame. Actors are cut to @view, and count only while most of them is within it. */
void score_add (Score *self, ActBox view, const ActDetection *actors, guint n, const GArray *found);

/* IDF1 (Ristani et al., 2016) at an overlap of 0.5. */
double score_get_idf1 (const Score *self);
