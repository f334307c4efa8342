/* The tracks that come in are fragments; those that go out are objects, each made of one or more.
 */
#pragma once
#include "core/repair/habits.h"
#include "core/repair/repairer.h"
#include "core/track/course.h"
#include "core/track/sources.h"
G_BEGIN_DECLS

typedef struct _ActObject ActObject;

typedef struct {
  ActTrack *track;
  ActObject *object; /* %NULL while it is a newcomer */
  gint64 last_seen;
  guint64 states;
  double entry[ACT_MAX_AXES]; /* where it was first seen */
  const ActState *state;      /* in the frame being processed, or %NULL */
  struct {
    ActHistory history;
    ActPath *path; /* the same in the scene's space, once it has been needed */
    const char *class_name;
    gboolean ending;
  } newcomer;
  double
      offset[ACT_MAX_AXES]; /* added to its positions, and fading, so that it takes over gently */
  guint apart;              /* states in a row that were not where its object was */
  gboolean swapped;         /* its class is that of another object */
} ActFragment;

struct _ActObject {
  gint64 last_seen;
  double position[ACT_MAX_AXES], velocity[ACT_MAX_AXES];
  double size;        /* of its box, if its position is in the same pixels; or 0 */
  const char *source; /* that saw it last */
  ActHistory history; /* in the scene's space */
  ActTrack *track;
  const char *class_name;
  guint64 states;
  GSList *fragments; /* those that have not ended */
  ActFragment *lead; /* the one whose states it takes, or %NULL if that has ended */
  ActCourse *course; /* %NULL for as long as it is one fragment, whose states pass as they are */
  ActState *state;   /* in the frame being made, or %NULL */
  ActEndReason reason;
  gboolean replayed; /* as in #ActEvent */
  ActTrend tail;     /* how it moved when last seen, once that has been needed; or no samples */
  ActTrend noted;
  GSequenceIter *wait; /* its place among those waited for, or %NULL */
  guint index;         /* among the scene's objects */
  guint column;        /* scratch for matching */
};

/* All that is known of a scene. */
typedef struct {
  double max_gap;
  ActScenePrior prior;
  ActHabits habits;
  ActSources sources;
  GPtrArray *objects;
  ActRepairerStats stats;
  ActFrame *out; /* the frame being made */
} ActStage;

/* Makes an object of @fragment alone, which has seen @history, and tells of its start. */
void act_object_found (ActStage *stage, ActFragment *fragment, const ActHistory *history,
                       const char *class_name);

/* Gives @self the newcomer @fragment, with what that has seen so far, and tells of it. */
void act_object_join (ActObject *self, ActStage *stage, ActFragment *fragment);

/* Whether a fragment of @self has been seen at or after @time, by @source. */
gboolean act_object_is_seen_since (const ActObject *self, const char *source, gint64 time);

/* Makes the state of @fragment that of its object, unless the object has a better one. */
void act_object_offer (ActStage *stage, ActFragment *fragment);

/* Exchanges the leads of two objects that both have a state, with their last @n samples. */
void act_objects_swap (ActObject *a, ActObject *b, ActStage *stage, guint n);

/* Takes the end or piece @event of @fragment. After its end, it is no longer of the object. */
void act_object_hear (ActStage *stage, ActFragment *fragment, const ActEvent *event);

/* The most seconds for which @self may be unseen and yet be continued. It is longer if it is
 * found @standing where it was. */
double act_object_get_patience (const ActObject *self, const ActStage *stage, gboolean standing);

/* Tells of its end, and frees it. It must have no fragments. */
void act_object_end (ActObject *self, ActStage *stage);

void act_object_free (ActObject *self);

G_END_DECLS
