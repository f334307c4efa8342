/* Gets the bytes of actparse to its parser. A file is pulled, as often as the parser asks for it.
 * What is pushed passes straight through, or is first kept in a spool if it has to be read twice.
 */
#pragma once
#include "core/io/parser.h"
#include "core/io/spool.h"
#include "elements/element.h"
G_BEGIN_DECLS

typedef struct {
  /* Set by the owner. */
  GstActElement *element;
  GstFlowReturn (*push) (GstActElement *element); /* sends on all that the parser has */
  ActParser *parser;                              /* used under the object lock */

  ActSpool *spool;  /* or %NULL */
  GstBuffer *chunk; /* lent to the parser, or %NULL */
  GstMapInfo map;
  guint64 offset;   /* of the next byte; under the object lock */
  guint64 received; /* bytes that were pushed */
  guint64 repeats;  /* bytes still to come that were pushed before a seek upstream */
  gboolean flushed; /* and no segment has come since */
  gboolean finished;
  double progress; /* the last that was told; under the object lock */
} GstActFeeder;

/* Whether upstream can be pulled from, and whether it is a file of which that may not be true. */
gboolean gst_act_feeder_can_pull (GstActFeeder *self);
gboolean gst_act_feeder_has_file (GstActFeeder *self);

/* Starts or stops the task that pulls, and that ends the stream downstream. */
gboolean gst_act_feeder_set_pulling (GstActFeeder *self, gboolean pulling);

/* Has what is pushed kept until gst_act_feeder_finish(). */
void gst_act_feeder_hold (GstActFeeder *self);

/* Takes @buffer, which was pushed. */
GstFlowReturn gst_act_feeder_take (GstActFeeder *self, GstBuffer *buffer);

/* Says that nothing more will be pushed. */
void gst_act_feeder_finish (GstActFeeder *self);

/* To be told of the end of a flush, once that has gone downstream, and of each segment. */
void gst_act_feeder_note_flush (GstActFeeder *self);
void gst_act_feeder_note_segment (GstActFeeder *self, GstEvent *event);

/* Answers a query for the position or the duration, in bytes or percent. */
gboolean gst_act_feeder_answer (GstActFeeder *self, GstQuery *query);

/* Forgets the stream, but keeps the parser. */
void gst_act_feeder_clear (GstActFeeder *self);

G_END_DECLS
