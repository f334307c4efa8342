/* Replaces an element of a running pipeline. docs/swapping.md has an example. */
#pragma once
#include <gst/gst.h>
G_BEGIN_DECLS

/* @error is %NULL if @replacement has taken over. If not, the old element is still at work. */
typedef void (*GstActReplacedFunc) (GstElement *replacement, const GError *error, gpointer data);

/**
 * gst_act_replace:
 * @old: an element in a bin, whose pads "sink" and "src" are linked, and that holds no buffers
 * @replacement: (transfer floating): an element with the same pads, in no bin
 * @done: (scope async) (nullable): called once, on any thread, when @old has been stopped
 *
 * Exchanges the two between buffers, as soon as nothing is passing through @old. It never waits,
 * and any thread may call it. The replacement takes the name of @old, and its `learner` unless it
 * has been given a learner or a different model file of its own.
 *
 * Returns: %FALSE if it is refused at once, in which case @done is not called
 */
gboolean gst_act_replace (GstElement *old, GstElement *replacement, GstActReplacedFunc done,
                          gpointer data, GError **error);

G_END_DECLS
