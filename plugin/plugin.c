#include "elements/elements.h"

#define PACKAGE "gst-activity"

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (plugin, "actparse", GST_RANK_NONE, gst_act_parse_get_type ())
         && gst_element_register (plugin, "actsimsrc", GST_RANK_NONE, gst_act_sim_src_get_type ())
         && gst_element_register (plugin, "actlearn", GST_RANK_NONE, gst_act_learn_get_type ())
         && gst_element_register (plugin, "actclassify", GST_RANK_NONE,
                                  gst_act_classify_get_type ())
         && gst_element_register (plugin, "actpredict", GST_RANK_NONE, gst_act_predict_get_type ())
         && gst_element_register (plugin, "actenc", GST_RANK_NONE, gst_act_enc_get_type ());
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, activity,
                   "Learns, recognises and predicts the activities of tracked objects", plugin_init,
                   ACT_VERSION, GST_LICENSE_UNKNOWN, PACKAGE, PACKAGE)
