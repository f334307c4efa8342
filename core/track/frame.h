/* One instant of a scene: what each stage reads, and adds its conclusions to. */
#pragma once
#include "core/track/event.h"
#include <glib-object.h>
G_BEGIN_DECLS

/* How certain it is that a constraint holds just now. */
typedef struct {
  const char *name;       /* interned */
  ActTrack *tracks[2];    /* owned; the second is %NULL unless it is about a pair */
  const char *class_name; /* of the first */
  double p;               /* NaN if unknown */
} ActCertainty;

/* Whether times count from 1970, and on which clock. */
typedef enum {
  ACT_UNDATED,
  ACT_DATED_UTC,
  ACT_DATED_LOCAL, /* a clock that the input does not name */
} ActDating;

/* Reference-counted and copied on write. It owns all its members. */
typedef struct {
  guint64 number; /* rises along a stream, so that a repeated frame can be ignored */
  gint64 time;    /* data time in nanoseconds */
  ActDating utc;  /* of `time` + `utc_offset` */
  gint64 utc_offset;
  ActSpace *space;
  GObject *model; /* the ActModel to judge it by, or %NULL */
  GArray *events; /* ActEvent, or %NULL if there are none; they come before the states */
  guint n_states; /* the objects observed at this instant */
  ActState *states;
  ActRecognition *recognitions; /* one for each state, or %NULL; g_free()d */
  gboolean lagging;             /* users get later, smoothed recognitions as events instead */
  guint n_horizons;
  ActPrediction *predictions; /* n_states x n_horizons by rows, or %NULL; g_free()d */
  GArray *certainties;        /* ActCertainty, or %NULL */
} ActFrame;

ActFrame *act_frame_new (ActSpace *space, guint64 number, gint64 time);

/* Returns: (transfer full): an empty frame with the space, number, times and model of @other */
ActFrame *act_frame_new_like (const ActFrame *other);

ActFrame *act_frame_ref (ActFrame *self);
void act_frame_unref (ActFrame *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActFrame, act_frame_unref)

/* Takes @self. Returns: (transfer full): @self if nobody else holds it, or else a copy */
ActFrame *act_frame_make_writable (ActFrame *self);

/**
 * act_frame_insert_event:
 * @index: where among the events, or -1 for last
 * @track: (nullable): who it is about
 *
 * Returns: (transfer none): an event to fill in, valid until the next one is inserted
 */
ActEvent *act_frame_insert_event (ActFrame *self, int index, ActEventType type, gint64 time,
                                  ActTrack *track, const char *class_name);

/* Appends a copy of @certainty, with its own references to the tracks. */
void act_frame_add_certainty (ActFrame *self, const ActCertainty *certainty);

/* Moves the events to a frame of their own, which has the same time, space and model.
 *
 * Returns: (transfer full) (nullable): that frame, or %NULL if there are no events */
ActFrame *act_frame_split_events (ActFrame *self);

/* Converts the states to @space, dropping any conclusions drawn in a different one. */
gboolean act_frame_convert (ActFrame *self, ActSpace *space, GError **error);

G_END_DECLS
