#include "elements/regions.h"
#include "core/model/model.h"
#include "core/vision/associator.h"
#include "elements/meta.h"
#include "elements/properties.h"
#include <gst/video/video.h>
#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Seconds from 1900 to 1970, and those by which PTP's atomic time has led UTC since 2017. */
#define NTP_EPOCH G_GINT64_CONSTANT (2208988800)
#define LEAP_SECONDS 37

/* A state belongs to a region whose box overlaps its own by more than this. */
#define LEAST_OVERLAP 0.7F

/* The classified states of a frame, and the factors from the video's pixels to their boxes'. */
typedef struct {
  const ActFrame *frame;
  float x, y;
} Labels;

static ActBox
box_of (gint64 left, gint64 top, gint64 width, gint64 height)
{
  return (ActBox){ (float) left, (float) top, (float) width, (float) height };
}

static const char *
class_of (GQuark type)
{
  const char *name = g_quark_to_string (type);
  return name && *name && g_utf8_validate (name, -1, NULL) ? name : NULL;
}

static void
add_detection (GArray *detections, ActDetection detection)
{
  if (detection.box.width > 0 && detection.box.height > 0)
    g_array_append_val (detections, detection);
}

/* Returns: (transfer full) (nullable): the name of the likeliest activity of the object in @box */
static char *
find_label (const Labels *labels, ActBox box, float *p)
{
  const ActFrame *frame = labels->frame;
  const ActRecognition *best = NULL;
  float most = LEAST_OVERLAP;

  box = act_box_scale (box, labels->x, labels->y);
  for (guint i = 0; i < frame->n_states; i++) {
    const float *own = frame->states[i].box;
    float overlap = act_box_overlap (box, (ActBox){ own[0], own[1], own[2], own[3] });
    best = overlap > most ? &frame->recognitions[i] : best;
    most = MAX (most, overlap);
  }
  if (!best || best->activities.n == 0 || best->activities.items[0].p < best->unknown)
    return NULL;

  const ActOdds *odds = best->activities.items;
  const ActMap *map = act_model_get_map (ACT_MODEL (frame->model));
  int index = act_map_find_activity (map, odds->id);
  const char *name = index < 0 ? NULL : map->activities[index].name;
  *p = odds->p;
  return name ? g_strdup (name) : g_strdup_printf ("activity %u", odds->id);
}

#ifdef HAVE_ANALYTICS
static gboolean
next_object (GstAnalyticsRelationMeta *meta, gpointer *state, GstAnalyticsODMtd *object,
             ActBox *box)
{
  int x = 0, y = 0, width = 0, height = 0;
  float confidence;

  if (!meta
      || !gst_analytics_relation_meta_iterate (meta, state, gst_analytics_od_mtd_get_mtd_type (),
                                               object))
    return FALSE;
  gst_analytics_od_mtd_get_location (object, &x, &y, &width, &height, &confidence);
  *box = box_of (x, y, width, height);
  return TRUE;
}

/* A track that has no box just now is left to time out, as its `lost` flag is easily missed. */
static void
read_analytics (GstBuffer *buffer, GArray *detections)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsODMtd object;
  ActBox box;

  for (gpointer state = NULL; next_object (meta, &state, &object, &box);) {
    ActDetection detection = { box, class_of (gst_analytics_od_mtd_get_obj_type (&object)) };
    GstAnalyticsTrackingMtd track;
    GstClockTime first, last;
    gboolean lost;
    detection.has_id =
        gst_analytics_relation_meta_get_direct_related (meta, object.id, GST_ANALYTICS_REL_TYPE_ANY,
                                                        gst_analytics_tracking_mtd_get_mtd_type (),
                                                        NULL, &track)
        && gst_analytics_tracking_mtd_get_info (&track, &detection.id, &first, &last, &lost);
    add_detection (detections, detection);
  }
}

static void
label_analytics (GstBuffer *buffer, const Labels *labels)
{
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsODMtd object;
  ActBox box;

  for (gpointer state = NULL; next_object (meta, &state, &object, &box);) {
    float p;
    g_autofree char *label = find_label (labels, box, &p);
    GstAnalyticsClsMtd activity;
    if (label
        && gst_analytics_relation_meta_add_one_cls_mtd (meta, p, g_quark_from_string (label),
                                                        &activity))
      gst_analytics_relation_meta_set_relation (meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, object.id,
                                                activity.id);
  }
}
#endif

