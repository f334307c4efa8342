/* The `ahmm` learner: abstract hidden Markov models. docs/ahmm.md describes it.
 *
 * Each track goes at once into a sketch, which keeps a bounded sample and sorts it into groups. Now
 * and then a worker trains a network on that sample, starting from those groups. */
#include "core/base/error.h"
#include "core/learners/ahmm/ahmm-model.h"
#include "core/learners/ahmm/cohorts.h"
#include "core/learners/ahmm/job.h"
#include "core/learners/ahmm/seeds.h"
#include "core/learners/ahmm/verdict.h"
#include "core/learners/routes/editing.h"
#include "core/model/module.h"

/* A training starts when there are this share more tracks than at the last, or this many more. It
 * is adopted after the same share of that interval again. */
#define GROWTH 4
#define LONGEST_INTERVAL 500

/* The sketch is regrouped after each of the first so many tracks, and then after every so many. */
#define YOUNG_TRACKS 100
#define REGROUP_INTERVAL 16

/* They count tracks, never the clock, so runs repeat. */
typedef struct {
  guint64 tracks;
  guint64 started; /* when the latest training did */
  guint64 trained; /* when the adopted one did */
} Schedule;

typedef struct {
  ActSizes sizes;
  guint max_paths;
} Settings;

static const struct {
  const char *name, *blurb;
  guint least, most, usual;
  gsize offset;
} options[] = {
  { "behaviours", "Top behaviours, the routes; up to 256, or 0 to choose from the data", 0,
    ACT_MAX_COHORTS, 0, offsetof (Settings, sizes.behaviours) },
  { "activities", "Lower behaviours, the activities; up to 512, or 0 to choose from the data", 0,
    ACT_MAX_WANTED_STATES, 0, offsetof (Settings, sizes.activities) },
  { "states", "Hidden states; up to 512, or 0 to choose from the data", 0, ACT_MAX_WANTED_STATES, 0,
    offsetof (Settings, sizes.states) },
  { "mixtures", "Gaussians in each state; from 1 to 8", 1, ACT_MAX_MIXTURES, 1,
    offsetof (Settings, sizes.mixtures) },
  { "levels", "Levels of behaviours; 1 or 2", 1, 2, 2, offsetof (Settings, sizes.levels) },
  { "fixed", "1 if a track keeps one top behaviour, 0 if that may end and another follow", 0, 1, 1,
    offsetof (Settings, sizes.fixed) },
  { "max-paths", "The most tracks that the model remembers and trains on; from 16 to 100000", 16,
    100000, 2048, offsetof (Settings, max_paths) },
};

G_DECLARE_FINAL_TYPE (ActAhmmLearner, act_ahmm_learner, ACT, AHMM_LEARNER, ActLearner)

struct _ActAhmmLearner {
  ActLearner parent;
  ActSpace *space;
  ActSketch *sketch;
  ActHierarchy *hierarchy;
  Schedule schedule;

  GMutex lock; /* over the settings, and against disposal while the job changes */
  Settings settings;
  ActJob *job;
  gboolean disposed;
};

G_DEFINE_FINAL_TYPE (ActAhmmLearner, act_ahmm_learner, ACT_TYPE_LEARNER)

G_MODULE_EXPORT const ActModule act_module = { ACT_MODULE_VERSION, act_ahmm_learner_get_type };

static Settings
get_settings (ActAhmmLearner *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->settings;
}

/* Users hear of the hierarchy's routes, not of the sketch's. */
static void
regroup (ActAhmmLearner *self)
{
  g_autoptr (GArray) unheard = act_events_new ();
  act_sketch_regroup (self->sketch, &(ActSketchLimits){ get_settings (self).max_paths }, unheard);
}

static void
replace_job (ActAhmmLearner *self, ActJob *job)
{
  g_mutex_lock (&self->lock);
  ActJob *old = self->job;
  self->job = job;
  if (job && self->disposed)
    act_job_cancel (job);
  g_mutex_unlock (&self->lock);
  g_clear_pointer (&old, act_job_free);
}

static void
start_training (ActAhmmLearner *self)
{
  Settings settings = get_settings (self);
  g_autoptr (ActGrouping) sample = act_sketch_view (self->sketch);
  replace_job (self, NULL);
  replace_job (self, act_job_start (ACT_LEARNER (self), sample, self->hierarchy, &settings.sizes));
  self->schedule.started = self->schedule.tracks;
}

