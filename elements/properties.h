/* Properties that are bound to the fields of an element, under its object lock. */
#pragma once
#include <gst/gst.h>
G_BEGIN_DECLS

/* A setting that is read at start, and one that may also change while playing. */
#define GST_ACT_AT_START                                                                           \
  (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)
#define GST_ACT_ANY_TIME                                                                           \
  (G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

/* Installs @spec for the field at @offset, which is also the property's id. */
void gst_act_bind (gpointer klass, guint offset, GParamSpec *spec);

/* Fills @stats, under the object lock. */
typedef void (*GstActStatsFunc) (GstElement *element, GstStructure *stats);

/* Installs the read-only `stats`. */
void gst_act_bind_stats (gpointer klass, GstActStatsFunc fill, const char *blurb);

/* Sets counts in @stats: pairs of a name and a #guint64, up to a %NULL. */
void gst_act_set_counts (GstStructure *stats, ...) G_GNUC_NULL_TERMINATED;

/* The setter of bound properties, for an element that puts its own in front. */
void gst_act_set_bound (GObject *object, guint id, const GValue *value, GParamSpec *spec);

/* Frees the strings and objects that bound fields hold. */
void gst_act_clear_bound (GObject *object);

G_END_DECLS
