/* Drives made-up tracks through every stage from the tracker to the predictor. */
#pragma once
#include "core/forecast/predictor.h"
#include "core/model/classifier.h"
#include "core/model/learner.h"
#include "core/track/tracker.h"

#define RIG_PERIOD 0.1

/* A road: the corners of its centre line, in metres. */
typedef struct {
  guint n;
  double corners[8][2];
} Road;

/* One track. What is left at zero is ordinary. */
typedef struct {
  const Road *road;
  double speed;          /* 10 m/s */
  double spread;         /* deviation of its offset from the centre line: 0.3 m */
  double stop_at, dwell; /* metres along, and seconds */
  guint laps;            /* of a closed road: 1 */
  const char *class_name;
  float load;      /* the field of that name */
  gboolean frozen; /* judge it, but do not learn it */
} Drive;

/* What was said about one observation. */
typedef struct {
  double t, position[2];
  ActRecognition recognition;
  ActPrediction prediction; /* two seconds on */
} Said;

typedef struct {
  GRand *random;
  gint64 time;
  ActTracker *tracker;
  ActLearner *learner;
  ActClassifier *classifier;
  ActClassifierSettings settings;
  ActPredictor *predictor;
  ActModel *model;
  guint changes[ACT_CHANGE_SWAPPED + 1]; /* to activities, so far */
  guint all_alarms, knocks, ended;
  double shift[2]; /* added to every position, as by a camera that has moved */

  /* The latest track. */
  GArray *said;
  GArray *lagged; /* ActRecognition */
  GArray *chain;
  ActJourney journey;
  guint starts, alarms;
  gboolean abnormal;
  ActReason reason;
  double alarm_t;
  guint64 learned_in_view; /* pieces of it that were learned before it ended */
} Rig;

Rig *rig_new (const char *path, const char *options, guint32 seed);
void rig_free (Rig *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

/* Goes on with a new tracker, clock and seed. */
void rig_restart (Rig *self, guint32 seed);

/* Takes @frame through the stages. */
void rig_process (Rig *self, ActFrame *frame, gboolean frozen);

void rig_drive (Rig *self, Drive drive);
void rig_repeat (Rig *self, Drive drive, guint times);

/* Starts @count tracks, one every @headway observations, of each of @n_drives in turn. They are
 * learned if the first is. After @knock_at observations, @knock is added to the `shift`. */
typedef struct {
  const Drive *drives;
  guint n_drives, count, headway;
  guint knock_at;
  double knock[2];
} Flow;

void rig_flow (Rig *self, Flow flow);

const ActMap *rig_map (Rig *self);
guint rig_count_routes (Rig *self);

/* What was said when the latest track was closest to a point. */
const Said *rig_said_near (const Rig *self, double x, double y);

/* The point of the map closest to (@x, @y), and the index of its activity. */
const ActMapPoint *rig_point_near (Rig *self, double x, double y, guint *activity);
guint rig_id_near (Rig *self, double x, double y);

double rig_odds (const ActRanking *ranking, guint id);