static void
adopt (ActAhmmLearner *self, GArray *events)
{
  ActHierarchy *result = act_job_collect (self->job, events);
  replace_job (self, NULL);
  if (!result)
    return;
  act_hierarchy_unref (self->hierarchy);
  self->hierarchy = result;
  self->schedule.trained = self->schedule.started;
}

static guint64
interval (const Schedule *schedule)
{
  return MIN (schedule->started / GROWTH, LONGEST_INTERVAL);
}

/* The first track's training is too short to stall even a live stream, which then has a model. */
static gboolean
is_to_be_adopted (ActAhmmLearner *self)
{
  const Schedule *schedule = &self->schedule;
  if (!self->job || schedule->tracks < schedule->started + interval (schedule) / GROWTH)
    return FALSE;
  return !act_learner_is_live (ACT_LEARNER (self)) || schedule->tracks == 1
         || act_job_is_done (self->job);
}

static gboolean
learn (ActLearner *learner, const ActPath *path, GArray *events)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (learner);
  Schedule *schedule = &self->schedule;
  act_sketch_add (self->sketch, path, &(ActSketchLimits){ get_settings (self).max_paths });
  schedule->tracks++;

  gboolean adopted = is_to_be_adopted (self);
  if (adopted)
    adopt (self, events);
  gboolean due = !self->job && schedule->tracks >= schedule->started + interval (schedule);
  gboolean regrouped =
      due || schedule->tracks <= YOUNG_TRACKS || schedule->tracks % REGROUP_INTERVAL == 0;
  if (regrouped)
    regroup (self);
  if (due)
    start_training (self);
  if (due && is_to_be_adopted (self))
    adopt (self, events);
  return adopted || regrouped;
}

static gboolean
finish (ActLearner *learner, GArray *events)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (learner);
  if (self->schedule.trained == self->schedule.tracks)
    return FALSE;
  if (!self->job || self->schedule.started < self->schedule.tracks) {
    regroup (self);
    start_training (self);
  }
  adopt (self, events);
  return TRUE;
}

static void
retrain (ActAhmmLearner *self, GArray *events)
{
  regroup (self);
  start_training (self);
  adopt (self, events);
}

/* Whether the itinerary @way is, or passes along, the route or activity @id. */
static gboolean
takes (const ActHierarchy *hierarchy, const ActTopItinerary *way, ActPart part, guint id)
{
  if (part == ACT_PART_ROUTE)
    return hierarchy->routes[way->top].id == id;
  for (guint i = 0; i < way->n; i++)
    if (hierarchy->activities[hierarchy->plan.activity_of[way->states[i]]].id == id)
      return TRUE;
  return FALSE;
}

static gboolean
remove_parts (ActLearner *learner, ActPart part, const guint *ids, guint n, GArray *events,
              GError **error)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (learner);
  g_autoptr (ActGrouping) sample = act_sketch_view (self->sketch);
  g_autoptr (GArray) keys = g_array_new (FALSE, FALSE, sizeof (guint));
  for (const ActGroup *group = sample->groups; group < sample->groups + sample->n_groups; group++) {
    ActTrackVerdict verdict = act_verdict_reach (self->hierarchy, group->members[0].path);
    gboolean goes = FALSE;
    for (guint i = 0; i < n && verdict.follows; i++)
      goes |= takes (self->hierarchy, verdict.way, part, ids[i]);
    if (goes)
      g_array_append_val (keys, group->key);
  }
  if (keys->len == sample->n_groups) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "method ahmm would have no track left to train on; start a new model instead");
    return FALSE;
  }

  g_autoptr (GArray) unheard = act_events_new ();
  for (guint i = 0; i < keys->len; i++)
    act_sketch_remove (self->sketch, g_array_index (keys, guint, i), unheard);
  retrain (self, events);
  return TRUE;
}

static gboolean
add (ActLearner *learner, const ActPath *path, GArray *events, GError **error)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (learner);
  g_autoptr (GArray) unheard = act_events_new ();
  if (!act_sketch_draw (self->sketch, path, unheard, error))
    return FALSE;
  self->schedule.tracks++;
  retrain (self, events);
  return TRUE;
}

