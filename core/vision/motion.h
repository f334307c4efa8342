/* Finds and follows whatever moves before a fixed camera. */
#pragma once
#include "core/vision/image.h"
G_BEGIN_DECLS

typedef struct _ActMotionDetector ActMotionDetector;

/**
 * act_motion_detector_new:
 * @cell: the side in pixels of the cells that the first image is averaged into, or 0 to choose
 * @parked: seconds of standing still after which an object becomes background
 */
ActMotionDetector *act_motion_detector_new (guint cell, double parked);
void act_motion_detector_free (ActMotionDetector *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActMotionDetector, act_motion_detector_free)

/* Appends to @detections the objects in @image, with their ids, which count from 1. If @time, in
 * nanoseconds, is no later than the last, it starts afresh. The size of the images may change. */
void act_motion_detector_step (ActMotionDetector *self, gint64 time, const ActImage *image,
                               GArray *detections);

G_END_DECLS
