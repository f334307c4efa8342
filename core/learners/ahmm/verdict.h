/* The route of a finished track: whole-track smoothing, weighed with where it begins and ends. */
#pragma once
#include "core/learners/ahmm/hierarchy.h"
G_BEGIN_DECLS

typedef struct {
  const ActTopItinerary *way; /* the likeliest, or %NULL if the track went nowhere */
  gboolean follows;           /* most of the track lies in its states */
  gboolean connects;          /* the track begins and ends where that does */
} ActTrackVerdict;

ActTrackVerdict act_verdict_reach (const ActHierarchy *hierarchy, const ActPath *path);

G_END_DECLS
