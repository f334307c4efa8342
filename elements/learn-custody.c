/* Which learner actlearn uses: taking one up, keeping its file, and changing it while playing. */
#include "core/base/error.h"
#include "core/model/file.h"
#include "core/model/options.h"
#include "elements/learn-private.h"

static void
post_progress (GstActLearn *self, double share)
{
  gboolean began = g_atomic_int_exchange (&self->training, share < 1);
  if (share >= 1 && !began)
    return;
  GstProgressType type = share >= 1 ? GST_PROGRESS_TYPE_COMPLETE
                         : began    ? GST_PROGRESS_TYPE_CONTINUE
                                    : GST_PROGRESS_TYPE_START;
  int percent = (int) (100 * CLAMP (share, 0, 1));
  g_autofree char *text = g_strdup_printf ("Training the model: %d%%", percent);
  GstMessage *message = gst_message_new_progress (GST_OBJECT (self), type, "train", text);
  gst_structure_set (gst_message_writable_structure (message), "percent", G_TYPE_INT, percent,
                     NULL);
  gst_element_post_message (GST_ELEMENT (self), message);
}

static void
store_text (GstActLearn *self, char **field, const char *text)
{
  GST_OBJECT_LOCK (self);
  g_free (*field);
  *field = g_strdup (text);
  GST_OBJECT_UNLOCK (self);
}

/* Whoever waits for the progress of a learner that goes must not wait for ever. */
static void
unwatch (GstActLearn *self)
{
  if (self->learner)
    act_learner_unwatch (self->learner, self);
  post_progress (self, 1);
}

static void
store_learner (GstActLearn *self, ActLearner *learner)
{
  unwatch (self);
  GST_OBJECT_LOCK (self);
  g_autoptr (ActLearner) earlier = self->learner;
  self->learner = learner ? g_object_ref (learner) : NULL;
  GST_OBJECT_UNLOCK (self);
}

/* Makes @learner the one in use. */
static void
adopt (GstActLearn *self, ActLearner *learner, gboolean saving)
{
  store_learner (self, learner);
  self->saving = saving;
  g_signal_connect_swapped (learner, "progress", G_CALLBACK (post_progress), self);
}

void
gst_act_learn_post_warnings (GstActLearn *self, ActLearner *learner)
{
  for (GError *warning; (warning = act_learner_take_warning (learner)); g_error_free (warning))
    gst_act_post (self, GST_MESSAGE_WARNING, warning);
}

/* A frozen learner's file is neither held nor written, and may be read-only. */
static ActOpenFlags
get_hold (const GstActLearn *self)
{
  return self->frozen ? 0 : ACT_OPEN_HELD;
}

static gboolean
start_saving (GstActLearn *self, ActLearner *learner, GError **error)
{
  return self->frozen || act_learner_start_saving (learner, self->save_interval, error);
}

gboolean
gst_act_learn_keep_saving (GstActLearn *self, GError **error)
{
  if (!self->frozen && !self->saving)
    self->saving = start_saving (self, self->learner, error);
  return self->frozen || self->saving;
}

gboolean
gst_act_learn_save (GstActLearn *self, ActLearner *learner, GError **error)
{
  gboolean saved = act_learner_save (learner, error);
  gst_act_learn_post_warnings (self, learner);
  return saved;
}

static gboolean
save_and_let_go (GstActLearn *self, ActLearner *learner, GError **error)
{
  gboolean saved = gst_act_learn_save (self, learner, error);
  act_learner_stop_saving (learner);
  return saved;
}

static gboolean
check_frozen (gboolean frozen, const char *path, GError **error)
{
  if (!frozen || !path || g_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
               "the model file %s does not exist, and a frozen learner would never make it", path);
  return FALSE;
}

/* Makes the properties tell of a learner that has brought its own file and method. */
static void
describe_learner (GstActLearn *self)
{
  g_autofree char *path = act_learner_dup_path (self->learner);
  store_text (self, &self->model, path);
  store_text (self, &self->method, act_learner_get_next_method (self->learner));
}

static gboolean
start_with_given (GstActLearn *self, GError **error)
{
  if (!start_saving (self, self->learner, error))
    return FALSE;
  if (self->method && !act_learner_swap (self->learner, self->method, self->options, error)) {
    if (!self->frozen)
      act_learner_stop_saving (self->learner);
    return FALSE;
  }
  adopt (self, self->learner, !self->frozen);
  describe_learner (self);
  return TRUE;
}

static gboolean
start_with_file (GstActLearn *self, GError **error)
{
  if (!check_frozen (self->frozen, self->model, error))
    return FALSE;
  g_autoptr (ActLearner) learner =
      act_learner_open_full (self->model, self->method, self->options, get_hold (self), error);
  if (!learner || !start_saving (self, learner, error))
    return FALSE;
  adopt (self, learner, !self->frozen);
  return TRUE;
}

