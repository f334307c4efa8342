/* Made-up rooms with the sizes of the paper's three data sets, and a learner fed whole paths. */
#pragma once
#include "core/model/learner.h"

/* A route is a string of the letters of its corners, and is named by it. */
typedef struct {
  const char *name;
  guint n_train, n_test;    /* tracks of each route */
  guint shortest, longest;  /* observations in a track */
  guint states, activities; /* as in the paper */
  double corners[26][2];    /* metres */
  const char *routes[12];   /* ends with %NULL */
} Room;

extern const Room lab, entryway, home;

/* Returns: (transfer full): someone walking @route at 1 m/s, named by it */
ActPath *room_walk (const Room *room, const char *route, GRand *random);

/* Returns: (transfer full) (element-type ActPath): @n tracks of each route, in turns */
GPtrArray *room_walk_all (const Room *room, guint n, GRand *random);

/* Opens a learner that has yet to see a frame, or continues from the file @path. */
ActLearner *learner_open (const char *path, const char *method, const char *options);

/* Has @learner learn @path as one track, with its route if @labelled, and adds its model events to
 * @changes if that is given. */
void learner_teach (ActLearner *learner, const ActPath *path, gboolean labelled, GArray *changes);

/* Returns: (transfer full): what a learner makes of @paths, once it has finished */
ActModel *model_learn (const char *method, const char *options, const GPtrArray *paths,
                       gboolean labelled);

/* Returns: what @model says after the first @n observations of @path, smoothed over @lag more */
ActRecognition model_recognise (ActModel *model, const ActPath *path, guint n, guint lag);
