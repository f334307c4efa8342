/* Holding a learner's file, and saving to it. */
#include "core/model/file.h"
#include "core/model/learner-private.h"
#include <string.h>

char *
act_learner_dup_path (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  return g_strdup (priv->path);
}

/* Takes @path, and returns the one before. */
static char *
exchange_path (ActLearnerPrivate *priv, char *path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  char *earlier = priv->path;
  priv->path = path;
  return earlier;
}

void
act_learner_pass_file (ActLearner *self, ActLearner *heir)
{
  ActLearnerPrivate *priv = act_learner_private (self), *next = act_learner_private (heir);
  g_autoptr (GMutexLocker) saving = g_mutex_locker_new (&priv->save_lock);
  next->path = exchange_path (priv, NULL);
  next->hold = g_steal_pointer (&priv->hold);
  next->digest = g_steal_pointer (&priv->digest);
}

static gboolean
hold_file (ActLearnerPrivate *priv, GError **error)
{
  if (priv->path && !priv->hold)
    priv->hold = act_lock_new (priv->path, error);
  return !priv->path || priv->hold;
}

/* Returns: (transfer full): a free name such as "junction.rescued-1.actmodel" */
static char *
name_rescue (const char *path)
{
  const char *dot = strrchr (strrchr (path, G_DIR_SEPARATOR), '.');
  int stem = (int) (dot ? (gsize) (dot - path) : strlen (path));
  for (guint n = 1;; n++) {
    g_autofree char *name = g_strdup_printf ("%.*s.rescued-%u%s", stem, path, n, path + stem);
    if (!g_file_test (name, G_FILE_TEST_EXISTS))
      return g_steal_pointer (&name);
  }
}

/* Leaves the file to whoever has taken or changed it, and moves to a new one. */
static void
step_aside (ActLearner *self, const GError *cause)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_free (exchange_path (priv, name_rescue (priv->path)));
  g_clear_pointer (&priv->hold, act_lock_free);
  g_clear_pointer (&priv->digest, g_free);
  act_learner_warn (self,
                    g_error_new (cause->domain, cause->code,
                                 "%s, and is left as it is; this model is saved to %s instead",
                                 cause->message, priv->path));
}

static gboolean
replace (ActLearnerPrivate *priv, const GString *text, GError **error)
{
  if (!hold_file (priv, error) || !act_lock_replace (priv->hold, text, priv->digest, error))
    return FALSE;
  g_free (priv->digest);
  priv->digest = act_file_digest (text->str, text->len);
  return TRUE;
}

static gboolean
store (ActLearner *self, const GString *text, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GError) cause = NULL;
  if (replace (priv, text, &cause))
    return TRUE;
  if (cause->code != ACT_LOCK_TAKEN) {
    g_propagate_error (error, g_steal_pointer (&cause));
    return FALSE;
  }
  step_aside (self, cause);
  return replace (priv, text, error);
}

/* Returns: (transfer full) (nullable): the text of the file, if that is out of date */
static GString *
take_unsaved (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (!priv->path || !priv->unsaved)
    return NULL;
  priv->unsaved = FALSE;
  return act_learner_write (self);
}

gboolean
act_learner_save (ActLearner *self, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  act_backlog_drain (priv->backlog);
  g_autoptr (GMutexLocker) saving = g_mutex_locker_new (&priv->save_lock);
  g_autoptr (GString) text = take_unsaved (self);
  gboolean was_held = priv->hold != NULL, saved = !text || store (self, text, error);
  if (!was_held && !priv->writers)
    g_clear_pointer (&priv->hold, act_lock_free);
  if (saved)
    return TRUE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  priv->unsaved = TRUE;
  return FALSE;
}

/* A disk that is full now may not be later, and stopping would lose all since the last save.
 *
 * Returns: whether it failed. Only the first failure of a run is reported. */
static gboolean
try_saving (ActLearner *self, gboolean failing)
{
  g_autoptr (GError) error = NULL;
  if (!g_atomic_int_get (&act_learner_private (self)->writers) || act_learner_save (self, &error))
    return FALSE;
  if (!failing)
    act_learner_warn (self, g_error_new (error->domain, error->code,
                                         "%s; learning goes on, and saving will be tried again",
                                         error->message));
  return TRUE;
}

static gpointer
save_periodically (gpointer self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  gint64 due = g_get_monotonic_time () + priv->interval;
  gboolean failing = FALSE;
  while (!priv->closing) {
    if (g_cond_wait_until (&priv->closing_changed, &priv->lock, due))
      continue;
    g_mutex_unlock (&priv->lock);
    failing = try_saving (self, failing);
    g_mutex_lock (&priv->lock);
    due = g_get_monotonic_time () + priv->interval;
  }
  return NULL;
}

static gboolean
start_saver (ActLearner *self, double interval, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (!priv->path || interval <= 0)
    return TRUE;
  priv->interval = (gint64) (CLAMP (interval, 1e-3, 1e9) * G_USEC_PER_SEC);
  if (!priv->saver)
    priv->saver = g_thread_try_new ("act-saver", save_periodically, self, error);
  return priv->saver != NULL;
}

gboolean
act_learner_start_saving (ActLearner *self, double interval, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) saving = g_mutex_locker_new (&priv->save_lock);
  if (!hold_file (priv, error) || !start_saver (self, interval, error))
    return FALSE;
  g_atomic_int_inc (&priv->writers);
  return TRUE;
}

void
act_learner_stop_saving (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) saving = g_mutex_locker_new (&priv->save_lock);
  if (g_atomic_int_dec_and_test (&priv->writers))
    g_clear_pointer (&priv->hold, act_lock_free);
}
