/* What classifying and predicting conclude about a state. Plain values that own nothing. */
#pragma once
#include "core/track/space.h"
G_BEGIN_DECLS

#define ACT_MAX_RANKED 16
#define ACT_MAX_PLACES 10
#define ACT_MAX_MODES 5

/* The id of no activity, route or zone. */
#define ACT_NO_ID 0

typedef struct {
  guint id;
  float p;
  float value; /* progress from 0 to 1 for a current activity; seconds to go for an exit */
} ActOdds;

/* Most likely first. */
typedef struct {
  guint n;
  ActOdds items[ACT_MAX_RANKED];
} ActRanking;

/* Adds @p to the odds of @id, averaging @value by weight, and keeps the order. A full ranking
 * drops its least likely. */
void act_ranking_add (ActRanking *self, guint id, double p, double value);

typedef enum {
  ACT_REASON_OFF_PATH,
  ACT_REASON_WRONG_WAY,
  ACT_REASON_SPEED,
  ACT_REASON_STOP,
  ACT_REASON_RARE_TRANSITION,
  ACT_N_REASONS,
} ActReason;

/* Where in a model an object may be. Only that model knows what `part` and `at` mean. */
typedef struct {
  guint part;
  float at;
  float p;
} ActPlace;

typedef struct {
  ActRanking activities;
  ActRanking routes;
  float unknown;       /* probability of no known activity */
  float transition;    /* probability of being between two */
  float abnormality;   /* 0 to 1 */
  gboolean warming_up; /* the model is too young to call anything abnormal */
  guint n_places;
  ActPlace places[ACT_MAX_PLACES];
  float pace;   /* the object's speed over what is usual there */
  float waited; /* seconds that it has stood in the queue it is in */
  gboolean standing;
} ActRecognition;

typedef struct {
  double p;
  double mean[ACT_MAX_AXES];
  double cov[ACT_MAX_AXES][ACT_MAX_AXES];
} ActMode;

typedef struct {
  double horizon;                /* seconds */
  double position[ACT_MAX_AXES]; /* the best single guess */
  guint n_modes;
  ActMode modes[ACT_MAX_MODES];
  ActRanking next;
  ActRanking exits;
} ActPrediction;

G_END_DECLS
