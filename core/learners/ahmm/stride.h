/* The network takes a step for each stride that an object travels, and none while it stands. That
 * frees it from the units and the sampling rate. */
#pragma once
#include "core/learners/ahmm/inference.h"
#include "core/track/path.h"
G_BEGIN_DECLS

/* The most steps that are taken from one path, or between two observations. */
#define ACT_MAX_STEPS 512

/* A step that takes this many times longer than usual is a stop. */
#define ACT_CRAWL 4.0

/* The network's coordinates: strides from an origin. */
typedef struct {
  ActPoint origin;
  double stride;
} ActRuler;

void act_ruler_measure (const ActRuler *self, const ActPoint position, ActPoint point);

/* Measures the first sample of @path, or the @last. Returns: whether the track was not cut there */
gboolean act_ruler_measure_end (const ActRuler *self, const ActPath *path, gboolean last,
                                ActPoint point);

/* Start it zeroed. */
typedef struct {
  guint64 steps;
  ActSample step;   /* the latest, in the network's coordinates */
  ActPoint heading; /* the unit vector that led to it, or zero for the first */
  double seconds;   /* that it took */
  ActSample passed; /* how far along the track it has looked */
} ActWalker;

/* Takes the next step on the way to @sample. Returns: whether there was one */
gboolean act_walker_step (ActWalker *self, const ActRuler *ruler, const ActSample *sample);

/* The steps of a track, each as the walker that has just taken it. */
typedef struct {
  ActSequence sequence;
  GArray *steps; /* ActWalker */
} ActWalk;

/* Walks from the latest step of @from, which may have taken none, through @n @samples. The top
 * behaviour and the end are left unobserved. */
ActWalk act_walk_samples (const ActRuler *ruler, ActWalker from, const ActSample *samples, guint n);
ActWalk act_walk_path (const ActRuler *ruler, const ActPath *path);

/* The same without time, and without any wandering at either end. That takes many steps in one
 * place, which would outweigh the rest of the way. */
ActWalk act_walk_shape (const ActRuler *ruler, const ActPath *path);

void act_walk_clear (ActWalk *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ActWalk, act_walk_clear)

static inline const ActWalker *
act_walk_step (const ActWalk *self, guint t)
{
  return &g_array_index (self->steps, ActWalker, t);
}

G_END_DECLS
