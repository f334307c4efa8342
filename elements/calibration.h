/* The sticky event by which actproject tells actoverlay where the ground lies in the video. */
#pragma once
#include "core/ground/calibration.h"
#include <gst/gst.h>
G_BEGIN_DECLS

#define GST_ACT_CALIBRATION "act-calibration"

static inline GstEvent *
gst_act_event_new_calibration (const ActCalibration *calibration)
{
  g_autoptr (GBytes) bytes = g_bytes_new (calibration, sizeof *calibration);
  return gst_event_new_custom (
      GST_EVENT_CUSTOM_DOWNSTREAM_STICKY,
      gst_structure_new (GST_ACT_CALIBRATION, "value", G_TYPE_BYTES, bytes, NULL));
}

/* Returns: (transfer none) (nullable): the calibration in @event, if it is such an event */
static inline const ActCalibration *
gst_act_event_get_calibration (GstEvent *event)
{
  if (!gst_event_has_name (event, GST_ACT_CALIBRATION))
    return NULL;
  const GValue *value = gst_structure_get_value (gst_event_get_structure (event), "value");
  return g_bytes_get_data (g_value_get_boxed (value), NULL);
}

G_END_DECLS
