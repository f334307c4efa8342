/* Moves tracks from an image to the ground. Steady motion is steady only there, so observations are
 * filtered afresh on the ground, and get histories of their own. */
#pragma once
#include "core/ground/calibration.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActProjector ActProjector;

/* The pixels of @calibration are taken to be those of the first frame. */
ActProjector *act_projector_new (const ActCalibration *calibration);
void act_projector_free (ActProjector *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActProjector, act_projector_free)

/* Replaces the states and events of the writable @frame. Boxes stay in the image. Fails if @frame
 * is not flat, or is in latitude and longitude already. */
gboolean act_projector_process (ActProjector *self, ActFrame *frame, GError **error);

/* Returns: (transfer none): the calibration, whose `image` is set by the first frame */
const ActCalibration *act_projector_get_calibration (const ActProjector *self);

typedef struct {
  guint64 states;
  guint64 dropped; /* at or above the horizon */
} ActProjectorStats;

ActProjectorStats act_projector_get_stats (const ActProjector *self);

G_END_DECLS
