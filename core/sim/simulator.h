/* Simulated tracks, from a built-in scene or a learned model. */
#pragma once
#include "core/model/model.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActSimulator ActSimulator;

typedef struct {
  const char *scene; /* the name of a built-in scene, used if there is no model */
  ActModel *model;
  guint32 seed;
  guint64 num_tracks; /* 0 for the scene's own number, %G_MAXUINT64 for no end */
  guint size;         /* blocks along each side of the city */
  gboolean labelled;  /* give each track the name of its true route, which supervises a learner */
} ActSimulatorSettings;

/* Returns: (transfer full) (nullable): %NULL if there is no such scene, or the model is empty */
ActSimulator *act_simulator_new (const ActSimulatorSettings *settings, GError **error);
void act_simulator_free (ActSimulator *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActSimulator, act_simulator_free)

/* Returns: (transfer full) (nullable): the next frame, which may be empty, or %NULL once every
 * track has ended */
ActFrame *act_simulator_next (ActSimulator *self);

G_END_DECLS
