/* An immutable snapshot of what a learner knows. Any thread may use one.
 *
 * Classifying, predicting and simulating go through this interface alone. All positions are in the
 * model's space. */
#pragma once
#include "core/model/alarm.h"
#include "core/model/map.h"
#include "core/track/event.h"
#include <glib-object.h>
G_BEGIN_DECLS

#define ACT_TYPE_MODEL (act_model_get_type ())
G_DECLARE_DERIVABLE_TYPE (ActModel, act_model, ACT, MODEL, GObject)

/* One observation, as a model is shown it. */
typedef struct {
  const ActSample *sample;
  const float *fields;
  double noise;
  const char *class_name;
} ActSighting;

/* Sample @index of @path. */
ActSighting act_sighting_of_path (const ActPath *path, guint index);

/* A model's running belief about one track. Release it with g_free(). */
typedef struct _ActFollower ActFollower;

#define ACT_MAX_GUESSES 4

/* Where one way through the model leads. */
typedef struct {
  double p;
  double position[ACT_MAX_AXES];
  double width; /* deviation of tracks across the path there */
} ActGuess;

/* Each method is described at the function that calls it. */
struct _ActModelClass {
  GObjectClass parent_class;

  const ActMap *(*get_map) (ActModel *self);
  GPtrArray *(*get_paths) (ActModel *self);
  ActFollower *(*follow) (ActModel *self);
  void (*observe) (ActModel *self, ActFollower *follower, const ActSighting *sighting,
                   ActRecognition *recognition, ActSurprise *surprise);
  void (*smooth) (ActModel *self, const ActFollower *follower, const ActSighting *later, guint n,
                  ActRecognition *recognition);
  ActJourney (*conclude) (ActModel *self, const ActPath *path);
  guint (*foresee) (ActModel *self, const ActRecognition *recognition, const double *position,
                    double horizon, ActGuess guesses[ACT_MAX_GUESSES]);
  void (*look_ahead) (ActModel *self, const ActRecognition *recognition, ActRanking *next,
                      ActRanking *exits);
  double (*similarity) (ActModel *self, guint a, guint b);
  gboolean (*carry_over) (ActModel *self, ActModel *earlier, ActFollower *follower); /* or %NULL */
};

/* Completes a new snapshot with what every learner keeps. Only #ActLearner calls it. */
void act_model_seal (ActModel *self, ActSpace *space, const ActAlarmLog *log);

/* Returns: (transfer none): how surprising ordinary tracks are to this model */
const ActAlarm *act_model_get_alarm (ActModel *self);

/* Returns: (transfer none) (nullable): the space, or %NULL if the model has seen nothing */
ActSpace *act_model_get_space (ActModel *self);

/* Returns: (transfer none): the activities, routes and zones */
const ActMap *act_model_get_map (ActModel *self);

/* Returns: (transfer none) (element-type ActPath): the bounded sample of tracks that the model
 * remembers. Later snapshots share the paths that they still hold. */
GPtrArray *act_model_get_paths (ActModel *self);

/* Returns: (transfer full): a follower that has seen nothing, for use with this model only */
ActFollower *act_model_follow (ActModel *self);

/* Returns: (transfer full): a follower that has seen the first @n samples of @path */
ActFollower *act_model_follow_path (ActModel *self, const ActPath *path, guint n);

/* Makes a @follower of the @earlier snapshot one of @self, for much less than a replay would cost.
 *
 * Returns: %FALSE if the two differ too much where the track is. The follower is then spoilt. */
gboolean act_model_carry_over (ActModel *self, ActModel *earlier, ActFollower *follower);

/* Shows @follower its track's next observation. Fills all of @recognition but `abnormality` and
 * `warming_up`; it may be %NULL if only the surprise is wanted. */
void act_model_observe (ActModel *self, ActFollower *follower, const ActSighting *sighting,
                        ActRecognition *recognition, ActSurprise *surprise);

/* Improves the @recognition that @follower last gave, in the light of the @n sightings that came
 * @later. It changes only `activities`, `routes` and `unknown`. */
void act_model_smooth (ActModel *self, const ActFollower *follower, const ActSighting *later,
                       guint n, ActRecognition *recognition);

/* The route of a finished track, which may have started late or ended early. */
ActJourney act_model_conclude (ActModel *self, const ActPath *path);

/* Where an object at @position will be in @horizon seconds on each way that it may be following,
 * if it keeps its own offset and pace.
 *
 * Returns: the number of @guesses, most likely first; 0 where the model knows nothing */
guint act_model_foresee (ActModel *self, const ActRecognition *recognition, const double *position,
                         double horizon, ActGuess guesses[ACT_MAX_GUESSES]);

/* The activities that may come next, and the exits with the seconds to reach them. */
void act_model_look_ahead (ActModel *self, const ActRecognition *recognition, ActRanking *next,
                           ActRanking *exits);

/* How alike the activities at indices @a and @b of the map are, from 0 to 1. */
double act_model_similarity (ActModel *self, guint a, guint b);

G_END_DECLS
