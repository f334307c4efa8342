/* A pipeline that an application feeds with its own observations. docs/embedding.md has more. */
#pragma once
#include "elements/embed/model.h"
#include <gst/gst.h>
G_BEGIN_DECLS

#define GST_ACT_TYPE_SCENE (gst_act_scene_get_type ())
G_DECLARE_FINAL_TYPE (GstActScene, gst_act_scene, GST_ACT, SCENE, GObject)

/**
 * gst_act_scene_new:
 * @description: the elements, as gst-launch-1.0 takes them: "actlearn ! actclassify ! actenc"
 * @axes: 2 or 3
 * @error: set if the pipeline cannot be built or started
 *
 * Starts a pipeline. It has no thread of its own, unless @description has a queue. Use it from one
 * thread at a time.
 *
 * Returns: (transfer full): the scene
 */
GstActScene *gst_act_scene_new (const char *description, guint axes, GError **error);

/**
 * gst_act_scene_observe:
 * @self: the scene
 * @time: in seconds, and never earlier than the last
 * @id: of the object
 * @class_name: (nullable): what it is
 * @position: (array length=n_position): a number for each axis
 * @n_position: the number of axes
 * @cov: (array length=n_cov) (nullable): the covariance of @position by rows, or none to have it
 *   estimated
 * @n_cov: the square of the number of axes, or 0
 * @error: set if the observation is refused, or the pipeline has failed
 *
 * Adds an observation. The events of an instant come once a later one begins.
 *
 * Returns: whether it was taken
 */
gboolean gst_act_scene_observe (GstActScene *self, double time, const char *id,
                                const char *class_name, const double *position, guint n_position,
                                const double *cov, guint n_cov, GError **error);

/**
 * gst_act_scene_advance:
 * @self: the scene
 * @time: in seconds
 * @error: set if the pipeline has failed
 *
 * Says that nothing more will be observed up to and including @time, so that its events come now.
 * In an empty scene, this is what ends tracks and makes ticks.
 *
 * Returns: whether all is well
 */
gboolean gst_act_scene_advance (GstActScene *self, double time, GError **error);

/**
 * gst_act_scene_finish:
 * @self: the scene
 * @error: set if the pipeline has failed
 *
 * Ends every track, and waits until the last event is out and the model is saved.
 *
 * Returns: whether all is well
 */
gboolean gst_act_scene_finish (GstActScene *self, GError **error);

/**
 * gst_act_scene_get_model:
 * @self: the scene
 *
 * Returns: (transfer full) (nullable): what its actlearn knows now, if it has one
 */
GstActModel *gst_act_scene_get_model (GstActScene *self);

/**
 * gst_act_scene_get_pipeline:
 * @self: the scene
 *
 * Returns: (transfer none): the pipeline, to reach the properties of its elements
 */
GstPipeline *gst_act_scene_get_pipeline (GstActScene *self);

G_END_DECLS
