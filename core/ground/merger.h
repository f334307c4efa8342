/* Joins the frames of several sources into one stream, in the order of their data time.
 *
 * `now` is any steady clock, in nanoseconds. For files, keep it at 0: the merger then waits for
 * every input, and its output does not depend on timing. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActMerger ActMerger;
typedef struct _ActInlet ActInlet;

typedef struct {
  gint64 latency; /* how long a frame waits for the other inputs; more than 0 */
  gint64 timeout; /* the silence after which an input is lost, or 0 to follow its frame rate */
} ActMergerSettings;

/* @settings must outlive the merger, and may change. */
ActMerger *act_merger_new (const ActMergerSettings *settings);
void act_merger_free (ActMerger *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActMerger, act_merger_free)

/* Returns: (transfer none): a new input, whose source is @name unless its tracks say otherwise */
ActInlet *act_merger_add (ActMerger *self, const char *name, gint64 now);

/* Says that @inlet will bring nothing more, and gives it up. Tracks that it leaves open are ended,
 * and it is reported lost, if it was @cut_off. */
void act_merger_end (ActInlet *inlet, gboolean cut_off);

/* Whether @inlet should be given another frame now. That bounds what is held. */
gboolean act_merger_wants (const ActInlet *inlet, gboolean live);

/**
 * act_merger_push:
 * @whole: whether @frame completes its instant, rather than bring its events ahead
 *
 * Fails if the times of @frame cannot be compared with those of the other inputs, and only a live
 * stream could be aligned with them.
 */
gboolean act_merger_push (ActMerger *self, ActInlet *inlet, ActFrame *frame, gboolean whole,
                          gint64 now, GError **error);

/* Returns: (transfer full) (nullable): the next frame, or %NULL if none is due or the inputs'
 * spaces cannot be joined */
ActFrame *act_merger_pop (ActMerger *self, gint64 now, GError **error);

/* Returns: when a frame may next be due though nothing is pushed, or %G_MAXINT64 */
gint64 act_merger_get_deadline (const ActMerger *self);

typedef struct {
  guint64 frames, tracks;
  guint64 late;   /* states that came after their instant had gone, and were dropped */
  guint64 inputs; /* that have not ended */
  guint64 lost;   /* of those, how many are lost now */
} ActMergerStats;

ActMergerStats act_merger_get_stats (const ActMerger *self);

G_END_DECLS
