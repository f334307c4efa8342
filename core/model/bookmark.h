/* Where to take up a source that can be read again, such as a broker's stream, so that every track
 * that a model has not learned comes whole. Positions are the source's own rising numbers. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct {
  const char *source; /* interned, or %NULL if there is no bookmark */
  guint64 resume;     /* no track that is still open began before this position */
  guint64 settled;    /* every track that ended before this one has been dealt with */
  guint64 reached;    /* nothing after this one has been read */
} ActBookmark;

/* What is known of a track-end or piece besides its path. It owns nothing. */
typedef struct {
  guint stream;         /* names a stretch in which the clock never went back */
  guint id;             /* a hash of the input's id */
  gint64 start;         /* the data time of the track's first observation */
  gint64 time;          /* at which it ended */
  gboolean replayed;    /* a seek has shown it before */
  ActBookmark bookmark; /* once it is learned */
} ActReceipt;

/* Says that what `source` holds from position `from` to `to` is about to be parsed. */
typedef struct {
  const char *source;
  guint64 from, to;
  double held; /* seconds of data time for which its rows will wait for late ones */
} ActReach;

/* Follows the frames of a stream, to make out their receipts. */
typedef struct _ActTally ActTally;

ActTally *act_tally_new (void);
void act_tally_free (ActTally *self);

void act_tally_reach (ActTally *self, const ActReach *reach);

/* Call it for each frame, and then act_tally_note() for each of its events. */
void act_tally_advance (ActTally *self, gint64 time);

/* Returns: whether @event has something to learn, and so @receipt is set */
gboolean act_tally_note (ActTally *self, const ActEvent *event, ActReceipt *receipt);

G_END_DECLS
