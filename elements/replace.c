#include "elements/replace.h"
#include "core/base/error.h"
#include "core/model/file.h"
#include "core/model/learner.h"

typedef struct {
  GstElement *old, *replacement;
  GstPad *upstream;
  GstActReplacedFunc done;
  gpointer data;
  gint claimed; /* an idle probe may be called from two threads */
  GError *error;
} Job;

/* Marks an element that is being replaced. */
static GQuark
replacing_quark (void)
{
  return g_quark_from_static_string ("gst-act-replacing");
}

static void
job_clear (gpointer data)
{
  Job *job = data;
  gst_object_unref (job->old);
  gst_object_unref (job->replacement);
  g_clear_error (&job->error);
}

static void
job_unref (gpointer job)
{
  g_atomic_rc_box_release_full (job, job_clear);
}

static GstPad *
get_peer (GstElement *element, const char *name)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, name);
  return pad ? gst_pad_get_peer (pad) : NULL;
}

static gboolean
refuse (GstElement *old, const char *reason, GError **error)
{
  g_autofree char *name = gst_element_get_name (old);
  g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING, "cannot replace %s: %s", name, reason);
  return FALSE;
}

/* Whether the pad @name of @element could be linked to @peer, with the caps that flow there. */
static gboolean
fits (GstElement *element, const char *name, GstPad *peer)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, name);
  g_autoptr (GstCaps) flowing = gst_pad_get_current_caps (peer);
  g_autoptr (GstCaps) needed = flowing ? gst_caps_ref (flowing) : gst_pad_query_caps (peer, NULL);
  g_autoptr (GstCaps) possible = pad ? gst_pad_get_pad_template_caps (pad) : NULL;
  return possible && gst_caps_can_intersect (possible, needed);
}

static gboolean
check (GstElement *old, GstElement *replacement, GError **error)
{
  g_autoptr (GstPad) upstream = get_peer (old, "sink"), downstream = get_peer (old, "src");
  g_autoptr (GstObject) bin = gst_element_get_parent (old);
  g_autoptr (GstObject) taken = gst_element_get_parent (replacement);
  if (!bin || !upstream || !downstream)
    return refuse (old, "it is not linked between two elements", error);
  if (taken)
    return refuse (old, "the replacement is already in a bin", error);
  if (!fits (replacement, "sink", upstream) || !fits (replacement, "src", downstream))
    return refuse (old, "the replacement does not take and give the same data", error);
  return TRUE;
}

/* Starting the replacement */

static gboolean
learns (GstElement *element)
{
  GParamSpec *spec = g_object_class_find_property (G_OBJECT_GET_CLASS (element), "learner");
  return spec && spec->value_type == ACT_TYPE_LEARNER;
}

static ActLearner *
get_learner (GstElement *element)
{
  ActLearner *learner = NULL;
  if (learns (element))
    g_object_get (element, "learner", &learner, NULL);
  return learner;
}

static gboolean
should_inherit (GstElement *replacement, ActLearner *learner)
{
  g_autoptr (ActLearner) own = get_learner (replacement);
  if (!learner || own || !learns (replacement))
    return FALSE;
  g_autofree char *wanted = NULL, *path = act_learner_dup_path (learner);
  g_object_get (replacement, "model", &wanted, NULL);
  return !wanted || (path && act_file_is_same (wanted, path));
}

/* Outside the pipeline and on a bus of its own, so that a failure harms nothing. */
static gboolean
start_alone (Job *job)
{
  g_autoptr (GstBus) bus = gst_bus_new ();
  gst_element_set_bus (job->replacement, bus);
  gboolean started =
      gst_element_set_state (job->replacement, GST_STATE_PAUSED) != GST_STATE_CHANGE_FAILURE;
  gst_element_set_bus (job->replacement, NULL);

  g_autoptr (GstMessage) message = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  g_autoptr (GError) cause = NULL;
  if (message)
    gst_message_parse_error (message, &cause, NULL);
  return started
         || refuse (job->old, cause ? cause->message : "the replacement does not start",
                    &job->error);
}

/* The stream suits the model of @learner, so a model that takes that one's space takes it too. */
static gboolean
check_space (Job *job, ActLearner *heir, ActLearner *learner)
{
  g_autoptr (ActModel) next = act_learner_get_model (heir), last = act_learner_get_model (learner);
  ActSpace *learned = act_model_get_space (next), *flowing = act_model_get_space (last);
  g_autoptr (GError) cause = NULL;
  return !learned || !flowing || act_space_accepts (learned, flowing, &cause)
         || refuse (job->old, cause->message, &job->error);
}

