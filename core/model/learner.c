#include "core/model/learner-private.h"
#include "core/model/module.h"
#include "core/model/standing.h"

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (ActLearner, act_learner, G_TYPE_OBJECT)

/* The threads call the subclass, so they must stop before that is finalized. */
static void
act_learner_dispose (GObject *object)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (ACT_LEARNER (object));
  act_backlog_drain (priv->backlog);
  g_mutex_lock (&priv->lock);
  priv->closing = TRUE;
  g_cond_signal (&priv->closing_changed);
  g_mutex_unlock (&priv->lock);
  g_clear_pointer (&priv->saver, g_thread_join);
  g_clear_pointer (&priv->succession, act_succession_free);
  G_OBJECT_CLASS (act_learner_parent_class)->dispose (object);
}

static void
act_learner_finalize (GObject *object)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (ACT_LEARNER (object));
  g_free (priv->path);
  g_clear_pointer (&priv->space, act_space_unref);
  g_clear_object (&priv->model);
  g_clear_object (&priv->predecessor);
  act_aliases_clear (&priv->aliases);
  g_clear_pointer (&priv->hold, act_lock_free);
  g_free (priv->digest);
  act_ledger_free (priv->ledger);
  act_tally_free (priv->tally);
  act_backlog_free (priv->backlog);
  g_array_unref (priv->news);
  g_async_queue_unref (priv->warnings);
  g_mutex_clear (&priv->save_lock);
  g_mutex_clear (&priv->lock);
  g_mutex_clear (&priv->progress_lock);
  g_mutex_clear (&priv->view_lock);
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
  priv->warnings = g_async_queue_new_full ((GDestroyNotify) g_error_free);
  priv->ledger = act_ledger_new ();
  priv->tally = act_tally_new ();
  priv->backlog = act_learner_new_backlog (self);
  priv->news = act_events_new ();
  g_mutex_init (&priv->save_lock);
  g_mutex_init (&priv->lock);
  g_mutex_init (&priv->progress_lock);
  g_mutex_init (&priv->view_lock);
  g_cond_init (&priv->closing_changed);
}

ActLearnerPrivate *
act_learner_private (ActLearner *self)
{
  return act_learner_get_instance_private (self);
}

ActLearner *
act_learner_new (const char *method, GError **error)
{
  GType type = act_module_load (method, error);
  if (type == G_TYPE_INVALID)
    return NULL;
  ActLearner *self = g_object_new (type, NULL);
  act_learner_private (self)->method = g_intern_string (method);
  return self;
}

void
act_learner_publish (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (ActModel) own = ACT_LEARNER_GET_CLASS (self)->snapshot (self);
  act_model_seal (own, priv->space, &priv->log);
  ActModel *shown = act_aliases_show (&priv->aliases, own);
  if (shown != own)
    act_model_seal (shown, priv->space, &priv->log);

  g_mutex_lock (&priv->view_lock);
  ActModel *earlier = priv->model;
  priv->model = shown;
  g_mutex_unlock (&priv->view_lock);
  g_clear_object (&earlier);
}

gboolean
act_learner_begin (ActLearner *self, ActSpace *space, GError **error)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  if (!ACT_LEARNER_GET_CLASS (self)->begin (self, space, error))
    return FALSE;
  priv->space = act_space_ref (space);
  return TRUE;
}

static void
log_surprise (ActLearnerPrivate *priv, const ActPath *path)
{
  if (!act_alarm_log_wants (&priv->log)) {
    act_alarm_log_add (&priv->log, NULL);
    return;
  }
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

/* Puts the @events that the subclass has appended, from @first on, in the ids that users see. */
static void
translate_changes (ActLearnerPrivate *priv, GArray *events, guint first)
{
  for (guint i = first; i < events->len; i++)
    act_aliases_translate (&priv->aliases, &g_array_index (events, ActEvent, i));
}

void
act_learner_test_and_learn (ActLearner *self, const ActPath *path, GArray *events)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  guint first = events->len;
  if (act_path_travels (path))
    log_surprise (priv, path);
  gboolean due = ACT_LEARNER_GET_CLASS (self)->learn (self, path, events);
  translate_changes (priv, events, first);
  if (due)
    act_learner_publish (self);
  priv->unsaved = TRUE;
}

void
act_learner_complete (ActLearner *self, GArray *events)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  ActLearnerClass *klass = ACT_LEARNER_GET_CLASS (self);
  guint first = events->len;
  if (!priv->space)
    return;
  priv->unsaved |= klass->finish && klass->finish (self, events);
  translate_changes (priv, events, first);
  act_learner_publish (self);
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
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->progress_lock);
  g_signal_emit_by_name (self, "progress", share);
}

void
act_learner_unwatch (ActLearner *self, gpointer data)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->progress_lock);
  g_signal_handlers_disconnect_by_data (self, data);
}

void
act_learner_warn (ActLearner *self, GError *warning)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_message ("%s", warning->message);
  g_async_queue_push (priv->warnings, warning);
}

GError *
act_learner_take_warning (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  return g_async_queue_try_pop (priv->warnings);
}

ActModel *
act_learner_get_model (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_get_instance_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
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
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  const ActMap *map = act_model_get_map (priv->model);
  ActLearnerStats stats = {
    .learned = priv->learned,
    .too_short = priv->too_short,
    .repeated = priv->repeated,
    .activities = map->n_activities,
    .warming_up = act_model_get_alarm (priv->model)->warming_up,
  };
  for (guint i = 0; i < map->n_routes; i++)
    stats.routes += map->routes[i].id != ACT_NO_ID;
  return stats;
}
