/* All that one training yields. It is immutable and reference-counted once it is charted. */
#pragma once
#include "core/learners/ahmm/plan.h"
#include "core/learners/ahmm/stride.h"
#include "core/model/map.h"
G_BEGIN_DECLS

/* What tracks do in one state. The network knows nothing of time, so that is kept here. */
typedef struct {
  ActPoint centre, heading;
  double length, width;          /* in strides; the width is a deviation */
  double log_seconds, deviation; /* of a stride: the logarithm's mean and deviation */
  double stops, dwell;           /* as in #ActMapPoint */
} ActSite;

/* Where the tracks of an itinerary begin, and where they end. */
typedef ActComponent ActGates[2];

typedef struct {
  guint id;
  const char *name; /* interned, or %NULL */
  guint64 count;    /* of a route, as in #ActMapRoute */
} ActPartLabel;

/* Where on the map a (top behaviour, state) lies. */
typedef struct {
  guint itinerary; /* the number of itineraries if it is on none */
  guint index;
} ActStation;

typedef struct {
  ActRuler ruler;
  ActSizes sizes;
  ActPlan plan;
  ActDbn *dbn;
  ActSite *sites;                    /* by state */
  ActGates *gates;                   /* by itinerary */
  ActPartLabel *routes, *activities; /* by top behaviour and by activity */
  guint last_route, last_activity;

  /* Its routes are the itineraries. A line has a point at each state's centre and either edge. */
  ActMap map;
  ActMapLine *lines;    /* by itinerary */
  ActStation *stations; /* by pair */
  guint *leaders;       /* by top behaviour: its heaviest itinerary */
  guint *rank;          /* by activity: its index in the map */
  GPtrArray *memory;    /* what the map points to */
} ActHierarchy;

ActHierarchy *act_hierarchy_new (void);
ActHierarchy *act_hierarchy_ref (ActHierarchy *self);
void act_hierarchy_unref (ActHierarchy *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActHierarchy, act_hierarchy_unref)

/* Returns: @n zeroed elements that last as long as @self */
gpointer act_hierarchy_allocate (ActHierarchy *self, gsize n, gsize size);
#define ACT_HIERARCHY_NEW(self, type, n) ((type *) act_hierarchy_allocate (self, n, sizeof (type)))

/* Derives the map, whose axes, period, noise and zones are set, and the members after it. */
void act_hierarchy_chart (ActHierarchy *self);

/* The activity of a cell: its lower behaviour or, with one level, the stretch that its state is in.
 */
static inline guint
act_hierarchy_activity (const ActHierarchy *self, guint cell)
{
  return self->dbn->shape.two_levels ? self->dbn->cells[cell].block
                                     : self->plan.activity_of[self->dbn->state_of[cell]];
}

/* The @emission of @state as a squared distance from it, which the background bounds. */
double act_hierarchy_misfit (const ActHierarchy *self, guint state, double emission);

/* How likely it is that a step with @heading and the @emission of @state was taken in that state.
 */
double act_hierarchy_explains (const ActHierarchy *self, guint state, double emission,
                               const ActPoint heading);

void act_hierarchy_write (const ActHierarchy *self, ActJsonWriter *json, const char *key);

/* Returns: (transfer full) (nullable): the hierarchy, or %NULL if @json failed */
ActHierarchy *act_hierarchy_read (ActJsonReader *json, JsonObject *object, guint axes);

G_END_DECLS
