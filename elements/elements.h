/* The elements, for the plugin to register. docs/elements.md describes them. */
#pragma once
#include <gst/gst.h>
G_BEGIN_DECLS

GType gst_act_camera_src_get_type (void);
GType gst_act_classify_get_type (void);
GType gst_act_count_get_type (void);
GType gst_act_enc_get_type (void);
GType gst_act_learn_get_type (void);
GType gst_act_mqtt_sink_get_type (void);
GType gst_act_mux_get_type (void);
GType gst_act_nats_sink_get_type (void);
GType gst_act_nats_src_get_type (void);
GType gst_act_overlay_get_type (void);
GType gst_act_parse_get_type (void);
GType gst_act_predict_get_type (void);
GType gst_act_project_get_type (void);
GType gst_act_reason_get_type (void);
GType gst_act_repair_get_type (void);
GType gst_act_sim_src_get_type (void);
GType gst_act_track_get_type (void);

G_END_DECLS
