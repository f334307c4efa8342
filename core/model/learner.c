#include "core/model/learner.h"
#include "core/base/error.h"
#include "core/model/file.h"
#include "core/model/module.h"
#include "core/model/options.h"

#define DEFAULT_METHOD "gp"

typedef struct {
  const char *method;
  char *path;
  GMutex save_lock; /* taken first; keeps an older text from replacing a newer */

  gint live;

  GMutex lock; /* over the subclass and everything below */
  ActSpace *space;
  ActModel *model;
  ActAlarmLog log;
  guint64 learned, too_short;
  gboolean unsaved;

  GThread *saver;
  GCond closing_changed;
  gboolean closing;
  gint64 interval; /* microseconds */
  GError *save_error;
} ActLearnerPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (ActLearner, act_learner, G_TYPE_OBJECT)

/* The saver calls the subclass, so it must stop before that is finalized. */
static void
act_learner_dispose (GObject *object)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (ACT_LEARNER (object));
  g_mutex_lock (&priv->lock);
  priv->closing = TRUE;
  g_cond_signal (&priv->closing_changed);
  g_mutex_unlock (&priv->lock);
  g_clear_pointer (&priv->saver, g_thread_join);
  G_OBJECT_CLASS (act_learner_parent_class)->dispose (object);
}

static void
act_learner_finalize (GObject *object)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (ACT_LEARNER (object));
  g_free (priv->path);
  g_clear_pointer (&priv->space, act_space_unref);
  g_clear_object (&priv->model);
  g_clear_error (&priv->save_error);
  g_mutex_clear (&priv->save_lock);
  g_mutex_clear (&priv->lock);
  g_cond_clear (&priv->closing_changed);
  G_OBJECT_CLASS (act_learner_parent_class)->finalize (object);
}

static void
act_learner_class_init (ActLearnerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = act_learner_dispose;
  G_OBJECT_CLASS (klass)->finalize = act_learner_finalize;
  g_signal_new ("progress", ACT_TYPE_LEARNER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_DOUBLE);
}

static void
act_learner_init (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_mutex_init (&priv->save_lock);
  g_mutex_init (&priv->lock);
  g_cond_init (&priv->closing_changed);
}

static void
publish (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_clear_object (&priv->model);
  priv->model = ACT_LEARNER_GET_CLASS (self)->snapshot (self);
  act_model_seal (priv->model, priv->space, &priv->log);
}

static gboolean
begin (ActLearner *self, ActSpace *space, GError **error)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  if (!ACT_LEARNER_GET_CLASS (self)->begin (self, space, error))
    return FALSE;
  priv->space = act_space_ref (space);
  return TRUE;
}

/* Opening */

static ActLearner *
create (const char *method, const char *saved_options, const char *options, GError **error)
{
  GType type = act_module_load (method, error);
  if (type == G_TYPE_INVALID)
    return NULL;

  g_autoptr (ActLearner) self = g_object_new (type, NULL);
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  priv->method = g_intern_string (method);
  if (!act_options_apply (G_OBJECT (self), saved_options, error)
      || !act_options_apply (G_OBJECT (self), options, error))
    return NULL;
  return g_steal_pointer (&self);
}

static void
read_knowledge (ActLearner *self, ActJsonReader *json, JsonObject *file)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  if (act_json_get_boolean (json, file, "empty"))
    return;

  g_autoptr (ActSpace) space = act_space_read (json, act_json_get_object (json, file, "space"));
  if (!space || !begin (self, space, &json->error))
    return;
  act_alarm_log_read (&priv->log, json, act_json_get_object (json, file, "surprises"));
  ACT_LEARNER_GET_CLASS (self)->read (self, json, file);
}

