/* Measures how odd a followed track is, in six ways. core/model/alarm.h calibrates them. */
#pragma once
#include "core/learners/gp/beam.h"
#include "core/model/alarm.h"
G_BEGIN_DECLS

/* The line that an object is taken to be on. */
typedef struct {
  double spacing;       /* of its stations, or the scene's if there is none */
  const ActLine *table; /* or %NULL */
  const ActHypothesis *guess;
} ActFooting;

/* Start it zeroed. */
typedef struct {
  ActSurprise surprise;
  double haste;              /* speed over the line's of late, in deviations */
  double opposed;            /* the recent share of steps against a line's direction */
  double trespass;           /* strain from being where its class does not go */
  double lost;               /* stations of ground, of late */
  double mark[ACT_MAX_AXES]; /* where backtracking was last judged */
  gboolean near_end;         /* of a route that it may be on */
} ActJudge;

/* Judges path, route and speed, once the beams have taken @step. */
void act_judge_step (ActJudge *self, const ActStep *step, const ActFooting *footing,
                     const ActBeam *activities, const ActBeam *routes, const ActAtlas *atlas);

/* Judges each observation, as the last of a track may be too close to make a step. */
void act_judge_drift (ActJudge *self, const ActBeam *routes, const ActNetwork *network,
                      const double *position, gboolean stepped);

/* Judges each observation, at a finer scale than steps but above @jitter. Until the object is
 * @under_way, this only sets the mark. One that @waits may roll back further. */
void act_judge_backtracking (ActJudge *self, const ActFooting *footing, const double *position,
                             double jitter, gboolean under_way, gboolean waits);

/* Judges a step that has taken @seconds so far, and would take @crawl_seconds at a crawl. */
void act_judge_standing (ActJudge *self, const ActFooting *footing, double seconds,
                         double crawl_seconds);

G_END_DECLS
