/* What the tests of a fleet share: cameras, whose states are published in parts. */
#pragma once
#include "core/model/learner.h"
#include "tests/brokers/server.h"
#include "tests/support/support.h"

/* Its tracks are short. */
#define RIG_SCENE "t-crossing"

/* It lasts until the end of the test. */
typedef struct {
  const char *name;
  char **lines; /* its `state` events, and a lone one long after that ends all tracks */
  guint n_lines, n_tracks, published;
} Camera;

Camera rig_camera (const char *name, const char *scene, guint seed, guint n_tracks);

/* Returns: a pipeline that publishes the next lines as "fleet.NAME", up to a @share of them all */
ActTestRun *rig_prepare_edge (Camera *camera, const char *uri, double share);
void rig_publish (Camera *camera, const char *uri, double share);

/* Returns: the launch line of a worker, up to its learner, whose model has the name of
 * @camera, until the end of the test */
const char *rig_worker (const Camera *camera, const char *uri, const char *source_settings);

/* Asserts that the model has learned as many tracks as @camera has, and knows each of them. */
void rig_assert_learned_once (const Camera *camera);

/* Asserts that each track that the model remembers lasts as long as in an undisturbed run. */
void rig_assert_uncut (const Camera *camera);
