/* Where one object was observed, in order: what learners learn from and models remember. */
#pragma once
#include "core/track/space.h"
G_BEGIN_DECLS

/* The most samples in a compact path. */
#define ACT_MAX_COMPACT 4096

typedef struct {
  double t;                      /* seconds since the track began */
  double position[ACT_MAX_AXES]; /* as observed, not filtered */
} ActSample;

/* The position at time @t on the way from @a to @b, which must differ in time. */
static inline void
act_sample_interpolate (const ActSample *a, const ActSample *b, double t,
                        double position[ACT_MAX_AXES])
{
  double share = (t - a->t) / (b->t - a->t);
  for (guint i = 0; i < ACT_MAX_AXES; i++)
    position[i] = a->position[i] + share * (b->position[i] - a->position[i]);
}

/* Reference-counted, and immutable once shared. Samples are a subset of the observations, at
 * increasing times, chosen so that interpolating them linearly in time loses least. */
typedef struct {
  guint n; /* at least 1 */
  ActSample *samples;
  guint axes;
  guint n_fields;
  float *fields;          /* n x n_fields by rows, in the space's order; NaN where missing */
  double noise;           /* deviation of an observed position on each axis */
  double period;          /* usual seconds between observations, before thinning */
  const char *class_name; /* interned, or %NULL */
  const char *route;      /* interned: the route named by the input, or %NULL */
  gboolean cut_start;     /* it continues an earlier piece, so its start is no entry */
  gboolean cut_end;       /* the track went on or was interrupted, so its end is no exit */
  double grid, tick;      /* if compact, the steps to which positions and times are rounded */
} ActPath;

/* Returns: (transfer full): a path of @n zeroed samples, for the caller to fill */
ActPath *act_path_new (guint n, guint axes, guint n_fields);
ActPath *act_path_ref (ActPath *self);
void act_path_unref (ActPath *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActPath, act_path_unref)

/* The position at time @t, interpolated, and held at either end. */
void act_path_position_at (const ActPath *self, double t, double position[ACT_MAX_AXES]);

/* The diagonal of the bounding box. */
double act_path_extent (const ActPath *self);

/* Returns: (transfer full): the @n samples of @self at @indices, described as @self is */
ActPath *act_path_select (const ActPath *self, const guint *indices, guint n);

/**
 * act_path_compact:
 *
 * Makes the form in which a model remembers a path: at most @max_samples, the first at time zero,
 * and rounded to a grid of its own so that it is written briefly and read back bit for bit.
 *
 * Returns: (transfer full): the compact path
 */
ActPath *act_path_compact (const ActPath *self, guint max_samples);

/* Writes a compact path as one inline object. */
void act_path_write (const ActPath *self, ActJsonWriter *json, const char *key);

/* Returns: (transfer full) (nullable): the path, or %NULL if @json failed */
ActPath *act_path_read (ActJsonReader *json, JsonObject *object, const ActSpace *space);

G_END_DECLS
