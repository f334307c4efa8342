/* Lays ways over one another, so that what they share is held once (thesis, 5.2.1 to 5.2.3).
 *
 * Each way is aligned on the threads laid so far. Where a thread explains it, it is merged into
 * that thread; where none does, it creates one. Nothing is cut yet: see cut.h. */
#pragma once
#include "core/learners/gp/index.h"
#include "core/learners/gp/way.h"
G_BEGIN_DECLS

/* No activity is shorter than this many stations (the thesis's length threshold). */
#define ACT_SHORTEST 3

/* The part of a thread that one way runs along. */
typedef struct {
  guint way, thread;
  double from, to;
} ActSpan;

typedef struct {
  ActIndex *threads;
  guint n_of_routes;   /* the first threads, which recurring ways created */
  GArray *spans;       /* ActSpan, way by way and in order along each */
  guint64 comparisons; /* of a station with a thread: a measure of the work done */
} ActWeave;

/* Weaves @ways, and marks those that loop. */
ActWeave act_weave (GArray *ways, const ActDimensions *dimensions);
void act_weave_clear (ActWeave *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ActWeave, act_weave_clear)

/* Two stations belong to one activity when they differ by less than this: for two equal bell
 * curves, a little more than the gap at which their sum gets two peaks. */
#define ACT_SAME_ACTIVITY 2.5

/* The squared Mahalanobis distance between @row of the line @a and a place on the line @b. */
double act_weave_difference (const ActLine *a, const double *row, const ActLine *b,
                             ActProjection place, const ActDimensions *dimensions);

G_END_DECLS
