#include "core/vision/associator.h"
#include "core/math/assignment.h"
#include "core/track/course.h"
#include "core/vision/box-filter.h"

/* A box more surprising than this is likelier to be a new object. */
#define GATE 26.0F

/* The surprise of a change of class. Detectors do confuse cars with trucks. */
#define OTHER_CLASS 5.0F

/* An object is remembered until it has been missed for so many seconds and so many times. One that
 * was seen only once gets a quarter of both. */
#define MEMORY 2.0
#define MISSES 4
#define UNCONFIRMED_SHARE 0.25

#define SIZE_TRUST 0.4F

typedef struct {
  ActBoxFilter filter;
  const char *class_name;
  guint64 id; /* 0 until it is seen again */
  double unseen;
  guint misses;
} Object;

struct _ActAssociator {
  GArray *objects;
  gint64 time;
  guint64 last_id;
};

ActAssociator *
act_associator_new (void)
{
  ActAssociator *self = g_new0 (ActAssociator, 1);
  self->objects = g_array_new (FALSE, FALSE, sizeof (Object));
  return self;
}

void
act_associator_free (ActAssociator *self)
{
  g_array_unref (self->objects);
  g_free (self);
}

/* A file has no rows for instants without boxes, so a long step counts as misses too. */
static void
predict (ActAssociator *self, gint64 time)
{
  double dt = act_seconds_between (self->time, time);

  for (guint i = self->objects->len; i-- > 0;) {
    Object *object = &g_array_index (self->objects, Object, i);
    double share = object->id ? 1 : UNCONFIRMED_SHARE;
    object->unseen += dt;
    gboolean missed = object->misses++ > share * MISSES || dt > MISSES * MEMORY;
    if (time <= self->time || (missed && object->unseen > share * MEMORY))
      g_array_remove_index (self->objects, i);
    else
      act_box_filter_predict (&object->filter, (float) dt);
  }
  self->time = time;
}

static void
match (const ActAssociator *self, const ActDetection *detections, guint n, int *choice)
{
  guint columns = self->objects->len;
  g_autofree float *cost = g_new (float, (gsize) n *columns + 1);

  for (gsize i = 0; i < n; i++)
    for (guint j = 0; j < columns; j++) {
      const Object *object = &g_array_index (self->objects, Object, j);
      cost[i * columns + j] = act_box_filter_get_surprise (&object->filter, detections[i].box)
                              - GATE
                              + (object->class_name == detections[i].class_name ? 0 : OTHER_CLASS);
    }
  act_assign (cost, n, columns, choice);
}

static void
continue_object (ActAssociator *self, Object *object, ActDetection *detection)
{
  act_box_filter_update (&object->filter, detection->box, SIZE_TRUST);
  object->class_name = detection->class_name;
  object->unseen = object->misses = 0;
  if (!object->id)
    object->id = ++self->last_id;
  detection->has_id = TRUE;
  detection->id = object->id;
}

void
act_associator_step (ActAssociator *self, gint64 time, ActDetection *detections, guint n)
{
  int choice[ACT_MAX_DETECTIONS];

  for (guint i = 0; i < n; i++)
    detections[i].has_id = FALSE;
  n = MIN (n, ACT_MAX_DETECTIONS);
  predict (self, time);
  match (self, detections, n, choice);
  for (guint i = 0; i < n; i++)
    if (choice[i] != ACT_UNASSIGNED) {
      continue_object (self, &g_array_index (self->objects, Object, choice[i]), &detections[i]);
    } else if (self->objects->len < ACT_MAX_DETECTIONS) {
      Object object = { .class_name = detections[i].class_name };
      act_box_filter_start (&object.filter, detections[i].box);
      g_array_append_val (self->objects, object);
    }
}
