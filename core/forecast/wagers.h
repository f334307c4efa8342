/* Predictions that await their outcomes, and what is learned when those come. */
#pragma once
#include "core/forecast/experience.h"
#include "core/forecast/hedge.h"
G_BEGIN_DECLS

/* How the predictions at one horizon have turned out. */
typedef struct {
  ActExperience *experience;
  ActHedge hedges[2]; /* for strange moments and for familiar ones */
  float stretch;      /* on all deviations, to hold the coverage */
  guint64 outcomes, random;
  guint rings;
} ActReckoning;

void act_reckoning_init (ActReckoning *self, ActExperience *experience);

/* Corrects the gate's @mixture, which is in @frame, by how earlier ones have turned out. */
void act_reckoning_correct (const ActReckoning *self, const ActMotion *motion,
                            const ActOwnFrame *frame, gboolean familiar, ActMixture *mixture);

typedef struct _ActWager ActWager;

/* The open wagers on one track. They must not outlive their reckoning. */
typedef struct {
  ActReckoning *reckoning;
  ActWager *ring; /* oldest first from `first`; %NULL if this track is not learned from */
  guint first, n;
} ActWagers;

void act_wagers_init (ActWagers *self, ActReckoning *reckoning);
void act_wagers_clear (ActWagers *self);

/* Starts to bring the next to be settled, and the next to be placed, into the cache. */
void act_wagers_prefetch (const ActWagers *self);

/* Notes that the gate gave @mixture for the moment that @walk has reached. */
void act_wagers_place (ActWagers *self, const ActProgress *walk, const ActOwnFrame *frame,
                       const ActCues *cues, const ActMixture *mixture);

/* Learns from the wagers whose time comes as @walk goes on to the later @sample. */
void act_wagers_settle (ActWagers *self, const ActProgress *walk, const ActSample *sample);

G_END_DECLS
