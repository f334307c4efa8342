/* Where the tracks of a group run: a centre line, and how they spread about it. */
#pragma once
#include "core/learners/routes/trace.h"
G_BEGIN_DECLS

/* A trace as seen from a centre line: how far it falls short of each end, how far left each mark
 * is, and how far above. */
enum {
  ACT_FEATURE_START,
  ACT_FEATURE_END,
  ACT_FEATURE_LEFT,
  ACT_FEATURE_UP = ACT_FEATURE_LEFT + ACT_MARKS,
  ACT_N_FEATURES = ACT_FEATURE_UP + ACT_MARKS,
};

typedef struct {
  double of[ACT_N_FEATURES];
} ActFeatures;

/* Immutable and reference-counted. */
typedef struct {
  guint n;       /* traces behind it */
  guint typical; /* the index among them of the most typical member */
  double width;  /* the deviation across it, where that is middling */
  double widest; /* and where it is greatest */
  double reach;  /* no track of it is further from the line */
  ActShape line;
  ActFeatures mean, variance;
  guint n_features; /* those in use */
  gboolean is_factored;
  double factor[]; /* Cholesky factor of their covariance; only if there are traces enough */
} ActCorridor;

/* At least one of @traces must be a member. */
ActCorridor *act_corridor_new (const ActTrace *traces, guint n, const ActScale *scale);
ActCorridor *act_corridor_ref (ActCorridor *self);
void act_corridor_unref (ActCorridor *self);

ActFeatures act_corridor_describe (const ActCorridor *self, const ActTrace *trace,
                                   const ActScale *scale);

/* Returns: the log-density of @trace by the full covariance of the features, or
 * NaN if there are too few traces to tell, or @trace is an outlier */
double act_corridor_density (const ActCorridor *self, const ActTrace *trace, const ActScale *scale);

G_END_DECLS
