#include "elements/meta.h"

#define EVENT_NAME "act-events"
#define FRAME_FIELD "frame"

static GType act_frame_get_type (void);
G_DEFINE_BOXED_TYPE (ActFrame, act_frame, act_frame_ref, act_frame_unref)

/* With no tags, it survives any conversion of the buffer. */
GType
gst_act_meta_api_get_type (void)
{
  static gsize type;
  static const char *tags[] = { NULL };
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstActMetaAPI", tags));
  return type;
}

static gboolean
meta_init (GstMeta *meta, gpointer frame, GstBuffer *buffer)
{
  ((GstActMeta *) meta)->frame = frame;
  return TRUE;
}

static void
meta_free (GstMeta *meta, GstBuffer *buffer)
{
  g_clear_pointer (&((GstActMeta *) meta)->frame, act_frame_unref);
}

static gboolean
meta_transform (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  if (!gst_act_meta_get (to))
    gst_act_meta_add (to, act_frame_ref (((GstActMeta *) meta)->frame));
  return TRUE;
}

static const GstMetaInfo *
get_meta_info (void)
{
  static const GstMetaInfo *info;
  if (g_once_init_enter (&info))
    g_once_init_leave (&info,
                       gst_meta_register (GST_ACT_META_API_TYPE, "GstActMeta", sizeof (GstActMeta),
                                          meta_init, meta_free, meta_transform));
  return info;
}

GstActMeta *
gst_act_meta_get (GstBuffer *buffer)
{
  return (GstActMeta *) gst_buffer_get_meta (buffer, GST_ACT_META_API_TYPE);
}

void
gst_act_meta_add (GstBuffer *buffer, ActFrame *frame)
{
  gst_buffer_add_meta (buffer, get_meta_info (), frame);
}

ActFrame *
gst_act_event_get_frame (GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_CUSTOM_DOWNSTREAM
      || !gst_event_has_name (event, EVENT_NAME))
    return NULL;
  const GValue *value = gst_structure_get_value (gst_event_get_structure (event), FRAME_FIELD);
  return G_VALUE_HOLDS (value, act_frame_get_type ()) ? g_value_get_boxed (value) : NULL;
}

void
gst_act_push_events (GstPad *pad, ActFrame *frame)
{
  ActFrame *events = act_frame_split_events (frame);
  if (!events)
    return;
  GValue value = G_VALUE_INIT;
  g_value_take_boxed (g_value_init (&value, act_frame_get_type ()), events);
  GstStructure *structure = gst_structure_new_empty (EVENT_NAME);
  gst_structure_take_value (structure, FRAME_FIELD, &value);
  gst_pad_push_event (pad, gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM, structure));
}
