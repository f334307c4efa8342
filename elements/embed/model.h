/* A model as an application sees it: a snapshot that never changes, which any thread may query.
 * Activities and routes go by the ids that events give them. An unknown id has empty answers. */
#pragma once
#include <glib-object.h>
G_BEGIN_DECLS

#define GST_ACT_TYPE_MODEL (gst_act_model_get_type ())
G_DECLARE_FINAL_TYPE (GstActModel, gst_act_model, GST_ACT, MODEL, GObject)

/**
 * gst_act_model_new_from_file:
 * @path: (type filename): a file that actlearn has saved
 * @error: set if it is missing or damaged
 *
 * Returns: (transfer full): the model
 */
GstActModel *gst_act_model_new_from_file (const char *path, GError **error);

/**
 * gst_act_model_get_activities:
 * @self: the model
 *
 * Returns: (transfer full) (element-type guint): the ids of all activities
 */
GArray *gst_act_model_get_activities (GstActModel *self);

/**
 * gst_act_model_get_routes:
 * @self: the model
 *
 * Returns: (transfer full) (element-type guint): the ids of all routes
 */
GArray *gst_act_model_get_routes (GstActModel *self);

/**
 * gst_act_model_get_route_chain:
 * @self: the model
 * @route: an id
 *
 * Returns: (transfer full) (element-type guint): its activities, in the order of travel
 */
GArray *gst_act_model_get_route_chain (GstActModel *self, guint route);

/**
 * gst_act_model_get_route_evidence:
 * @self: the model
 * @route: an id
 *
 * Returns: the number of tracks that took it, faded by age
 */
double gst_act_model_get_route_evidence (GstActModel *self, guint route);

/**
 * gst_act_model_get_points:
 * @self: the model
 * @activity: an id
 *
 * Returns: (transfer full) (element-type gdouble): its mean path, with a number for each axis of
 *   each point
 */
GArray *gst_act_model_get_points (GstActModel *self, guint activity);

/**
 * gst_act_model_find_path:
 * @self: the model
 * @start: the id of an activity
 * @goal: that of another
 * @p: (out) (optional): the probability that an object on @start goes just that way
 *
 * Returns: (transfer full) (element-type guint): the most likely chain from @start to @goal
 */
GArray *gst_act_model_find_path (GstActModel *self, guint start, guint goal, double *p);

/**
 * gst_act_model_get_similarity:
 * @self: the model
 * @a: the id of an activity
 * @b: that of another
 *
 * Returns: how alike they are, from 0 to 1
 */
double gst_act_model_get_similarity (GstActModel *self, guint a, guint b);

G_END_DECLS