gboolean
gst_act_learn_start (GstActElement *element, GError **error)
{
  GstActLearn *self = (GstActLearn *) element;
  LOCKED (self);
  self->sources = (ActSources){ 0 };
  self->running = self->given ? start_with_given (self, error) : start_with_file (self, error);
  return self->running;
}

gboolean
gst_act_learn_stop (GstActElement *element, GError **error)
{
  GstActLearn *self = (GstActLearn *) element;
  LOCKED (self);
  self->running = FALSE;
  unwatch (self);

  /* A swap that is cut short goes on at the next start, as the file is still of the old method. */
  self->given |=
      act_learner_get_next_method (self->learner) != act_learner_get_method (self->learner);
  return !self->saving || save_and_let_go (self, self->learner, error);
}

void
gst_act_learn_adopt_successor (GstActLearn *self, gboolean at_end)
{
  act_learner_set_live (self->learner, self->live);
  g_autoptr (ActLearner) successor = act_learner_hand_over (self->learner, at_end);
  if (successor)
    adopt (self, successor,
           self->saving && act_learner_start_saving (successor, self->save_interval, NULL));
}

/* Changes while playing */

/* Puts @learner in the place of the one in use, which is then saved while the stream goes on. */
static gboolean
exchange (GstActLearn *self, ActLearner *learner, GError **error)
{
  g_autoptr (ActModel) model = act_learner_get_model (learner);
  if (!gst_act_filter_suits_model (&self->parent, model, error))
    return FALSE;

  g_rec_mutex_lock (&self->lock);
  g_autoptr (ActLearner) old = g_object_ref (self->learner);
  gboolean wrote = self->saving, accepted = old == learner || start_saving (self, learner, error);
  gboolean changed = accepted && old != learner;
  if (changed) {
    act_learner_succeed (learner, old);
    adopt (self, learner, !self->frozen);
    describe_learner (self);
  }
  g_rec_mutex_unlock (&self->lock);
  return changed && wrote ? save_and_let_go (self, old, error) : accepted;
}

/* Lets the file in use be opened again. If that fails, the next frame takes it back. */
static gboolean
release_file (GstActLearn *self, GError **error)
{
  if (!self->saving)
    return TRUE;
  if (!gst_act_learn_save (self, self->learner, error))
    return FALSE;
  act_learner_stop_saving (self->learner);
  self->saving = FALSE;
  return TRUE;
}

/* The stream goes on while another file loads. It has to wait for the same file, or the tracks that
 * end meanwhile would be lost. */
static gboolean
change_model (GstActLearn *self, const char *path, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  g_autofree char *method = g_strdup (self->method), *options = g_strdup (self->options);
  g_autofree char *current = act_learner_dup_path (self->learner);
  ActOpenFlags flags = ACT_OPEN_UNDER_WAY | get_hold (self);
  gboolean same = path && current && act_file_is_same (path, current);
  if (!check_frozen (self->frozen, path, error) || (same && !release_file (self, error)))
    return FALSE;
  if (!same)
    g_clear_pointer (&locker, g_rec_mutex_locker_free);

  g_autoptr (ActLearner) learner = act_learner_open_full (path, method, options, flags, error);
  return learner && exchange (self, learner, error);
}

static void
set_while_playing (GObject *object, guint id, const GValue *value, GError **error)
{
  GstActLearn *self = (GstActLearn *) object;
  if (id == offsetof (GstActLearn, model)) {
    change_model (self, g_value_get_string (value), error);
  } else if (id == offsetof (GstActLearn, learner)) {
    if (g_value_get_object (value))
      exchange (self, g_value_get_object (value), error);
  } else if (id == offsetof (GstActLearn, options)) {
    LOCKED (self);
    const char *options = g_value_get_string (value);
    if (act_options_check (options, act_learner_get_next_method (self->learner), error))
      store_text (self, &self->options, options);
  } else {
    LOCKED (self);
    const char *method = g_value_get_string (value);
    if (!method || act_learner_swap (self->learner, method, self->options, error))
      store_text (self, &self->method, method);
  }
}

/* Returns: FALSE if the property needs more, because the element is running */
static gboolean
store_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  GstActLearn *self = (GstActLearn *) object;
  gboolean is_model = id == offsetof (GstActLearn, model),
           is_learner = id == offsetof (GstActLearn, learner);
  LOCKED (self);
  if (is_model || is_learner)
    self->given = is_learner && g_value_get_object (value);
  if (self->running
      && (is_model || is_learner || id == offsetof (GstActLearn, method)
          || id == offsetof (GstActLearn, options)))
    return FALSE;
  gst_act_set_bound (object, id, value, spec);
  return TRUE;
}

void
gst_act_learn_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  g_autoptr (GError) error = NULL;
  if (!store_property (object, id, value, spec))
    set_while_playing (object, id, value, &error);
  if (error)
    gst_act_post (object, GST_MESSAGE_WARNING, error);
}
