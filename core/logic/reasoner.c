#include "core/logic/reasoner.h"
#include "core/logic/advice.h"
#include "core/logic/docket.h"

/* The period of a stream is the shortest of this many first steps. */
#define STEPS_FOR_PERIOD 8

struct _ActReasoner {
  ActRules *rules, *successor;
  gboolean for_unseen, flushed;
  ActPopulation *population;
  ActDocket *docket;
  ActOutlet outlet;
  GPtrArray *warnings;

  ActFrame *latest; /* empty, but for the time and space of the last frame; or %NULL */
  gint64 time;      /* of the last position */
  guint64 steps;    /* positions under these rules */
  guint64 period;
  ActModel *checked; /* the last model that names were looked up in */
};

static void
begin (ActReasoner *self)
{
  g_clear_pointer (&self->docket, act_docket_free);
  self->docket = act_docket_new (self->rules, self->population, &self->outlet, self->for_unseen);
  act_population_prepare (self->population, self->rules);
  g_clear_object (&self->checked);
  self->steps = 0;
  self->period = ACT_FOREVER;
}

ActReasoner *
act_reasoner_new (ActRules *rules, gboolean for_unseen)
{
  ActReasoner *self = g_new (ActReasoner, 1);

  *self = (ActReasoner){ .rules = rules,
                         .for_unseen = for_unseen,
                         .population = act_population_new (),
                         .warnings = g_ptr_array_new_with_free_func (g_free) };
  begin (self);
  return self;
}

void
act_reasoner_free (ActReasoner *self)
{
  act_docket_free (self->docket);
  act_population_free (self->population);
  act_rules_free (self->rules);
  g_clear_pointer (&self->successor, act_rules_free);
  g_ptr_array_unref (self->warnings);
  g_clear_pointer (&self->latest, act_frame_unref);
  g_clear_object (&self->checked);
  g_free (self);
}

gboolean
act_reasoner_replace (ActReasoner *self, ActRules *rules, GError **error)
{
  g_autoptr (ActRules) taken = rules;

  if (self->latest && !act_rules_bind (rules, self->latest->space, error))
    return FALSE;
  g_clear_pointer (&self->successor, act_rules_free);
  self->successor = g_steal_pointer (&taken);
  return TRUE;
}

void
act_reasoner_flush (ActReasoner *self)
{
  self->flushed = TRUE;
}

static void
dismiss_all (ActReasoner *self, const char *reason)
{
  for (const GList *link = self->population->subjects.head; link; link = link->next)
    act_docket_dismiss (self->docket, link->data, (ActEnding){ reason });
}

/* Carries out a flush or a change of rules, ahead of the events of @frame. */
static void
open_frame (ActReasoner *self, ActFrame *frame)
{
  self->outlet.frame = frame;
  self->outlet.index = 0;
  if (!self->flushed && !self->successor)
    return;
  dismiss_all (self, self->flushed ? "flush" : "reload");
  if (self->flushed) {
    act_population_free (self->population);
    self->population = act_population_new ();
    self->flushed = FALSE;
  }
  if (self->successor) {
    act_rules_free (self->rules);
    self->rules = g_steal_pointer (&self->successor);
  }
  begin (self);
}

static ActEnding
ending_of (ActEndReason reason)
{
  if (reason == ACT_END_OF_STREAM)
    return (ActEnding){ "end-of-stream" };
  if (reason == ACT_END_INTERRUPTED)
    return (ActEnding){ "interrupted" };
  return (ActEnding){ "track-lost", .lost = TRUE };
}

/* The last verdicts of a track go ahead of its end. */
static void
end_tracks (ActReasoner *self, const GArray *events)
{
  for (int *i = &self->outlet.index; events && *i < (int) events->len; ++*i) {
    const ActEvent *event = &g_array_index (events, ActEvent, *i);
    ActSubject *subject = event->type == ACT_EVENT_TRACK_END
                              ? act_population_find (self->population, event->track)
                              : NULL;
    if (subject) {
      act_docket_dismiss (self->docket, subject, ending_of (event->end.reason));
      act_population_remove (self->population, subject);
    }
  }
  self->outlet.index = -1;
}

static gboolean
follow_space (ActReasoner *self, const ActFrame *frame, GError **error)
{
  ActSpace *space = self->latest ? self->latest->space : NULL;

  if (!space || (space != frame->space && !act_space_equal (space, frame->space))) {
    if (!act_rules_bind (self->rules, frame->space, error))
      return FALSE;
    g_clear_pointer (&self->latest, act_frame_unref);
    self->latest = act_frame_new (frame->space, 0, 0);
  }
  self->latest->number = frame->number;
  self->latest->time = frame->time;
  self->latest->utc = frame->utc;
  self->latest->utc_offset = frame->utc_offset;
  return TRUE;
}

/* A model that is still young may yet learn a name. */
static void
check_names (ActReasoner *self, gboolean final)
{
  ActModel *model = self->population->model;

  act_advise_on_names (self->rules, model ? act_model_get_map (model) : NULL,
                       final || (model && !act_model_get_alarm (model)->warming_up),
                       self->warnings);
}

static gboolean
step (ActReasoner *self, const ActFrame *frame, GError **error)
{
  if (g_set_object (&self->checked, self->population->model) || self->steps == 0)
    check_names (self, !frame->model);
  if (self->steps > 0)
    self->period = MIN (self->period, (guint64) frame->time - (guint64) self->time);
  if (self->steps++ == STEPS_FOR_PERIOD)
    act_advise_on_intervals (self->rules, (gint64) self->period, self->warnings);
  self->time = frame->time;
  return act_docket_step (self->docket, error);
}

gboolean
act_reasoner_process (ActReasoner *self, ActFrame *frame, GError **error)
{
  gboolean is_position = frame->n_states > 0 || !frame->events;

  open_frame (self, frame);
  end_tracks (self, frame->events);
  /* With no track open, the clock may start anew. */
  if (is_position && self->population->subjects.length > 0 && frame->time <= self->time) {
    self->outlet.stats.late += frame->n_states > 0;
    return TRUE;
  }
  return act_population_update (self->population, frame, error) && follow_space (self, frame, error)
         && (!is_position || step (self, frame, error));
}

ActFrame *
act_reasoner_finish (ActReasoner *self)
{
  if (!self->latest)
    return NULL;
  open_frame (self, self->latest);
  dismiss_all (self, ending_of (ACT_END_OF_STREAM).reason);
  if (self->steps > 0) {
    check_names (self, TRUE);
    act_advise_on_classes (self->rules, self->warnings);
  }
  if (self->steps > 1 && self->steps <= STEPS_FOR_PERIOD)
    act_advise_on_intervals (self->rules, (gint64) self->period, self->warnings);
  act_reasoner_flush (self);
  return g_steal_pointer (&self->latest);
}

char *
act_reasoner_pop_warning (ActReasoner *self)
{
  return self->warnings->len > 0 ? g_ptr_array_steal_index (self->warnings, 0) : NULL;
}

ActReasonerStats
act_reasoner_get_stats (const ActReasoner *self)
{
  return self->outlet.stats;
}
