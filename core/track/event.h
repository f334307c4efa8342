/* Things that happen once. docs/events.md describes them as users see them. */
#pragma once
#include "core/track/conclusions.h"
#include "core/track/state.h"
G_BEGIN_DECLS

/* States, predictions, constraints and ticks are read from a frame and never held in an #ActEvent.
 * Nor are recognitions, unless they lag. */
typedef enum {
  ACT_EVENT_STATE = 1 << 0,
  ACT_EVENT_TRACK_START = 1 << 1,
  ACT_EVENT_RECOGNITION = 1 << 2,
  ACT_EVENT_ACTIVITY_START = 1 << 3,
  ACT_EVENT_ACTIVITY_END = 1 << 4,
  ACT_EVENT_ABNORMAL_START = 1 << 5,
  ACT_EVENT_ABNORMAL_END = 1 << 6,
  ACT_EVENT_PREDICTION = 1 << 7,
  ACT_EVENT_TRACK_END = 1 << 8,
  ACT_EVENT_MODEL = 1 << 9,
  ACT_EVENT_CONSTRAINT = 1 << 10,
  ACT_EVENT_ALERT = 1 << 11,
  ACT_EVENT_VIOLATION = 1 << 12,
  ACT_EVENT_SOURCE = 1 << 13,
  ACT_EVENT_TICK = 1 << 14,
  ACT_EVENT_COUNT = 1 << 15,
  ACT_EVENT_REPAIR = 1 << 16,
  ACT_EVENT_FINAL_MODEL = 1 << 29, /* its frame has the model that the whole stream has made */
  ACT_EVENT_PIECE = 1 << 30,       /* a finished part of a track that goes on; for learners only */
} ActEventType;

typedef enum {
  ACT_END_LOST,
  ACT_END_JUMP,
  ACT_END_INTERRUPTED,
  ACT_END_OF_STREAM,
  ACT_END_STOPPED,
} ActEndReason;

typedef enum {
  ACT_CHANGE_CREATED,
  ACT_CHANGE_UPDATED,
  ACT_CHANGE_SPLIT,
  ACT_CHANGE_MERGED,
  ACT_CHANGE_FORGOTTEN,
  ACT_CHANGE_SWAPPED,
} ActChange;

typedef enum {
  ACT_PART_ACTIVITY,
  ACT_PART_ROUTE,
  ACT_PART_ZONE,
} ActPart;

typedef enum {
  ACT_SOURCE_LOST,
  ACT_SOURCE_RESTORED,
  ACT_SOURCE_CLOCK_RESET,
  ACT_SOURCE_MOVED, /* its view has shifted, as when a camera is knocked */
} ActSourceChange;

typedef enum {
  ACT_FALSE,
  ACT_UNKNOWN,
  ACT_TRUE
} ActTruth;

/* Which way a whole track went. Each id may be %ACT_NO_ID. */
typedef struct {
  guint route, entry, exit;
  const char *name; /* the route's; interned, or %NULL */
} ActJourney;

/* Why a bin may lack some of its tracks. Of several reasons, the last is given. */
typedef enum {
  ACT_PARTIAL_NONE,
  ACT_PARTIAL_START,
  ACT_PARTIAL_END,
  ACT_PARTIAL_GAP,
  ACT_PARTIAL_MOVED,
  ACT_PARTIAL_LOST,
  ACT_PARTIAL_CLOCK_RESET,
} ActPartial;

/* How many tracks of one class went one way in one bin. Names are interned, or %NULL. */
typedef struct {
  gint64 to;         /* where the bin ends; it begins at the event's time */
  gint32 offsets[2]; /* seconds that the local clock is ahead of UTC at its two ends */
  guint entry, exit; /* both %ACT_NO_ID for the tracks that are unassigned */
  const char *entry_name, *exit_name, *name;
  guint64 n;
  ActPartial partial;
} ActCount;

/* It owns its track, history and arrays. Members that do not apply to its type are zero. */
typedef struct {
  ActEventType type;
  gint64 time;     /* of the observation concerned; its frame's time is when it was decided */
  ActTrack *track; /* %NULL for a model, source or count event */
  const char *class_name; /* interned, or %NULL */
  ActHistory history;     /* track-end and piece: what is there to learn */
  GArray *chain;          /* activity events and a classified track-end: ids, as guint */
  gboolean cut_end;       /* track-end and piece: as in #ActPath */
  gboolean replayed; /* track-end and piece: a seek has shown it before; do not learn or count it */
  struct {
    guint id;
    const char *name; /* interned, or %NULL */
    float p;
    ActRanking previous;
  } activity;
  struct {
    float abnormality;
    ActReason reason;
  } abnormal;
  struct {
    guint64 states;
    ActEndReason reason;
    gboolean classified; /* whether `chain` and the members below are set */
    ActJourney journey;
    float abnormality;
    gboolean abnormal, warming_up;
  } end;
  struct {
    ActChange change;
    ActPart of;
    GArray *old_ids, *new_ids; /* guint */
  } model;
  ActRecognition *recognition; /* one that lags */
  struct {
    const char *name;   /* of the rule; interned */
    ActTrack *other;    /* the second object of a pair, or %NULL */
    ActTruth active;    /* whether an alert starts or ends, or a requirement is violated */
    const char *reason; /* static: why it was cut short, or %NULL */
  } verdict;            /* a repair has the input's track as `other`, and its change as `reason` */
  struct {
    const char *name; /* interned, or %NULL */
    ActSourceChange change;
  } source;
  ActCount *count;
} ActEvent;

/* Returns: the word by which users know @partial, which is empty for none */
const char *act_partial_get_name (ActPartial partial);

/* Returns: (transfer full) (element-type ActEvent): an array that clears its events */
GArray *act_events_new (void);

/* Returns: (transfer full) (element-type ActEvent): a deep copy of @events */
GArray *act_events_copy (const GArray *events);

/* Appends a model event, whose time the learner fills in. */
void act_events_add_change (GArray *events, ActChange change, ActPart of, const guint *old_ids,
                            guint n_old, const guint *new_ids, guint n_new);

/* Returns: (transfer full): what a track-end or piece has to teach, in @space, with its class,
 * route and cuts */
ActPath *act_event_to_path (const ActEvent *self, const ActSpace *space);

G_END_DECLS