static ActLearner *
restore (const char *path, const char *method, const char *options, GError **error)
{
  g_autoptr (JsonObject) file = act_file_read (path, error);
  if (!file)
    return NULL;

  ActJsonReader json = { 0 };
  g_autoptr (ActLearner) self = NULL;
  const char *saved_method = act_json_get_name (&json, file, "method");
  const char *saved_options = act_json_get_name (&json, file, "options");
  if (act_json_require (&json, saved_method != NULL, "it names no method")) {
    if (method && !g_str_equal (method, saved_method))
      g_set_error (&json.error, ACT_ERROR, ACT_ERROR_SETTING,
                   "it was learned by method '%s', not '%s'", saved_method, method);
    else
      self = create (saved_method, saved_options, options, &json.error);
  }
  if (self)
    read_knowledge (self, &json, file);
  if (!json.error)
    return g_steal_pointer (&self);

  g_propagate_prefixed_error (error, json.error, "%s",
                              json.error->code == ACT_ERROR_MODEL ? "it is damaged: " : "");
  return NULL;
}

static ActLearner *
open_file (const char *path, gboolean exists, const char *method, const char *options,
           GError **error)
{
  ActLearner *self = exists ? restore (path, method, options, error)
                            : create (method ? method : DEFAULT_METHOD, NULL, options, error);
  if (!self) {
    if (exists)
      g_prefix_error (error, "cannot use the model file %s: ", path);
    return NULL;
  }

  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  priv->path = path ? g_canonicalize_filename (path, NULL) : NULL;
  priv->unsaved = !exists;
  publish (self);
  return self;
}

ActLearner *
act_learner_open (const char *path, const char *method, const char *options, GError **error)
{
  return open_file (path, path && g_file_test (path, G_FILE_TEST_EXISTS), method, options, error);
}

ActModel *
act_model_load (const char *path, GError **error)
{
  g_autoptr (ActLearner) learner = open_file (path, TRUE, NULL, NULL, error);
  return learner ? act_learner_get_model (learner) : NULL;
}

/* Saving */

/* Returns: (transfer full) (nullable): the text of the file, if that is out of date */
static GString *
take_unsaved (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (!priv->path || !priv->unsaved)
    return NULL;
  priv->unsaved = FALSE;

  g_autofree char *options = act_options_describe (G_OBJECT (self));
  ActJsonWriter json = { .text = g_string_new (NULL) };
  act_file_begin (&json);
  act_json_put_string (&json, "method", priv->method);
  act_json_put_string (&json, "options", options);
  act_json_put_boolean (&json, "empty", priv->log.tracks == 0);
  if (priv->log.tracks > 0) {
    act_space_write (priv->space, &json, "space");
    ACT_LEARNER_GET_CLASS (self)->write (self, &json);
    act_alarm_log_write (&priv->log, &json, "surprises");
  }
  act_json_end_object (&json);
  return g_string_append_c (json.text, '\n');
}

gboolean
act_learner_save (ActLearner *self, GError **error)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) saving = g_mutex_locker_new (&priv->save_lock);
  g_autoptr (GString) text = take_unsaved (self);
  if (!text || act_file_replace (priv->path, text, error))
    return TRUE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  priv->unsaved = TRUE;
  return FALSE;
}

static gpointer
save_periodically (gpointer self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  gint64 due = g_get_monotonic_time () + priv->interval;
  while (!priv->closing) {
    if (g_cond_wait_until (&priv->closing_changed, &priv->lock, due))
      continue;

    GError *error = NULL;
    g_mutex_unlock (&priv->lock);
    act_learner_save (self, &error);
    g_mutex_lock (&priv->lock);
    g_clear_error (&priv->save_error);
    priv->save_error = error;
    due = g_get_monotonic_time () + priv->interval;
  }
  return NULL;
}

gboolean
act_learner_start_saving (ActLearner *self, double interval, GError **error)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  if (!priv->path)
    return TRUE;
  if (!act_file_check_writable (priv->path, error))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (interval <= 0 || priv->saver)
    return TRUE;
  priv->interval = (gint64) (CLAMP (interval, 1e-3, 1e9) * G_USEC_PER_SEC);
  priv->saver = g_thread_try_new ("act-saver", save_periodically, self, error);
  return priv->saver != NULL;
}