static ActModel *
snapshot (ActLearner *learner)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (learner);
  g_autoptr (ActGrouping) sample = act_sketch_view (self->sketch);
  return act_ahmm_model_new (self->hierarchy, sample->paths, self->space ? self->space->axes : 0,
                             self->schedule.tracks);
}

static gboolean
begin (ActLearner *learner, ActSpace *space, GError **error)
{
  ACT_AHMM_LEARNER (learner)->space = act_space_ref (space);
  return TRUE;
}

/* A training under way is not saved. It falls due again with the next track. */
static void
write_knowledge (ActLearner *learner, ActJsonWriter *json)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (learner);
  act_json_put_integer (json, "tracks", (gint64) self->schedule.tracks);
  act_json_put_integer (json, "trained", (gint64) self->schedule.trained);
  if (self->schedule.trained > 0)
    act_hierarchy_write (self->hierarchy, json, "network");
  act_sketch_write (self->sketch, json, "sketch");
}

static void
read_knowledge (ActLearner *learner, ActJsonReader *json, JsonObject *object)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (learner);
  Schedule *schedule = &self->schedule;
  schedule->tracks = act_json_get_integer (json, object, "tracks", 0, G_MAXINT64);
  schedule->trained = act_json_get_integer (json, object, "trained", 0, (gint64) schedule->tracks);
  schedule->started = schedule->trained;

  g_clear_pointer (&self->sketch, act_sketch_free);
  self->sketch = act_sketch_read (json, act_json_get_object (json, object, "sketch"), self->space);
  if (schedule->trained == 0)
    return;
  act_hierarchy_unref (self->hierarchy);
  self->hierarchy =
      act_hierarchy_read (json, act_json_get_object (json, object, "network"), self->space->axes);
}

static void
act_ahmm_learner_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (object);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  G_STRUCT_MEMBER (guint, &self->settings, options[id - 1].offset) = g_value_get_uint (value);
}

static void
act_ahmm_learner_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  Settings settings = get_settings (ACT_AHMM_LEARNER (object));
  g_value_set_uint (value, G_STRUCT_MEMBER (guint, &settings, options[id - 1].offset));
}

/* Also cuts short a `finish` that waits on another thread. */
static void
act_ahmm_learner_dispose (GObject *object)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (object);
  g_mutex_lock (&self->lock);
  self->disposed = TRUE;
  if (self->job)
    act_job_cancel (self->job);
  g_mutex_unlock (&self->lock);
  G_OBJECT_CLASS (act_ahmm_learner_parent_class)->dispose (object);
}

static void
act_ahmm_learner_finalize (GObject *object)
{
  ActAhmmLearner *self = ACT_AHMM_LEARNER (object);
  g_clear_pointer (&self->job, act_job_free);
  g_clear_pointer (&self->space, act_space_unref);
  g_clear_pointer (&self->sketch, act_sketch_free);
  g_clear_pointer (&self->hierarchy, act_hierarchy_unref);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (act_ahmm_learner_parent_class)->finalize (object);
}

static void
act_ahmm_learner_class_init (ActAhmmLearnerClass *klass)
{
  GObjectClass *object = G_OBJECT_CLASS (klass);
  object->set_property = act_ahmm_learner_set_property;
  object->get_property = act_ahmm_learner_get_property;
  object->dispose = act_ahmm_learner_dispose;
  object->finalize = act_ahmm_learner_finalize;
  for (guint i = 0; i < G_N_ELEMENTS (options); i++)
    g_object_class_install_property (
        object, i + 1,
        g_param_spec_uint (options[i].name, NULL, options[i].blurb, options[i].least,
                           options[i].most, options[i].usual,
                           G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS));

  ActLearnerClass *learner = ACT_LEARNER_CLASS (klass);
  learner->begin = begin;
  learner->learn = learn;
  learner->finish = finish;
  learner->snapshot = snapshot;
  learner->write = write_knowledge;
  learner->read = read_knowledge;
  learner->remove = remove_parts;
  learner->add = add;
}

static void
act_ahmm_learner_init (ActAhmmLearner *self)
{
  g_mutex_init (&self->lock);
  self->sketch = act_sketch_new ();
  self->hierarchy = act_hierarchy_new ();
}
