/* The base of every element with one input and one output: its pads, its life cycle and errors. */
#pragma once
#include "core/track/replay.h"
#include "elements/meta.h"
#include "elements/properties.h"
G_BEGIN_DECLS

#define GST_ACT_AUTHOR "The gst-activity authors"

#define GST_ACT_TYPE_ELEMENT (gst_act_element_get_type ())
GType gst_act_element_get_type (void);

typedef struct {
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  gboolean started;    /* between start and stop; under the object lock */
  gboolean failed;     /* an error has been posted, and data is no longer taken */
  guint64 last_number; /* of the last frame that came on a buffer */
  ActSpace *space;     /* of the last frame that a filter took; under the object lock */
  ActReplay replay;    /* what a filter has taken of this stream */
} GstActElement;

typedef struct {
  GstElementClass parent_class;

  /* Methods that would be called under the object lock are called without it, as they may be slow
   * or post messages. */
  gboolean locks_itself;

  /* Both may be %NULL, and are called under the object lock, with no data flowing. */
  gboolean (*start) (GstActElement *self, GError **error);
  gboolean (*stop) (GstActElement *self, GError **error);

  GstFlowReturn (*chain) (GstActElement *self, GstBuffer *buffer);
  gboolean (*sink_event) (GstActElement *self, GstEvent *event);
} GstActElementClass;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstActElement, gst_object_unref)

/* Adds the pad template @name, which is "sink" or "src". */
void gst_act_add_pad_template (gpointer klass, const char *name, const char *caps);

/* Take and release the object lock around a method, unless the class locks itself. */
void gst_act_element_enter (GstActElement *self);
void gst_act_element_leave (GstActElement *self);

/* Posts an error or a warning whose main message is that of @error. */
void gst_act_post (gpointer element, GstMessageType type, const GError *error);

/* Posts @error, and takes no more data. Returns: what the chain function should return */
GstFlowReturn gst_act_element_fail (GstActElement *self, const GError *error);

/* Returns: (transfer none) (nullable): the meta of @buffer, unless its frame repeats the last */
GstActMeta *gst_act_element_get_new_meta (GstActElement *self, GstBuffer *buffer);

/* Whether upstream is a live source. A file that is played against the clock is not. */
gboolean gst_act_pad_is_live (GstPad *sinkpad);
gboolean gst_act_element_is_live (GstActElement *self);

/* Whether upstream can seek in @format. */
gboolean gst_act_element_can_seek (GstActElement *self, GstFormat format);

/* Sends the caps of the source pad's template downstream. */
void gst_act_element_push_caps (GstActElement *self);

G_END_DECLS
