/* actlearn: learns from each track as it ends, and attaches the model to every frame.
 *
 *   gst-launch-1.0 -q actsimsrc ! actlearn model=junction.actmodel ! actenc types=model ! fdsink */
#include "core/base/error.h"
#include "core/model/file.h"
#include "core/model/learner-file.h"
#include "core/model/options.h"
#include "core/track/sources.h"
#include "elements/elements.h"
#include "elements/filter.h"
#include "elements/fleet/position.h"

#define DEFAULT_SAVE_INTERVAL 60

typedef struct {
  GstActFilter parent;

  /* Held while the learner works, and taken before the object lock. That one has to stay free, as
   * the learner may be waiting for a worker that posts its progress. */
  GRecMutex lock;
  gboolean live, knows_live; /* of the stream, which is asked after each segment */
  ActSources sources;
  gboolean running;
  gboolean given;    /* the application has set `learner`, so start opens none */
  gboolean saving;   /* this element is one of those that hold the file of `learner` */
  gboolean training; /* progress has started and not completed; atomic */

  /* Properties change under both locks. */
  char *model, *method, *options;
  gboolean frozen;
  double save_interval;
  ActLearner *learner; /* kept after stop, for the application to read */
} GstActLearn;

typedef GstActFilterClass GstActLearnClass;

G_DEFINE_FINAL_TYPE (GstActLearn, gst_act_learn, GST_ACT_TYPE_FILTER)

#define LOCKED(self)                                                                               \
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new (&(self)->lock)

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

static void
post_warnings (GstActLearn *self, ActLearner *learner)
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

/* Starts saving, if the learner in use has been thawed. */
static gboolean
keep_saving (GstActLearn *self, GError **error)
{
  if (!self->frozen && !self->saving)
    self->saving = start_saving (self, self->learner, error);
  return self->frozen || self->saving;
}

static gboolean
save (GstActLearn *self, ActLearner *learner, GError **error)
{
  gboolean saved = act_learner_save (learner, error);
  post_warnings (self, learner);
  return saved;
}

static gboolean
save_and_let_go (GstActLearn *self, ActLearner *learner, GError **error)
{
  gboolean saved = save (self, learner, error);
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

/* Streaming */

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

static gboolean
start (GstActElement *element, GError **error)
{
  GstActLearn *self = (GstActLearn *) element;
  LOCKED (self);
  self->sources = (ActSources){ 0 };
  self->running = self->given ? start_with_given (self, error) : start_with_file (self, error);
  return self->running;
}

static gboolean
stop (GstActElement *element, GError **error)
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

static void
adopt_successor (GstActLearn *self, gboolean at_end)
{
  act_learner_set_live (self->learner, self->live);
  g_autoptr (ActLearner) successor = act_learner_hand_over (self->learner, at_end);
  if (successor)
    adopt (self, successor,
           self->saving && act_learner_start_saving (successor, self->save_interval, NULL));
}

static gboolean
check_sources (GstActLearn *self, const ActFrame *frame, GError **error)
{
  if (!act_sources_check (&self->sources, frame, error))
    return FALSE;
  g_autoptr (GError) advice = act_sources_advise (&self->sources);
  if (advice)
    gst_act_post (self, GST_MESSAGE_WARNING, advice);
  return TRUE;
}

static gboolean
process (GstActFilter *filter, ActFrame *frame, GError **error)
{
  GstActLearn *self = (GstActLearn *) filter;
  if (!check_sources (self, frame, error))
    return FALSE;
  if (!self->knows_live)
    self->live = gst_act_element_is_live (&filter->parent_instance);
  self->knows_live = TRUE;

  LOCKED (self);
  adopt_successor (self, FALSE);
  gboolean done =
      keep_saving (self, error) && act_learner_process (self->learner, frame, self->frozen, error);
  post_warnings (self, self->learner);
  return done;
}

/* Returns: (transfer full) (nullable): a frame with the last model events */
static ActFrame *
finish_learning (GstActLearn *self)
{
  LOCKED (self);
  adopt_successor (self, TRUE);
  ActFrame *frame = act_learner_new_last_frame (self->learner);
  if (!self->frozen)
    act_learner_finish (self->learner, frame);
  post_warnings (self, self->learner);
  if (frame) {
    g_autoptr (ActModel) model = act_learner_get_model (self->learner);
    g_set_object (&frame->model, G_OBJECT (model));
    act_frame_insert_event (frame, -1, ACT_EVENT_FINAL_MODEL, frame->time, NULL, NULL);
  }
  return frame;
}

static gboolean
finish (GstActFilter *filter, GError **error)
{
  GstActLearn *self = (GstActLearn *) filter;
  g_autoptr (ActFrame) frame = finish_learning (self);
  if (frame)
    gst_act_push_events (filter->parent_instance.srcpad, frame);
  LOCKED (self);
  return !self->saving || save (self, self->learner, error);
}

static void
note_position (GstActLearn *self, GstEvent *event)
{
  ActReach reach;
  if (!gst_act_position_event_parse (event, &reach))
    return;
  LOCKED (self);
  act_learner_reach (self->learner, &reach);
}

static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstActLearn *self = (GstActLearn *) parent;
  const char *source = gst_act_resume_query_get_source (query);
  if (source) {
    LOCKED (self);
    if (self->running && !self->frozen)
      gst_act_resume_query_answer (query, act_learner_resume (self->learner, source));
  }
  return gst_pad_query_default (pad, parent, query);
}

