/* The objects to be drawn. A frame holds only those observed at its instant, and a picture should
 * show the others too. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct {
  guint64 number;
  ActFrame *frame;              /* in which it was last observed, or %NULL */
  guint index;                  /* of its state there */
  const char *abnormal, *alert; /* why it is abnormal, and the alert that it is in; or %NULL */
} ActActor;

typedef struct _ActCast ActCast;

ActCast *act_cast_new (void);
void act_cast_free (ActCast *self);

/* Takes note of the events and states of @frame. */
void act_cast_update (ActCast *self, ActFrame *frame);

/* Returns: (transfer container) (element-type ActActor): those observed shortly before the data
 * @time, the ones with a warning first and then the oldest */
GPtrArray *act_cast_list (ActCast *self, gint64 time);

static inline const ActState *
act_actor_get_state (const ActActor *self)
{
  return &self->frame->states[self->index];
}

/* Returns: (nullable): what is wrong with it */
static inline const char *
act_actor_get_warning (const ActActor *self)
{
  return self->alert ? self->alert : self->abnormal;
}

G_END_DECLS