static GstVideoRegionOfInterestMeta *
next_region (GstBuffer *buffer, gpointer *state, ActBox *box)
{
  GstVideoRegionOfInterestMeta *region =
      (GstVideoRegionOfInterestMeta *) gst_buffer_iterate_meta_filtered (
          buffer, state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
  if (region)
    *box = box_of (region->x, region->y, region->w, region->h);
  return region;
}

/* DL Streamer keeps the track's id in a parameter, where 0 means none. The meta's own id only
 * numbers the regions. */
static void
read_regions (GstBuffer *buffer, GArray *detections)
{
  GstVideoRegionOfInterestMeta *region;
  ActBox box;

  for (gpointer state = NULL; (region = next_region (buffer, &state, &box));) {
    const GstStructure *track = gst_video_region_of_interest_meta_get_param (region, "object_id");
    int id = 0;
    if (track)
      gst_structure_get_int (track, "id", &id);
    add_detection (detections, (ActDetection){ box, class_of (region->roi_type), id > 0, id });
  }
}

static void
label_regions (GstBuffer *buffer, const Labels *labels)
{
  GstVideoRegionOfInterestMeta *region;
  ActBox box;

  for (gpointer state = NULL; (region = next_region (buffer, &state, &box));) {
    float p;
    g_autofree char *label = find_label (labels, box, &p);
    if (label)
      gst_video_region_of_interest_meta_add_param (
          region, gst_structure_new ("activity", "label", G_TYPE_STRING, label, "confidence",
                                     G_TYPE_DOUBLE, (double) p, NULL));
  }
}

void
gst_act_regions_read (GstBuffer *buffer, GArray *detections)
{
#ifdef HAVE_ANALYTICS
  read_analytics (buffer, detections);
#endif
  if (detections->len == 0)
    read_regions (buffer, detections);
}

gboolean
gst_act_regions_read_utc (GstBuffer *buffer, gint64 *utc)
{
  static const struct {
    const char *name;
    gint64 lead;
  } clocks[] = { { "timestamp/x-unix", 0 },
                 { "timestamp/x-ntp", NTP_EPOCH },
                 { "timestamp/x-ptp", LEAP_SECONDS } };
  GstReferenceTimestampMeta *meta;

  for (gpointer state = NULL;
       (meta = (GstReferenceTimestampMeta *) gst_buffer_iterate_meta_filtered (
            buffer, &state, GST_REFERENCE_TIMESTAMP_META_API_TYPE));)
    for (guint i = 0; i < G_N_ELEMENTS (clocks); i++)
      if (meta->timestamp <= G_MAXINT64 && gst_caps_get_size (meta->reference) > 0
          && gst_structure_has_name (gst_caps_get_structure (meta->reference, 0), clocks[i].name)) {
        *utc = (gint64) meta->timestamp - clocks[i].lead * ACT_SECOND;
        return TRUE;
      }
  return FALSE;
}

/* The states may have been converted to the resolution of a model. */
static Labels
prepare_labels (GstPad *pad, const ActFrame *frame)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  int width, height;

  if (frame->space->kind != ACT_SPACE_IMAGE || !caps
      || !gst_structure_get (gst_caps_get_structure (caps, 0), "width", G_TYPE_INT, &width,
                             "height", G_TYPE_INT, &height, NULL))
    return (Labels){ frame, 1, 1 };
  return (Labels){ frame, (float) frame->space->width / (float) width,
                   (float) frame->space->height / (float) height };
}

static GstPadProbeReturn
label_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  const GstActMeta *meta = gst_act_meta_get (buffer);
  if (!meta || !meta->frame->recognitions || !meta->frame->model)
    return GST_PAD_PROBE_OK;

  Labels labels = prepare_labels (pad, meta->frame);
  info->data = buffer = gst_buffer_make_writable (buffer);
#ifdef HAVE_ANALYTICS
  label_analytics (buffer, &labels);
#endif
  label_regions (buffer, &labels);
  return GST_PAD_PROBE_OK;
}

/* Streams of bare states never get the probe, and so do not pay for it. */
static void
watch_caps (GstPad *pad, GParamSpec *spec, gpointer unused)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  if (!caps || !gst_structure_has_name (gst_caps_get_structure (caps, 0), "video/x-raw"))
    return;
  g_signal_handlers_disconnect_by_func (pad, watch_caps, NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, label_buffer, NULL, NULL);
}

void
gst_act_regions_label_on (GstPad *pad)
{
  g_signal_connect (pad, "notify::caps", G_CALLBACK (watch_caps), NULL);
}

GParamSpec *
gst_act_anchor_spec_new (void)
{
  static const GEnumValue anchors[] = {
    { ACT_ANCHOR_BOTTOM, "The bottom centre, where an object meets the ground", "bottom" },
    { ACT_ANCHOR_CENTRE, "The centre, for a view from above", "centre" },
    { ACT_ANCHOR_TOP, "The top centre, for heads in a crowd", "top" },
    { 0 },
  };
  static gsize type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_enum_register_static ("GstActAnchor", anchors));
  return g_param_spec_enum ("anchor", "Anchor", "The point of a box that is its position", type,
                            ACT_ANCHOR_BOTTOM, GST_ACT_AT_START);
}
