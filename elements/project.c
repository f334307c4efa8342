/* actproject: moves tracks from the image to the ground.
 *
 *   gst-launch-1.0 -q filesrc location=yard.mp4 ! decodebin ! videoconvert ! acttrack \
 *     ! actproject points="310,420=0,0; 980,415=12.5,0; 850,160=12.5,30; 420,165=0,30" \
 *     ! actenc types=state ! fdsink */
#include "core/ground/projector.h"
#include "elements/calibration.h"
#include "elements/elements.h"
#include "elements/filter.h"

typedef struct {
  GstActFilter parent;
  char *points;
  gboolean degrees;
  ActProjector *projector; /* kept after stop, for its stats */
  gboolean announced;      /* whether the calibration has been sent downstream */
} GstActProject;

typedef GstActFilterClass GstActProjectClass;

G_DEFINE_FINAL_TYPE (GstActProject, gst_act_project, GST_ACT_TYPE_FILTER)

static gboolean
start (GstActElement *element, GError **error)
{
  GstActProject *self = (GstActProject *) element;
  ActCalibration calibration;

  if (!act_calibration_parse (&calibration, self->points, self->degrees, error))
    return FALSE;
  g_clear_pointer (&self->projector, act_projector_free);
  self->projector = act_projector_new (&calibration);
  self->announced = FALSE;
  return TRUE;
}

static gboolean
process (GstActFilter *filter, ActFrame *frame, GError **error)
{
  GstActProject *self = (GstActProject *) filter;
  if (!act_projector_process (self->projector, frame, error))
    return FALSE;

  /* Stored, it goes out ahead of the next buffer or event, and outside the object lock. */
  if (!self->announced) {
    GstEvent *event =
        gst_act_event_new_calibration (act_projector_get_calibration (self->projector));
    self->announced =
        gst_pad_store_sticky_event (filter->parent_instance.srcpad, event) == GST_FLOW_OK;
    gst_event_unref (event);
  }
  return TRUE;
}

static void
fill_stats (GstElement *element, GstStructure *out)
{
  ActProjector *projector = ((GstActProject *) element)->projector;
  ActProjectorStats stats =
      projector ? act_projector_get_stats (projector) : (ActProjectorStats){ 0 };

  gst_act_set_counts (out, "states", stats.states, "above-horizon", stats.dropped, NULL);
  gst_structure_set (out, "error", G_TYPE_DOUBLE,
                     projector ? act_projector_get_calibration (projector)->error : 0.0, NULL);
}

static void
finalize (GObject *object)
{
  g_clear_pointer (&((GstActProject *) object)->projector, act_projector_free);
  G_OBJECT_CLASS (gst_act_project_parent_class)->finalize (object);
}

static void
gst_act_project_class_init (GstActProjectClass *klass)
{
  static const GEnumValue UNITS[] = {
    { FALSE, "X and Y, in metres or any other length", "metres" },
    { TRUE, "Latitude and longitude", "degrees" },
    { 0 },
  };

  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent_class.start = start;
  klass->process = process;
  gst_act_bind (klass, offsetof (GstActProject, points),
                g_param_spec_string ("points", "Points",
                                     "Four or more pixels, each with its place on the ground, as "
                                     "COLUMN,ROW=X,Y or COLUMN,ROW=LAT,LON separated by semicolons",
                                     NULL, GST_ACT_AT_START));
  gst_act_bind (klass, offsetof (GstActProject, degrees),
                g_param_spec_enum ("units", "Units", "What the places in points are given in",
                                   g_enum_register_static ("GstActProjectUnits", UNITS), FALSE,
                                   GST_ACT_AT_START));
  gst_act_bind_stats (klass, fill_stats,
                      "Counts of states projected and of those dropped above the horizon, and by "
                      "how many pixels the points miss the fit");
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Ground projector", "Filter/Analyzer/Metadata",
      "Moves tracks from the image to the ground", GST_ACT_AUTHOR);
}

static void
gst_act_project_init (GstActProject *self)
{
}
