/* What a learner's file holds. */
#include "core/base/error.h"
#include "core/model/file.h"
#include "core/model/learner-private.h"
#include "core/model/options.h"

#define DEFAULT_METHOD "gp"

typedef struct {
  const char *method, *options;
  ActOpenFlags flags;
} Wishes;

/* Opening */

static ActLearner *
create (const char *method, const char *saved_options, Wishes wishes, GError **error)
{
  g_autoptr (ActLearner) self = act_learner_new (method, error);
  if (!self || !act_options_apply (G_OBJECT (self), saved_options, error))
    return NULL;
  gboolean applied = wishes.flags & ACT_OPEN_UNDER_WAY
                         ? act_options_apply_known (G_OBJECT (self), wishes.options, error)
                         : act_options_apply (G_OBJECT (self), wishes.options, error);
  return applied ? g_steal_pointer (&self) : NULL;
}

static void
read_knowledge (ActLearner *self, ActJsonReader *json, JsonObject *file)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  act_ledger_read (priv->ledger, json, file);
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
restore (const char *path, Wishes wishes, char **digest, GError **error)
{
  const char *method = wishes.flags & ACT_OPEN_UNDER_WAY ? NULL : wishes.method;
  g_autoptr (JsonObject) file = act_file_read (path, digest, error);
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
      self = create (saved_method, saved_options, wishes, &json.error);
  }
  if (self)
    read_knowledge (self, &json, file);
  if (!json.error)
    return g_steal_pointer (&self);

  g_propagate_prefixed_error (error, json.error, "%s",
                              json.error->code == ACT_ERROR_MODEL ? "it is damaged: " : "");
  return NULL;
}

ActLearner *
act_learner_open_full (const char *path, const char *method, const char *options,
                       ActOpenFlags flags, GError **error)
{
  g_autoptr (ActLock) hold = NULL;
  if (path && flags & ACT_OPEN_HELD && !(hold = act_lock_new (path, error)))
    return NULL;

  Wishes wishes = { method, options, flags };
  g_autofree char *digest = NULL;
  gboolean exists = path && (flags & ACT_OPEN_EXISTING || g_file_test (path, G_FILE_TEST_EXISTS));
  ActLearner *self = exists ? restore (path, wishes, &digest, error)
                            : create (method ? method : DEFAULT_METHOD, NULL, wishes, error);
  if (!self) {
    if (exists)
      g_prefix_error (error, "cannot use the model file %s: ", path);
    return NULL;
  }

  ActLearnerPrivate *priv = act_learner_private (self);
  priv->path = path ? g_canonicalize_filename (path, NULL) : NULL;
  priv->hold = g_steal_pointer (&hold);
  priv->digest = g_steal_pointer (&digest);
  priv->unsaved = !exists;
  act_learner_publish (self);
  return self;
}

ActLearner *
act_learner_open (const char *path, const char *method, const char *options, GError **error)
{
  return act_learner_open_full (path, method, options, 0, error);
}

ActModel *
act_model_load (const char *path, GError **error)
{
  g_autoptr (ActLearner) learner =
      act_learner_open_full (path, NULL, NULL, ACT_OPEN_EXISTING, error);
  return learner ? act_learner_get_model (learner) : NULL;
}

/* Writing */

GString *
act_learner_write (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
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
  act_ledger_write (priv->ledger, &json);
  act_json_end_object (&json);
  return g_string_append_c (json.text, '\n');
}
