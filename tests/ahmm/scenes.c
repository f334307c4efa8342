#include "tests/ahmm/scenes.h"
#include "core/math/random.h"
#include "core/track/tracker.h"

/* Deviations in metres: of where one person passes a corner, and of a range finder's fix. */
#define WAYWARDNESS 0.12
#define NOISE 0.04

/* Cubicles off one corridor: routes overlap for most of their length. */
const Room lab = {
  "lab",
  3,
  3,
  6,
  24,
  50,
  15,
  { { 0, 0 }, { 2, 0 }, { 2, 1.5 }, { 7, 0 }, { 7, 1.5 }, { 9, 0 }, { 9, -1.5 }, { 11, 0 } },
  { "abde", "abfg", "abh", "cbde", "hba", "gfbc" },
};

/* Four doors of a hall: routes are mostly distinct. */
const Room entryway = {
  "entryway",
  8,
  2,
  15,
  30,
  60,
  25,
  { { 0, 4 }, { 6, 9 }, { 12, 4 }, { 6, 0 }, { 5, 5 }, { 7, 5 }, { 7, 3 }, { 5, 3 } },
  { "aeb", "bea", "ahgc", "cfea", "dgc", "cfb", "dha", "behd" },
};

/* Resting places in rooms off a hall. The paper gives no lengths for these tracks. */
const Room home = {
  "home",
  2,
  1,
  15,
  30,
  50,
  17,
  { { 0, 0 },
    { 3, 0 },
    { 3, 4 },
    { 1, 5 },
    { 6, 0 },
    { 6, -3 },
    { 8, -4 },
    { 9, 0 },
    { 9, 3 },
    { 11, 4 },
    { 5, 5 } },
  { "abcd", "dcba", "aefg", "gfea", "ahij", "jiha", "dcbefg", "gfehij", "jihbck", "kcbefg",
    "kcba" },
};

ActPath *
room_walk (const Room *room, const char *route, GRand *random)
{
  g_autoptr (ActPath) corners = act_path_new (strlen (route), 2, 0);
  for (ActSample *corner = corners->samples; corner < corners->samples + corners->n; corner++) {
    const double *place = room->corners[route[corner - corners->samples] - 'a'];
    for (guint i = 0; i < 2; i++)
      corner->position[i] = place[i] + WAYWARDNESS * act_random_normal (random);
    if (corner > corners->samples)
      corner->t = corner[-1].t + act_distance (corner[-1].position, corner->position);
  }

  ActPath *path =
      act_path_new (g_rand_int_range (random, (int) room->shortest, (int) room->longest + 1), 2, 0);
  path->route = g_intern_string (route);
  path->noise = NOISE;
  path->period = corners->samples[corners->n - 1].t / (path->n - 1);
  for (guint t = 0; t < path->n; t++) {
    ActSample *sample = &path->samples[t];
    sample->t = t * path->period;
    act_path_position_at (corners, sample->t, sample->position);
    for (guint i = 0; i < 2; i++)
      sample->position[i] += NOISE * act_random_normal (random);
  }
  return path;
}

GPtrArray *
room_walk_all (const Room *room, guint n, GRand *random)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
  for (guint i = 0; i < n; i++)
    for (const char *const *route = room->routes; *route; route++)
      g_ptr_array_add (paths, room_walk (room, *route, random));
  return paths;
}

ActLearner *
learner_open (const char *path, const char *method, const char *options)
{
  g_autoptr (GError) error = NULL;
  ActLearner *learner = act_learner_open (path, method, options, &error);
  g_assert_no_error (error);
  return learner;
}

static void
process (ActLearner *learner, ActFrame *frame, GArray *changes)
{
  g_assert_true (act_learner_process (learner, frame, FALSE, NULL));
  for (guint i = 0; changes && frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    if (event->type == ACT_EVENT_MODEL)
      act_events_add_change (changes, event->model.change, event->model.of,
                             (guint *) event->model.old_ids->data, event->model.old_ids->len,
                             (guint *) event->model.new_ids->data, event->model.new_ids->len);
  }
  act_frame_unref (frame);
}

void
learner_teach (ActLearner *learner, const ActPath *path, gboolean labelled, GArray *changes)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = path->axes });
  g_autoptr (ActTracker) tracker = act_tracker_new (space, FALSE, path->samples[path->n - 1].t + 1);
  for (const ActSample *sample = path->samples; sample < path->samples + path->n; sample++) {
    ActObservation observation = { llround (sample->t * ACT_SECOND), "walker",
                                   .route = labelled ? path->route : NULL };
    memcpy (observation.position, sample->position, sizeof observation.position);
    for (guint i = 0; i < path->axes; i++)
      observation.deviation[i] = path->noise;
    g_assert_true (act_tracker_observe (tracker, &observation, NULL));
  }
  act_tracker_finish (tracker, ACT_END_LOST);
  for (ActFrame *frame; (frame = act_tracker_pop (tracker));)
    process (learner, frame, changes);
}

ActModel *
model_learn (const char *method, const char *options, const GPtrArray *paths, gboolean labelled)
{
  g_autoptr (ActLearner) learner = learner_open (NULL, method, options);
  for (guint i = 0; i < paths->len; i++)
    learner_teach (learner, paths->pdata[i], labelled, NULL);
  act_learner_finish (learner, NULL);
  return act_learner_get_model (learner);
}

ActRecognition
model_recognise (ActModel *model, const ActPath *path, guint n, guint lag)
{
  g_autofree ActFollower *follower = act_model_follow (model);
  g_autofree ActSighting *sightings = g_new (ActSighting, n + lag);
  ActRecognition recognition = { 0 };
  ActSurprise surprise;
  for (guint t = 0; t < n + lag; t++)
    sightings[t] = act_sighting_of_path (path, t);
  for (guint t = 0; t < n; t++)
    act_model_observe (model, follower, &sightings[t], &recognition, &surprise);
  if (lag > 0)
    act_model_smooth (model, follower, sightings + n, lag, &recognition);
  return recognition;
}
