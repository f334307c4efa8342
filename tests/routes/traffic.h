/* Feeds made-up paths to a sketch, regrouping as a learner does. */
#pragma once
#include "core/learners/routes/sketch.h"

/* The corners of a centre line, in metres. */
typedef struct {
  guint n;
  double corners[16][2];
} Way;

/* One track. What is left at zero is ordinary. */
typedef struct {
  const Way *way;
  double north;             /* moves the whole track */
  double change, change_at; /* moves it north by so much more, from this share of the way on */
  double late, early;       /* shares of the way that are missing */
  guint wait;               /* samples spent standing half-way */
  gboolean is_cut;          /* marked as cut at both ends */
  const char *name, *class_name;
} Trip;

typedef struct {
  GRand *random;
  double unit, origin; /* the length of a metre, and where zero is */
  ActSketch *sketch;
  ActSketchLimits limits;
  GArray *events;
  guint tracks;
  ActGrouping *view;
} Traffic;

extern const Way east, west, left, right;

Traffic *traffic_new (guint32 seed);
void traffic_free (Traffic *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Traffic, traffic_free)

/* Returns: (transfer full): @trip, with an offset of its own and noise */
ActPath *traffic_path (Traffic *self, Trip trip);

void traffic_add (Traffic *self, const ActPath *path);
void traffic_send (Traffic *self, Trip trip, guint times);

/* Sends trips that each cross the scene by a random way. */
void traffic_send_strays (Traffic *self, guint times);

/* Regroups. Returns: (transfer none): the view, valid until the next */
const ActGrouping *traffic_view (Traffic *self);

ActJourney traffic_match (Traffic *self, Trip trip);
guint traffic_count_routes (Traffic *self);
guint traffic_count_events (const Traffic *self, ActPart of, ActChange change);

/* Returns: (transfer full): the sketch as JSON */
char *traffic_write (const Traffic *self);
