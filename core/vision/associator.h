/* Gives ids to a detector's boxes, by Kalman prediction and optimal assignment. */
#pragma once
#include "core/track/box.h"
G_BEGIN_DECLS

/* The most boxes at one instant, and the most objects remembered. Later ones get no id. */
#define ACT_MAX_DETECTIONS 1024

typedef struct {
  ActBox box;             /* of positive size */
  const char *class_name; /* interned, or %NULL */
  gboolean has_id;
  guint64 id;
} ActDetection;

typedef struct _ActAssociator ActAssociator;

ActAssociator *act_associator_new (void);
void act_associator_free (ActAssociator *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActAssociator, act_associator_free)

/* Sets the ids of the @n @detections of @time, in nanoseconds. An object has none until it is seen
 * for the second time, which keeps out a detector's one-off mistakes. Ids count from 1 and are
 * never reused. If @time is no later than the last, all objects are forgotten first. */
void act_associator_step (ActAssociator *self, gint64 time, ActDetection *detections, guint n);

G_END_DECLS
