/* What a moment's analogues say between them. */
#pragma once
#include "core/forecast/archive.h"
G_BEGIN_DECLS

/* Zeroed, it says that nothing like the moment is known. */
typedef struct {
  float trust;                          /* from 0 to 1, by how near the nearest is */
  ActVector outcome;                    /* the median of their displacements */
  ActVector rescaled;                   /* the same, had they gone at the object's speed */
  ActVector trend;                      /* how much their velocity changed */
  ActVector closest;                    /* from `rescaled` to what the very nearest say */
  ActVector dissent;                    /* from `rescaled` to what those that disagree say */
  ActVector offsets[ACT_TRAIT_OUTCOME]; /* from their position, latest and drift to the object's */
  float dissenters;                     /* the share of the weight that disagrees */
  float spread;                         /* mean distance of the outcomes from their median */
  float nearest, distance;              /* to the nearest analogue, and to a typical one */
} ActConsensus;

/* @analogues that are much farther from @moment than @reach are not believed. */
void act_consensus_find (ActConsensus *self, const ActAnalogues *analogues, const ActMoment *moment,
                         float reach);

G_END_DECLS
