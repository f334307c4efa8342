/* Draws a stream of frames, over its video or on a blank canvas. */
#pragma once
#include "core/draw/film.h"
#include "core/ground/calibration.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef enum {
  ACT_SHOW_ACTIVITIES = 1 << 0,
  ACT_SHOW_OBJECTS = 1 << 1,
  ACT_SHOW_TRAILS = 1 << 2,
  ACT_SHOW_LABELS = 1 << 3,
  ACT_SHOW_PREDICTIONS = 1 << 4,
  ACT_SHOW_ALL = (1 << 5) - 1,
} ActShow;

typedef struct {
  ActShow show;
  gboolean flip_y; /* on a canvas, y grows downwards */
} ActOverlaySettings;

typedef struct _ActOverlay ActOverlay;

ActOverlay *act_overlay_new (void);
void act_overlay_free (ActOverlay *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActOverlay, act_overlay_free)

/* Sets the format of the pictures to come, and whether they are @blank rather than video.
 *
 * Returns: %FALSE if they are too large to draw on */
gboolean act_overlay_set_layout (ActOverlay *self, const ActLayout *layout, gboolean blank);

/* Says that the states of the video have been moved to the ground. */
void act_overlay_set_calibration (ActOverlay *self, const ActCalibration *calibration);

/* Takes note of the events, states and model of @frame. */
void act_overlay_update (ActOverlay *self, ActFrame *frame);

/* Takes note of a @frame that brings events ahead of its buffer. */
void act_overlay_note_events (ActOverlay *self, ActFrame *frame);

/* Draws the scene as it is @ahead nanoseconds after the last frame. */
void act_overlay_draw (ActOverlay *self, const ActOverlaySettings *settings, gint64 ahead,
                       const ActPlane planes[ACT_MAX_CHANNELS]);

typedef struct {
  guint64 pictures;
  guint64 backdrops; /* how often the activities were drawn afresh */
} ActOverlayStats;

ActOverlayStats act_overlay_get_stats (const ActOverlay *self);

G_END_DECLS
