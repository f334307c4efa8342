/* Cuts a weave into activities at its branch points. Every cut is planned before any is made, so
 * the result is a sound graph however close together the branches lie. */
#pragma once
#include "core/learners/gp/weave.h"
G_BEGIN_DECLS

/* One way's passage along one activity. */
typedef struct {
  guint way, activity;
  gboolean follows; /* whether the way came straight from the passage before */
} ActPassage;

typedef struct {
  GPtrArray *lines; /* ActLine: the measured moments of each activity */
  GArray *passages; /* way by way, and in order along each */
} ActCutting;

/* What only a few strays made is left out, and cuts nothing. */
ActCutting act_cut (const ActWeave *weave, const GArray *ways);
void act_cutting_clear (ActCutting *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ActCutting, act_cutting_clear)

G_END_DECLS