static gboolean
take_over (Job *job)
{
  g_autoptr (ActLearner) learner = get_learner (job->old);
  if (should_inherit (job->replacement, learner))
    g_object_set (job->replacement, "learner", learner, NULL);
  if (GST_STATE (job->old) >= GST_STATE_PAUSED && !start_alone (job))
    return FALSE;

  g_autoptr (ActLearner) heir = get_learner (job->replacement);
  if (!learner || !heir || heir == learner)
    return TRUE;
  if (!check_space (job, heir, learner))
    return FALSE;
  act_learner_succeed (heir, learner);
  return TRUE;
}

/* Relinking */

/* The replacement is sent the stream's start, caps and segment, but downstream has had them. */
static GstPadProbeReturn
hold_back_repeats (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (!(info->type & GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM))
    return GST_PAD_PROBE_REMOVE;
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT (info);
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
  g_autoptr (GstEvent) known = peer && GST_EVENT_IS_STICKY (event)
                                   ? gst_pad_get_sticky_event (peer, GST_EVENT_TYPE (event), 0)
                                   : NULL;
  if (!known || gst_event_get_seqnum (known) != gst_event_get_seqnum (event)
      || !gst_event_get_structure (event)
      || !gst_structure_is_equal (gst_event_get_structure (known), gst_event_get_structure (event)))
    return GST_PAD_PROBE_OK;
  gst_event_unref (event);
  return GST_PAD_PROBE_HANDLED;
}

static gboolean
collect (GstPad *unused, GstEvent **event, gpointer events)
{
  if (GST_EVENT_TYPE (*event) != GST_EVENT_EOS)
    g_queue_push_tail (events, gst_event_ref (*event));
  return TRUE;
}

/* Upstream cannot be left to resend them: it is also idle between two that it is resending. */
static void
replay_sticky_events (GstElement *old, GstPad *sink)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (old, "sink");
  GQueue events = G_QUEUE_INIT;
  gst_pad_sticky_events_foreach (pad, collect, &events);
  for (GstEvent *event; (event = g_queue_pop_head (&events));)
    gst_pad_send_event (sink, event);
}

static void
relink (const Job *job)
{
  g_autoptr (GstBin) bin = GST_BIN (gst_element_get_parent (job->old));
  g_autoptr (GstPad) downstream = get_peer (job->old, "src");
  g_autoptr (GstPad) sink = gst_element_get_static_pad (job->replacement, "sink");
  g_autoptr (GstPad) src = gst_element_get_static_pad (job->replacement, "src");
  g_autofree char *name = gst_element_get_name (job->old);

  gst_bin_remove (bin, job->old);
  gst_element_set_name (job->replacement, name);
  gst_bin_add (bin, job->replacement);
  gst_pad_add_probe (src, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, hold_back_repeats, NULL, NULL);
  gst_pad_link_full (src, downstream, GST_PAD_LINK_CHECK_NOTHING);
  replay_sticky_events (job->old, sink);
  gst_pad_link_full (job->upstream, sink, GST_PAD_LINK_CHECK_NOTHING);
  gst_element_sync_state_with_parent (job->replacement);
}

/* Stopping saves the model, which the stream need not wait for. */
static void
retire (GstElement *loser, gpointer data)
{
  Job *job = data;
  gst_element_set_state (loser, GST_STATE_NULL);
  g_object_set_qdata (G_OBJECT (job->old), replacing_quark (), NULL);
  if (job->done)
    job->done (job->replacement, job->error, job->data);
}

static GstPadProbeReturn
exchange (GstPad *upstream, GstPadProbeInfo *info, gpointer data)
{
  Job *job = data;
  if (g_atomic_int_exchange (&job->claimed, TRUE))
    return GST_PAD_PROBE_OK;
  job->upstream = upstream;
  if (take_over (job))
    relink (job);
  gst_element_call_async (job->error ? job->replacement : job->old, retire,
                          g_atomic_rc_box_acquire (job), job_unref);
  return GST_PAD_PROBE_REMOVE;
}

gboolean
gst_act_replace (GstElement *old, GstElement *replacement, GstActReplacedFunc done, gpointer data,
                 GError **error)
{
  g_return_val_if_fail (GST_IS_ELEMENT (old) && GST_IS_ELEMENT (replacement), FALSE);
  g_autoptr (GstElement) held = gst_object_ref_sink (replacement);
  if (!check (old, replacement, error))
    return FALSE;
  if (!g_object_replace_qdata (G_OBJECT (old), replacing_quark (), NULL, old, NULL, NULL))
    return refuse (old, "it is already being replaced", error);

  Job *job = g_atomic_rc_box_new (Job);
  *job = (Job){ gst_object_ref (old), g_steal_pointer (&held), .done = done, .data = data };
  g_autoptr (GstPad) upstream = get_peer (old, "sink");
  gst_pad_add_probe (upstream, GST_PAD_PROBE_TYPE_IDLE, exchange, job, job_unref);
  return TRUE;
}
