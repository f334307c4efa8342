#include "core/logic/instance.h"
#include <string.h>

static void
emit (const ActInstance *self, gint64 time, ActTruth active, const char *reason)
{
  ActOutlet *outlet = self->outlet;
  ActEvent *event = act_frame_insert_event (outlet->frame, outlet->index < 0 ? -1 : outlet->index++,
                                            self->rule->type, time, self->subjects[0]->track,
                                            self->subjects[0]->class_name);

  event->verdict.name = self->rule->name;
  event->verdict.active = active;
  event->verdict.reason = reason;
  if (self->rule->n_objects == 2)
    event->verdict.other = act_track_ref (self->subjects[1]->track);
  if (active == ACT_TRUE)
    ++*(self->rule->type == ACT_EVENT_ALERT ? &outlet->stats.alerts : &outlet->stats.violations);
}

/* An alert reports changes, so a run of pending verdicts is one event. */
static void
change_alert (ActInstance *self, gint64 time, ActVerdict verdict, const char *reason)
{
  if (verdict == self->last)
    return;
  if (self->last == ACT_VERDICT_TRUE)
    emit (self, time, ACT_FALSE, verdict == ACT_VERDICT_UNKNOWN ? "unknown-input" : reason);
  if (verdict >= ACT_VERDICT_TRUE)
    emit (self, time, verdict == ACT_VERDICT_TRUE ? ACT_TRUE : ACT_UNKNOWN, reason);
  self->last = verdict;
}

static void
receive (gpointer data, gint64 time, ActVerdict verdict)
{
  ActInstance *self = data;
  const char *reason = verdict == ACT_VERDICT_PENDING ? self->ending.reason : NULL;

  if (reason && self->ending.lost && self->rule->on_lost != ACT_UNKNOWN)
    verdict = (ActVerdict) self->rule->on_lost;
  self->outlet->stats.unknown += verdict == ACT_VERDICT_UNKNOWN || verdict == ACT_VERDICT_PENDING;
  if (self->rule->type == ACT_EVENT_ALERT)
    change_alert (self, time, verdict, reason);
  else if (verdict == ACT_VERDICT_FALSE || verdict == ACT_VERDICT_PENDING)
    emit (self, time, verdict == ACT_VERDICT_FALSE ? ACT_TRUE : ACT_UNKNOWN, reason);
}

ActInstance *
act_instance_new (const ActRule *rule, ActSubject *a, ActSubject *b, ActOutlet *outlet)
{
  ActInstance *self = g_new (ActInstance, 1);
  ActListener listener = { receive, self, .ordered = rule->type == ACT_EVENT_ALERT };

  *self = (ActInstance){ rule, { a, b }, outlet, .stepped = G_MININT64, .near = G_MININT64 };
  if (rule->type != ACT_EVENT_CONSTRAINT)
    self->monitor = act_monitor_new (&rule->formula, listener);
  return self;
}

void
act_instance_free (ActInstance *self)
{
  g_clear_pointer (&self->monitor, act_monitor_free);
  g_clear_pointer (&self->held, g_byte_array_unref);
  g_free (self);
}

static void
take (ActInstance *self, gint64 time, const guint8 *atoms)
{
  self->stepped = time;
  act_monitor_step (self->monitor, time, atoms);
}

/* Hands on the positions up to @confirmed, and any that there is no room for. */
static void
release (ActInstance *self, gint64 confirmed)
{
  guint size = sizeof (gint64) + self->rule->atoms->len;

  for (; self->first_held < self->held->len; self->first_held += size) {
    const guint8 *position = self->held->data + self->first_held;
    gint64 time;
    memcpy (&time, position, sizeof time);
    if (time > confirmed && (self->held->len - self->first_held) / size < ACT_MAX_HELD_BACK)
      break;
    take (self, time, position + sizeof time);
  }
  if (self->first_held > self->held->len / 2) {
    g_byte_array_remove_range (self->held, 0, self->first_held);
    self->first_held = 0;
  }
}

void
act_instance_step (ActInstance *self, gint64 time, const guint8 *atoms)
{
  gint64 confirmed = MIN (self->subjects[0]->last_seen, self->subjects[1]->last_seen);

  if (self->held)
    release (self, confirmed);
  if (time <= confirmed) {
    take (self, time, atoms);
    return;
  }
  if (!self->held)
    self->held = g_byte_array_new ();
  g_byte_array_append (self->held, (const guint8 *) &time, sizeof time);
  g_byte_array_append (self->held, atoms, self->rule->atoms->len);
}

void
act_instance_end (ActInstance *self, ActEnding ending)
{
  if (!self->monitor)
    return;
  self->ending = ending;
  act_monitor_finish (self->monitor);
  if (self->last == ACT_VERDICT_TRUE)
    emit (self, self->stepped, ACT_FALSE, ending.reason);
}
