#include "core/ground/roster.h"
#include "core/base/compare.h"

/* What it takes to end a track without its source. */
typedef struct {
  guint64 number; /* at the input */
  ActTrack *track;
  const char *class_name;
  ActHistory history;
  gint64 last_seen;
  guint64 states;
} Member;

struct _ActRoster {
  const char *name;   /* as given */
  const char *source; /* as the input last called itself, or else `name` */
  guint64 *counter;
  GTree *members; /* by `number`, so that they end in a repeatable order */
  gboolean lost;
};

static void
member_free (gpointer data)
{
  Member *member = data;

  act_track_unref (member->track);
  act_history_clear (&member->history);
  g_free (member);
}

static int
compare_numbers (gconstpointer a, gconstpointer b, gpointer unused)
{
  guint64 first = *(const guint64 *) a, second = *(const guint64 *) b;
  return ACT_COMPARE (first, second);
}

ActRoster *
act_roster_new (const char *name, guint64 *counter)
{
  ActRoster *self = g_new (ActRoster, 1);

  *self = (ActRoster){ name, name };
  self->counter = counter;
  self->members = g_tree_new_full (compare_numbers, NULL, NULL, member_free);
  return self;
}

void
act_roster_free (ActRoster *self)
{
  g_tree_unref (self->members);
  g_free (self);
}

/* A track is enrolled by its first state, so that each start in @out has a state and an end. */
static Member *
enrol (ActRoster *self, const ActState *state, ActFrame *out)
{
  const ActTrack *track = state->track;
  Member *member = g_new0 (Member, 1);
  gint64 start = out->time - (gint64) (state->observed.t * ACT_SECOND + 0.5);

  self->source = track->source ? track->source : self->name;
  member->number = track->number;
  member->track = act_track_new (++*self->counter, start, self->source, track->id);
  g_tree_insert (self->members, &member->number, member);
  act_frame_insert_event (out, -1, ACT_EVENT_TRACK_START, out->time, member->track,
                          state->class_name);
  return member;
}

void
act_roster_move_states (ActRoster *self, ActFrame *frame, gboolean may_begin, ActFrame *out)
{
  out->states = g_renew (ActState, out->states, out->n_states + frame->n_states);
  for (guint i = 0; i < frame->n_states; i++) {
    ActState *state = &frame->states[i];
    Member *member = g_tree_lookup (self->members, &state->track->number);
    if (!member && !may_begin)
      continue;

    member = member ? member : enrol (self, state, out);
    member->class_name = state->class_name;
    member->last_seen = out->time;
    member->states++;
    act_history_clear (&member->history);
    member->history = act_history_copy (&state->history);

    out->states[out->n_states] = *state;
    out->states[out->n_states++].track = act_track_ref (member->track);
    state->history = (ActHistory){ 0 };
  }
}

static void
move_ending (ActRoster *self, ActEvent *event, gint64 shift, ActFrame *out)
{
  Member *member = g_tree_lookup (self->members, &event->track->number);
  if (!member)
    return;

  ActEvent *moved = act_frame_insert_event (out, -1, event->type, event->time + shift,
                                            member->track, event->class_name);
  moved->history = act_history_copy (&event->history);
  moved->cut_end = event->cut_end;
  moved->replayed = event->replayed;
  moved->end.states = event->end.states;
  moved->end.reason = event->end.reason;
  if (event->type == ACT_EVENT_TRACK_END)
    g_tree_remove (self->members, &event->track->number);
}

void
act_roster_move_events (ActRoster *self, ActFrame *frame, gint64 shift, ActFrame *out)
{
  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    if (event->type & (ACT_EVENT_TRACK_END | ACT_EVENT_PIECE)) {
      move_ending (self, event, shift, out);
    } else if (event->type == ACT_EVENT_SOURCE) {
      self->source = event->source.name ? event->source.name : self->source;
      act_roster_report (self, event->source.change, out);
    }
  }
}

static gboolean
interrupt (gpointer number, gpointer data, gpointer out)
{
  Member *member = data;
  ActEvent *end = act_frame_insert_event (out, -1, ACT_EVENT_TRACK_END, member->last_seen,
                                          member->track, member->class_name);

  end->history = act_history_copy (&member->history);
  end->cut_end = TRUE;
  end->end.states = member->states;
  end->end.reason = ACT_END_INTERRUPTED;
  return FALSE;
}

void
act_roster_report (ActRoster *self, ActSourceChange change, ActFrame *out)
{
  if (change == (self->lost ? ACT_SOURCE_LOST : ACT_SOURCE_RESTORED))
    return;

  ActEvent *event = act_frame_insert_event (out, -1, ACT_EVENT_SOURCE, out->time, NULL, NULL);
  event->source.name = self->source;
  event->source.change = change;
  if (change == ACT_SOURCE_RESTORED)
    self->lost = FALSE;
  if (change == ACT_SOURCE_LOST) {
    self->lost = TRUE;
    g_tree_foreach (self->members, interrupt, out);
    g_tree_remove_all (self->members);
  }
}
