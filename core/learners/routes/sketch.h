/* A bounded summary of every track seen, from which routes, entries and exits are found. */
#pragma once
#include "core/model/map.h"
#include "core/track/event.h"
G_BEGIN_DECLS

/* A real track that stands for @weight tracks like it. */
typedef struct {
  ActPath *path; /* compact */
  double weight;
} ActMember;

/* Tracks that go the same way. Weights are numbers of tracks, faded by age. */
typedef struct {
  guint key;         /* the same for as long as the group lasts; never reused */
  guint route;       /* its id as a route; %ACT_NO_ID for a stray, which has yet to recur */
  const char *name;  /* interned, or %NULL */
  guint entry, exit; /* ids of zones, or %ACT_NO_ID */
  double weight;     /* counting the tracks that showed only a part of it */
  guint64 count;     /* the same, not faded */
  guint n_members;
  const ActMember *members; /* the first is a typical one that goes the whole way */
  gboolean is_drawn;        /* it is a user's line, which no track has taken */
} ActGroup;

/* An immutable, reference-counted view of a sketch. */
typedef struct {
  guint n_groups;
  const ActGroup *groups; /* heaviest first */
  guint n_zones;
  const ActMapZone *zones;
  GPtrArray *paths; /* every ActPath held, with those of objects that never went anywhere */
} ActGrouping;

ActGrouping *act_grouping_ref (ActGrouping *self);
void act_grouping_unref (ActGrouping *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActGrouping, act_grouping_unref)

/* The likeliest route of @path, which may have started late or ended early. One that fits no route
 * still gets the zones it starts and ends in, and the name that all routes between them share. */
ActJourney act_grouping_match (const ActGrouping *self, const ActPath *path);

typedef struct {
  guint max_paths;  /* the cap on members, over all groups */
  double half_life; /* tracks after which evidence counts half; 0 to suit the number of routes */
} ActSketchLimits;

typedef struct _ActSketch ActSketch;

ActSketch *act_sketch_new (void);
void act_sketch_free (ActSketch *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActSketch, act_sketch_free)

/* Returns: whether @path went a way that is still new, so that regrouping is urgent */
gboolean act_sketch_add (ActSketch *self, const ActPath *path, const ActSketchLimits *limits);

/* Creates, splits, merges and forgets routes and zones, and appends those changes to @events. */
void act_sketch_regroup (ActSketch *self, const ActSketchLimits *limits, GArray *events);

/* Returns: (transfer full): the groups as they stand */
ActGrouping *act_sketch_view (const ActSketch *self);

/* A sketch that is read back goes on exactly as the one written would have. */
void act_sketch_write (const ActSketch *self, ActJsonWriter *json, const char *key);

/* Returns: (transfer full) (nullable): the sketch, or %NULL if @json failed */
ActSketch *act_sketch_read (ActJsonReader *json, JsonObject *object, const ActSpace *space);

G_END_DECLS