static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  GstActLearn *self = (GstActLearn *) element;
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    self->knows_live = FALSE;
  note_position (self, event);
  return ((GstActElementClass *) gst_act_learn_parent_class)->sink_event (element, event);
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
  if (!save (self, self->learner, error))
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

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  g_autoptr (GError) error = NULL;
  if (!store_property (object, id, value, spec))
    set_while_playing (object, id, value, &error);
  if (error)
    gst_act_post (object, GST_MESSAGE_WARNING, error);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActLearner *learner = ((GstActLearn *) element)->learner;
  ActLearnerStats stats =
      learner ? act_learner_get_stats (learner) : (ActLearnerStats){ .warming_up = TRUE };
  gst_act_set_counts (out, "learned", stats.learned, "too-short", stats.too_short, "repeated",
                      stats.repeated, "activities", (guint64) stats.activities, "routes",
                      (guint64) stats.routes, NULL);
  gst_structure_set (out, "warming-up", G_TYPE_BOOLEAN, stats.warming_up, NULL);
}

static void
bind_properties (GstActLearnClass *klass)
{
  gst_act_bind (
      klass, offsetof (GstActLearn, model),
      g_param_spec_string ("model", "Model file",
                           "The file to continue from, if it exists, and to save to. Setting it "
                           "while playing saves the old model and loads the new",
                           NULL, GST_ACT_ANY_TIME));
  gst_act_bind (
      klass, offsetof (GstActLearn, method),
      g_param_spec_string ("method", "Method",
                           "The learner module (default: the file's, or gp for a new one). Setting "
                           "it while playing teaches the new learner what the old one knows",
                           NULL, GST_ACT_ANY_TIME));
  gst_act_bind (
      klass, offsetof (GstActLearn, options),
      g_param_spec_string ("options", "Options",
                           "Properties of the learner, as NAME=VALUE separated by commas. "
                           "They are read whenever a learner is made",
                           NULL, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActLearn, learner),
                g_param_spec_object ("learner", "Learner",
                                     "The object that owns the model and its file. Set it to hand "
                                     "one over from another element",
                                     ACT_TYPE_LEARNER, GST_ACT_ANY_TIME & ~G_PARAM_CONSTRUCT));
  gst_act_bind (klass, offsetof (GstActLearn, frozen),
                g_param_spec_boolean ("frozen", "Frozen", "Attach the model, but learn nothing",
                                      FALSE, GST_ACT_ANY_TIME));
  gst_act_bind (klass, offsetof (GstActLearn, save_interval),
                g_param_spec_double (
                    "save-interval", "Save interval",
                    "Seconds of the clock between saves of a changed model (0: only at the end)", 0,
                    G_MAXFLOAT, DEFAULT_SAVE_INTERVAL, GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of tracks learned, too short to learn and learned before, of "
                      "activities and routes, and whether the model is warming up");
}

static void
finalize (GObject *object)
{
  g_rec_mutex_clear (&((GstActLearn *) object)->lock);
  G_OBJECT_CLASS (gst_act_learn_parent_class)->finalize (object);
}

static void
gst_act_learn_class_init (GstActLearnClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.locks_itself = TRUE;
  klass->parent_class.sink_event = sink_event;
  klass->parent_class.start = start;
  klass->parent_class.stop = stop;
  klass->process = process;
  klass->finish = finish;
  bind_properties (klass);
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Activity learner", "Filter/Analyzer/Metadata",
      "Learns the activities of a scene from its tracks", GST_ACT_AUTHOR);
}

static void
gst_act_learn_init (GstActLearn *self)
{
  g_rec_mutex_init (&self->lock);
  gst_pad_set_query_function (self->parent.parent_instance.sinkpad, sink_query);
}
