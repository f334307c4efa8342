/* Opening and saving a learner's file. */
#include "core/base/error.h"
#include "core/model/file.h"
#include "core/model/learner-private.h"
#include "core/model/options.h"

#define DEFAULT_METHOD "gp"

typedef struct {
  const char *text;
  gboolean (*apply) (GObject *object, const char *options, GError **error);
} Options;

/* Opening */

static ActLearner *
create (const char *method, const char *saved_options, Options options, GError **error)
{
  g_autoptr (ActLearner) self = act_learner_new (method, error);
  if (!self || !act_options_apply (G_OBJECT (self), saved_options, error)
      || !options.apply (G_OBJECT (self), options.text, error))
    return NULL;
  return g_steal_pointer (&self);
}

static void
read_knowledge (ActLearner *self, ActJsonReader *json, JsonObject *file)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  act_aliases_read (&priv->aliases, json, file);
  if (act_json_get_boolean (json, file, "empty"))
    return;

  g_autoptr (ActSpace) space = act_space_read (json, act_json_get_object (json, file, "space"));
  if (!space || !act_learner_begin (self, space, &json->error))
    return;
  act_alarm_log_read (&priv->log, json, act_json_get_object (json, file, "surprises"));
  ACT_LEARNER_GET_CLASS (self)->read (self, json, file);
}

static ActLearner *
restore (const char *path, const char *method, Options options, GError **error)
{
  g_autoptr (JsonObject) file = act_file_read (path, error);
  if (!file)
    return NULL;

  ActJsonReader json = { 0 };
  g_autoptr (ActLearner) self = NULL;
  const char *saved_method = act_json_get_name (&json, file, "method");
  const char *saved_options = act_json_get_name (&json, file, "options");
  if (act_json_require (&json, saved_method != NULL, "it names no method")) {
    if (method && g_strcmp0 (method, saved_method) != 0)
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
open_file (const char *path, gboolean exists, const char *method, Options options, GError **error)
{
  ActLearner *self = exists ? restore (path, method, options, error)
                            : create (method ? method : DEFAULT_METHOD, NULL, options, error);
  if (!self) {
    if (exists)
      g_prefix_error (error, "cannot use the model file %s: ", path);
    return NULL;
  }

  ActLearnerPrivate *priv = act_learner_private (self);
  priv->path = path ? g_canonicalize_filename (path, NULL) : NULL;
  priv->unsaved = !exists;
  act_learner_publish (self);
  return self;
}

ActLearner *
act_learner_open (const char *path, const char *method, const char *options, GError **error)
{
  return open_file (path, path && g_file_test (path, G_FILE_TEST_EXISTS), method,
                    (Options){ options, act_options_apply }, error);
}

ActLearner *
act_learner_reopen (const char *path, const char *method, const char *options, GError **error)
{
  gboolean exists = path && g_file_test (path, G_FILE_TEST_EXISTS);
  return open_file (path, exists, exists ? NULL : method,
                    (Options){ options, act_options_apply_known }, error);
}

ActModel *
act_model_load (const char *path, GError **error)
{
  g_autoptr (ActLearner) learner =
      open_file (path, TRUE, NULL, (Options){ NULL, act_options_apply }, error);
  return learner ? act_learner_get_model (learner) : NULL;
}

/* Saving */

char *
act_learner_dup_path (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  return g_strdup (priv->path);
}

void
act_learner_leave_file (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) saving = g_mutex_locker_new (&priv->save_lock);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  g_clear_pointer (&priv->path, g_free);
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
  act_aliases_write (&priv->aliases, &json);
  act_json_end_object (&json);
  return g_string_append_c (json.text, '\n');
}

gboolean
act_learner_save (ActLearner *self, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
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
  ActLearnerPrivate *priv = act_learner_private (self);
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
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autofree char *path = act_learner_dup_path (self);
  if (!path)
    return TRUE;
  if (!act_file_check_writable (path, error))
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (interval <= 0 || priv->saver)
    return TRUE;
  priv->interval = (gint64) (CLAMP (interval, 1e-3, 1e9) * G_USEC_PER_SEC);
  priv->saver = g_thread_try_new ("act-saver", save_periodically, self, error);
  return priv->saver != NULL;
}
