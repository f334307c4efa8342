/* Other people's metadata on video frames: the boxes and tracks that detectors and trackers attach,
 * reference timestamps, and the classes that their overlays draw. */
#pragma once
#include <gst/gst.h>
G_BEGIN_DECLS

/* Appends an #ActDetection to the empty @detections for each object in the analytics meta of
 * @buffer, or if that has none, in its region-of-interest meta. */
void gst_act_regions_read (GstBuffer *buffer, GArray *detections);

/* Sets @utc, in nanoseconds since 1970, if @buffer has a reference timestamp that tells it. */
gboolean gst_act_regions_read_utc (GstBuffer *buffer, gint64 *utc);

/* From now on, each object in the meta of a video frame that leaves @pad is given its most likely
 * activity as a class. */
void gst_act_regions_label_on (GstPad *pad);

/* Returns: (transfer floating): the property `anchor`, which holds an #ActAnchor */
GParamSpec *gst_act_anchor_spec_new (void);

G_END_DECLS
