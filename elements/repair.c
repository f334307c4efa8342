/* actrepair: makes one track of each object, though its id changes or two cameras see it.
 *
 *   gst-launch-1.0 -q filesrc location=tracks.csv ! actparse ! actrepair ! actlearn \
 *     ! actclassify ! actenc types=repair+track-end ! fdsink */
#include "core/repair/repairer.h"
#include "elements/elements.h"
#include "elements/filter.h"

typedef struct {
  GstActFilter parent;
  double max_gap;
  ActRepairer *repairer; /* kept after stop, for its stats */
} GstActRepair;

typedef GstActFilterClass GstActRepairClass;

G_DEFINE_FINAL_TYPE (GstActRepair, gst_act_repair, GST_ACT_TYPE_FILTER)

static gboolean
start (GstActElement *element, GError **error)
{
  GstActRepair *self = (GstActRepair *) element;

  act_repairer_free (self->repairer);
  self->repairer = act_repairer_new (self->max_gap);
  return TRUE;
}

static gboolean
process (GstActFilter *filter, ActFrame *frame, GError **error)
{
  return act_repairer_process (((GstActRepair *) filter)->repairer, frame, error);
}

/* Tracks that were waiting to be continued end ahead of the stream. */
static gboolean
sink_event (GstActElement *element, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    gst_act_element_enter (element);
    g_autoptr (ActFrame) last = act_repairer_finish (((GstActRepair *) element)->repairer);
    gst_act_element_leave (element);
    if (last)
      gst_act_push_events (element->srcpad, last);
  }
  return ((GstActElementClass *) gst_act_repair_parent_class)->sink_event (element, event);
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActRepairerStats stats = act_repairer_get_stats (((GstActRepair *) element)->repairer);

  gst_act_set_counts (out, "fragments", stats.fragments, "tracks", stats.tracks, "joined",
                      stats.joined, "merged", stats.merged, "swapped", stats.swapped, "parted",
                      stats.parted, "open", stats.open, NULL);
}

static void
finalize (GObject *object)
{
  act_repairer_free (((GstActRepair *) object)->repairer);
  G_OBJECT_CLASS (gst_act_repair_parent_class)->finalize (object);
}

static void
gst_act_repair_class_init (GstActRepairClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.start = start;
  klass->parent_class.sink_event = sink_event;
  klass->process = process;
  gst_act_bind (
      klass, offsetof (GstActRepair, max_gap),
      g_param_spec_double ("max-gap", "Longest gap",
                           "Seconds for which an object may be unseen and still be "
                           "joined (0: four, or 16 of its steps, or up to 60 if it stands)",
                           0, G_MAXINT, 0, GST_ACT_AT_START));
  gst_act_bind_stats (
      klass, fill_stats,
      "Counts of the fragments that came in and the tracks that went out, of joins, "
      "merges and swaps, of joins undone, and of tracks that are open");
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Track repairer", "Filter/Analyzer/Metadata",
      "Joins broken tracks, within and across cameras, and undoes exchanges of ids",
      GST_ACT_AUTHOR);
}

static void
gst_act_repair_init (GstActRepair *self)
{
  self->repairer = act_repairer_new (0);
}
