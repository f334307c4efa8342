#include "elements/feeder.h"

#define CHUNK 65536 /* bytes */

/* Asked about pulling, filesrc opens its file and closes it again, which a named pipe's writer
 * would not survive. */
static gboolean
may_ask (GstPad *pad)
{
  g_autoptr (GstQuery) query = gst_query_new_uri ();
  g_autofree char *uri = NULL;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_uri (query, &uri);
  g_autofree char *path = uri ? g_filename_from_uri (uri, NULL, NULL) : NULL;
  return path && g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

gboolean
gst_act_feeder_can_pull (GstActFeeder *self)
{
  GstPad *pad = self->element->sinkpad;
  g_autoptr (GstQuery) query = gst_query_new_scheduling ();

  return may_ask (pad) && gst_pad_peer_query (pad, query)
         && gst_query_has_scheduling_mode_with_flags (query, GST_PAD_MODE_PULL,
                                                      GST_SCHEDULING_FLAG_SEEKABLE);
}

gboolean
gst_act_feeder_has_file (GstActFeeder *self)
{
  return gst_act_element_can_seek (self->element, GST_FORMAT_BYTES);
}

/* Returns: the size of the input, or -1 */
static gint64
get_size (GstActFeeder *self)
{
  gint64 size;
  return gst_pad_peer_query_duration (self->element->sinkpad, GST_FORMAT_BYTES, &size) ? size : -1;
}

static void
drop_chunk (GstActFeeder *self)
{
  if (self->chunk)
    gst_buffer_unmap (self->chunk, &self->map);
  gst_clear_buffer (&self->chunk);
}

/* Takes @buffer. */
static GstFlowReturn
lend (GstActFeeder *self, GstBuffer *buffer)
{
  drop_chunk (self);
  if (!gst_buffer_map (buffer, &self->map, GST_MAP_READ)) {
    gst_buffer_unref (buffer);
    return GST_FLOW_ERROR;
  }
  self->chunk = buffer;
  GST_OBJECT_LOCK (self->element);
  self->offset += self->map.size;
  act_parser_feed (self->parser, (const char *) self->map.data, self->map.size);
  GST_OBJECT_UNLOCK (self->element);
  return GST_FLOW_OK;
}

static void
tell (GstActFeeder *self, void (*news) (ActParser *))
{
  GST_OBJECT_LOCK (self->element);
  news (self->parser);
  GST_OBJECT_UNLOCK (self->element);
}

static GstFlowReturn
read_spool (GstActFeeder *self, GstBuffer **buffer)
{
  g_autoptr (GError) error = NULL;
  gsize n = MIN (CHUNK, act_spool_get_size (self->spool) - self->offset);

  if (GST_PAD_IS_FLUSHING (self->element->sinkpad))
    return GST_FLOW_FLUSHING;
  if (n == 0)
    return GST_FLOW_EOS;
  g_autofree char *bytes = g_malloc (n);
  if (!act_spool_read (self->spool, self->offset, bytes, n, &error))
    return gst_act_element_fail (self->element, error);
  *buffer = gst_buffer_new_wrapped (g_steal_pointer (&bytes), n);
  return GST_FLOW_OK;
}

static gboolean
rewind_parser (GstActFeeder *self)
{
  GST_OBJECT_LOCK (self->element);
  gboolean rewound = act_parser_rewind (self->parser);
  if (rewound)
    self->offset = 0;
  GST_OBJECT_UNLOCK (self->element);
  return rewound;
}

/* Has the parser work through the last chunk, and then lends it the next. */
static GstFlowReturn
step (GstActFeeder *self)
{
  GstBuffer *buffer = NULL;
  GstFlowReturn flow = self->element->failed ? GST_FLOW_EOS : self->push (self->element);

  if (flow != GST_FLOW_OK)
    return flow;
  if (rewind_parser (self))
    self->finished = FALSE;
  if (self->finished)
    return GST_FLOW_EOS;
  flow = self->spool ? read_spool (self, &buffer)
                     : gst_pad_pull_range (self->element->sinkpad, self->offset, CHUNK, &buffer);
  if (flow != GST_FLOW_EOS)
    return flow == GST_FLOW_OK ? lend (self, buffer) : flow;

  /* The application can end the stream early, as gst-launch -e does at Ctrl-C. */
  gboolean early = !self->spool && (gint64) self->offset < get_size (self);
  self->finished = TRUE;
  tell (self, early ? act_parser_interrupt : act_parser_finish);
  return GST_FLOW_OK;
}

static void
pull (gpointer data)
{
  GstActFeeder *self = data;
  GstFlowReturn flow = step (self);

  if (flow == GST_FLOW_OK)
    return;
  gst_pad_pause_task (self->element->sinkpad);
  if (flow == GST_FLOW_FLUSHING)
    return;
  if (flow != GST_FLOW_EOS)
    GST_ELEMENT_FLOW_ERROR (self->element, flow);
  gst_pad_push_event (self->element->srcpad, gst_event_new_eos ());
}

gboolean
gst_act_feeder_set_pulling (GstActFeeder *self, gboolean pulling)
{
  GstPad *pad = self->element->sinkpad;
  return pulling ? gst_pad_start_task (pad, pull, self, NULL) : gst_pad_stop_task (pad);
}

void
gst_act_feeder_hold (GstActFeeder *self)
{
  self->spool = act_spool_new ();
}

/* Takes @buffer. */
static GstFlowReturn
spool (GstActFeeder *self, GstBuffer *buffer)
{
  g_autoptr (GError) error = NULL;
  g_autofree gpointer bytes = NULL;
  gsize n;

  gst_buffer_extract_dup (buffer, 0, gst_buffer_get_size (buffer), &bytes, &n);
  gst_buffer_unref (buffer);
  return act_spool_append (self->spool, bytes, n, &error)
             ? GST_FLOW_OK
             : gst_act_element_fail (self->element, error);
}

GstFlowReturn
gst_act_feeder_take (GstActFeeder *self, GstBuffer *buffer)
{
  gsize size = gst_buffer_get_size (buffer), repeats = MIN (self->repeats, size);

  if (self->finished || repeats == size) {
    self->repeats -= repeats;
    gst_buffer_unref (buffer);
    return self->finished ? GST_FLOW_EOS : GST_FLOW_OK;
  }
  if (repeats > 0)
    gst_buffer_resize (buffer = gst_buffer_make_writable (buffer), (gssize) repeats, -1);
  self->repeats = 0;
  self->received += size - repeats;
  if (self->spool)
    return spool (self, buffer);

  /* A push that was cut short by a flush has left rows in the last chunk. */
  GstFlowReturn flow = self->chunk ? self->push (self->element) : GST_FLOW_OK;
  if (flow != GST_FLOW_OK) {
    self->received -= size - repeats;
    gst_buffer_unref (buffer);
    return flow;
  }
  flow = lend (self, buffer);
  if (flow == GST_FLOW_OK && (flow = self->push (self->element)) == GST_FLOW_OK)
    drop_chunk (self);
  return flow;
}

void
gst_act_feeder_finish (GstActFeeder *self)
{
  if (!self->spool) {
    self->finished = TRUE;
    tell (self, act_parser_finish);
  }
  while (step (self) == GST_FLOW_OK)
    continue;
}

/* A file goes on where it was. Of a stream, the rest of an unfinished row is lost. */
void
gst_act_feeder_note_flush (GstActFeeder *self)
{
  if (GST_PAD_MODE (self->element->sinkpad) == GST_PAD_MODE_PULL) {
    gst_act_feeder_set_pulling (self, TRUE);
  } else if (gst_act_feeder_has_file (self)) {
    self->flushed = TRUE;
  } else {
    tell (self, act_parser_discard);
    drop_chunk (self);
  }
}

void
gst_act_feeder_note_segment (GstActFeeder *self, GstEvent *event)
{
  const GstSegment *segment;

  gst_event_parse_segment (event, &segment);
  if (self->flushed && segment->format == GST_FORMAT_BYTES) {
    self->repeats = self->received - MIN (segment->start, self->received);
    self->received = MAX (self->received, segment->start);
  }
  self->flushed = FALSE;
}

/* Returns: how far all the readings of @size bytes have come, from 0 to 1 */
static double
get_progress (GstActFeeder *self, gint64 size)
{
  GST_OBJECT_LOCK (self->element);
  double share = size > 0 ? MIN ((double) self->offset / (double) size, 1) : 1;
  if (self->parser)
    self->progress = MAX (self->progress, act_parser_get_progress (self->parser, share));
  double progress = self->progress;
  GST_OBJECT_UNLOCK (self->element);
  return progress;
}

gboolean
gst_act_feeder_answer (GstActFeeder *self, GstQuery *query)
{
  gboolean position = GST_QUERY_TYPE (query) == GST_QUERY_POSITION;
  gint64 size = get_size (self);
  GstFormat format;

  (position ? gst_query_parse_position : gst_query_parse_duration) (query, &format, NULL);
  if (size < 0 || (format != GST_FORMAT_BYTES && format != GST_FORMAT_PERCENT))
    return FALSE;

  gint64 whole = format == GST_FORMAT_BYTES ? size : GST_FORMAT_PERCENT_MAX;
  if (position)
    gst_query_set_position (query, format, (gint64) (get_progress (self, size) * (double) whole));
  else
    gst_query_set_duration (query, format, whole);
  return TRUE;
}

void
gst_act_feeder_clear (GstActFeeder *self)
{
  drop_chunk (self);
  g_clear_pointer (&self->spool, act_spool_free);
  *self = (GstActFeeder){ self->element, self->push, self->parser };
}