/* Learning */

static void
log_surprise (ActLearnerPrivate *priv, const ActPath *path)
{
  g_autofree ActFollower *follower = act_model_follow (priv->model);
  double peaks[ACT_N_MEASURES] = { 0 };
  for (guint i = 0; i < path->n; i++) {
    ActSighting sighting = act_sighting_of_path (path, i);
    ActSurprise surprise;
    act_model_observe (priv->model, follower, &sighting, NULL, &surprise);
    for (guint m = 0; m < ACT_N_MEASURES; m++)
      peaks[m] = MAX (peaks[m], surprise.of[m]);
  }
  act_alarm_log_add (&priv->log, peaks);
}

static void
test_and_learn (ActLearner *self, const ActPath *path, GArray *events)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  if (path->n < 2) {
    priv->too_short++;
    return;
  }
  log_surprise (priv, path);
  if (ACT_LEARNER_GET_CLASS (self)->learn (self, path, events))
    publish (self);
  priv->learned++;
  priv->unsaved = TRUE;
}

static void
learn_endings (ActLearner *self, ActFrame *frame)
{
  guint n_given = frame->events->len;
  for (guint i = 0; i < n_given; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    if (event->type & (ACT_EVENT_TRACK_END | ACT_EVENT_PIECE)) {
      g_autoptr (ActPath) path = act_event_to_path (event, frame->space);
      test_and_learn (self, path, frame->events);
    }
  }
  for (guint i = n_given; i < frame->events->len; i++)
    g_array_index (frame->events, ActEvent, i).time = frame->time;
}

gboolean
act_learner_process (ActLearner *self, ActFrame *frame, gboolean frozen, GError **error)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (!priv->space) {
    if (!begin (self, frame->space, error))
      return FALSE;
    publish (self);
  }
  if (!act_frame_convert (frame, priv->space, error))
    return FALSE;

  g_set_object (&frame->model, G_OBJECT (priv->model));
  if (frame->events && !frozen)
    learn_endings (self, frame);

  if (!priv->save_error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&priv->save_error));
  return FALSE;
}

void
act_learner_finish (ActLearner *self, ActFrame *frame)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  ActLearnerClass *klass = ACT_LEARNER_GET_CLASS (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  g_autoptr (GArray) events = act_events_new ();
  if (!priv->space || !klass->finish || !klass->finish (self, events))
    return;
  publish (self);
  priv->unsaved = TRUE;
  for (guint i = 0; frame && i < events->len; i++) {
    ActEvent *change = &g_array_index (events, ActEvent, i);
    act_frame_insert_event (frame, -1, ACT_EVENT_MODEL, frame->time, NULL, NULL)->model =
        change->model;
    *change = (ActEvent){ 0 };
  }
}

void
act_learner_set_live (ActLearner *self, gboolean live)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_atomic_int_set (&priv->live, live);
}

gboolean
act_learner_is_live (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  return g_atomic_int_get (&priv->live);
}

void
act_learner_report_progress (ActLearner *self, double share)
{
  g_signal_emit_by_name (self, "progress", share);
}

ActModel *
act_learner_get_model (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  return g_object_ref (priv->model);
}

const char *
act_learner_get_method (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  return priv->method;
}

ActLearnerStats
act_learner_get_stats (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  const ActMap *map = act_model_get_map (priv->model);
  ActLearnerStats stats = {
    .learned = priv->learned,
    .too_short = priv->too_short,
    .activities = map->n_activities,
    .warming_up = act_model_get_alarm (priv->model)->warming_up,
  };
  for (guint i = 0; i < map->n_routes; i++)
    stats.routes += map->routes[i].id != ACT_NO_ID;
  return stats;
}
