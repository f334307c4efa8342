/* How a source that can be read again from any position, and the learners after it, tell each other
 * where it is and where it must begin. The source has a name that no other's positions go by. */
#pragma once
#include "core/model/bookmark.h"
#include <gst/gst.h>
G_BEGIN_DECLS

#define GST_ACT_POSITION "act-position"
#define GST_ACT_RESUME "act-resume"

/* Goes ahead of a buffer that holds the positions @from to @to. */
static inline GstEvent *
gst_act_position_event_new (const char *source, guint64 from, guint64 to)
{
  return gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM,
                               gst_structure_new (GST_ACT_POSITION, "source", G_TYPE_STRING, source,
                                                  "from", G_TYPE_UINT64, from, "to", G_TYPE_UINT64,
                                                  to, NULL));
}

/* For an element that lets any @event pass the rows that it holds for @seconds of data time.
 *
 * Returns: (transfer full): what to pass on in place of @event, which it takes */
static inline GstEvent *
gst_act_position_event_hold (GstEvent *event, double seconds)
{
  if (!gst_event_has_name (event, GST_ACT_POSITION))
    return event;
  event = gst_event_make_writable (event);
  gst_structure_set (gst_event_writable_structure (event), "held", G_TYPE_DOUBLE, seconds, NULL);
  return event;
}

/* Returns: whether @event is of this kind, and so @reach is set */
static inline gboolean
gst_act_position_event_parse (GstEvent *event, ActReach *reach)
{
  if (!gst_event_has_name (event, GST_ACT_POSITION))
    return FALSE;
  const GstStructure *fields = gst_event_get_structure (event);
  *reach = (ActReach){ gst_structure_get_string (fields, "source") };
  gst_structure_get_double (fields, "held", &reach->held);
  return reach->source && gst_structure_get_uint64 (fields, "from", &reach->from)
         && gst_structure_get_uint64 (fields, "to", &reach->to);
}

/* Asks every learner downstream of @pad. None of them ends the query, so it passes all of a tee.
 *
 * Returns: the earliest position that any needs. One without a bookmark needs @fresh. */
static inline guint64
gst_act_resume_query_ask (GstPad *pad, const char *source, guint64 fresh)
{
  guint64 position = fresh;
  g_autoptr (GstQuery) query = gst_query_new_custom (
      GST_QUERY_CUSTOM, gst_structure_new (GST_ACT_RESUME, "source", G_TYPE_STRING, source, "fresh",
                                           G_TYPE_UINT64, fresh, NULL));
  gst_pad_peer_query (pad, query);
  gst_structure_get_uint64 (gst_query_get_structure (query), "position", &position);
  return position;
}

/* Returns: (nullable): the source that asks, unless @query is of another kind */
static inline const char *
gst_act_resume_query_get_source (GstQuery *query)
{
  const GstStructure *fields = gst_query_get_structure (query);
  return fields && gst_structure_has_name (fields, GST_ACT_RESUME)
             ? gst_structure_get_string (fields, "source")
             : NULL;
}

/* A @position of 0 says that there is no bookmark. */
static inline void
gst_act_resume_query_answer (GstQuery *query, guint64 position)
{
  GstStructure *fields = gst_query_writable_structure (query);
  guint64 earlier = G_MAXUINT64;
  if (position == 0)
    gst_structure_get_uint64 (fields, "fresh", &position);
  gst_structure_get_uint64 (fields, "position", &earlier);
  gst_structure_set (fields, "position", G_TYPE_UINT64, MIN (position, earlier), NULL);
}

G_END_DECLS
