#include "core/model/backlog.h"

struct _ActBacklog {
  GFunc work;
  gpointer data;
  guint max_items;

  GMutex lock;
  GCond changed;
  GThread *thread;
  GQueue items;
  guint64 pushed, done;
  gboolean closing;
};

ActBacklog *
act_backlog_new (GFunc work, gpointer data, guint max_items)
{
  ActBacklog *self = g_new (ActBacklog, 1);
  *self = (ActBacklog){ work, data, max_items };
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  return self;
}

void
act_backlog_free (ActBacklog *self)
{
  g_mutex_lock (&self->lock);
  self->closing = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  g_clear_pointer (&self->thread, g_thread_join);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self);
}

static gpointer
run (gpointer data)
{
  ActBacklog *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  while (self->items.length > 0 || !self->closing) {
    gpointer item = g_queue_pop_head (&self->items);
    if (!item) {
      g_cond_wait (&self->changed, &self->lock);
      continue;
    }
    g_mutex_unlock (&self->lock);
    self->work (item, self->data);
    g_mutex_lock (&self->lock);
    self->done++;
    g_cond_broadcast (&self->changed);
  }
  return NULL;
}

void
act_backlog_push (ActBacklog *self, gpointer item)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (!self->thread)
    self->thread = g_thread_new ("act-backlog", run, self);
  while (self->items.length >= self->max_items)
    g_cond_wait (&self->changed, &self->lock);
  g_queue_push_tail (&self->items, item);
  self->pushed++;
  g_cond_broadcast (&self->changed);
}

void
act_backlog_drain (ActBacklog *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  for (guint64 pushed = self->pushed; self->done < pushed;)
    g_cond_wait (&self->changed, &self->lock);
}
