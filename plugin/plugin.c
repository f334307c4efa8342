#include "elements/elements.h"

#define PACKAGE "gst-activity"

static const struct {
  const char *name;
  GType (*get_type) (void);
} elements[] = {
  { "actcamerasrc", gst_act_camera_src_get_type }, { "actclassify", gst_act_classify_get_type },
  { "actcount", gst_act_count_get_type },          { "actenc", gst_act_enc_get_type },
  { "actlearn", gst_act_learn_get_type },          { "actmux", gst_act_mux_get_type },
  { "actoverlay", gst_act_overlay_get_type },      { "actparse", gst_act_parse_get_type },
  { "actpredict", gst_act_predict_get_type },      { "actproject", gst_act_project_get_type },
  { "actreason", gst_act_reason_get_type },        { "actrepair", gst_act_repair_get_type },
  { "actsimsrc", gst_act_sim_src_get_type },       { "acttrack", gst_act_track_get_type },
#ifdef HAVE_MQTT
  { "actmqttsink", gst_act_mqtt_sink_get_type },
#endif
#ifdef HAVE_NATS
  { "actnatssink", gst_act_nats_sink_get_type },   { "actnatssrc", gst_act_nats_src_get_type },
#endif
};

static gboolean
plugin_init (GstPlugin *plugin)
{
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++)
    if (!gst_element_register (plugin, elements[i].name, GST_RANK_NONE, elements[i].get_type ()))
      return FALSE;
  return TRUE;
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, activity,
                   "Learns, recognises and predicts the activities of tracked objects", plugin_init,
                   ACT_VERSION, GST_LICENSE_UNKNOWN, PACKAGE, PACKAGE)
