#include "core/ground/merger.h"
#include "core/base/error.h"
#include "core/ground/roster.h"

/* An input is lost once silent for this long, or for this many times its last interval. */
#define LEAST_TIMEOUT (2 * ACT_SECOND)
#define TIMEOUT_INTERVALS 4

/* A live input that has this many frames waiting is held back. */
#define MAX_WAITING 1024

#define NEVER G_MAXINT64

typedef struct {
  ActFrame *frame;
  gint64 time, shift; /* on the output's clock, and how far that is ahead of the frame's */
  gint64 arrival;
  gboolean whole;
  gboolean overtaken; /* by later events of its input, so that its tracks may have ended */
  gboolean realigned; /* the first after its clock was found to be wrong */
} Item;

struct _ActInlet {
  const char *name;
  ActRoster *roster;
  GQueue items;
  guint n_whole;
  gboolean ended, cut_off, lost;
  gint64 heard, interval; /* when its last whole frame arrived, and how long after the one before */

  gboolean tells_utc; /* it was the first to know the time of day */

  gboolean started; /* these describe its newest frame */
  guint64 number;
  gint64 time, shift;
  gint64 late_since;
};

struct _ActMerger {
  const ActMergerSettings *settings;
  GPtrArray *inlets;
  ActMergerStats stats;

  gboolean started, dated, utc; /* these describe the clock of the output */
  gint64 utc_offset;
  gint64 newest; /* the latest time pushed */

  ActSpace *space; /* these describe the output; %NULL before its first frame */
  const ActInlet *founder;
  gint64 time;
};

static void
item_free (Item *item)
{
  act_frame_unref (item->frame);
  g_free (item);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Item, item_free)

static void
inlet_free (gpointer data)
{
  ActInlet *inlet = data;

  g_queue_clear_full (&inlet->items, (GDestroyNotify) item_free);
  act_roster_free (inlet->roster);
  g_free (inlet);
}

ActMerger *
act_merger_new (const ActMergerSettings *settings)
{
  ActMerger *self = g_new0 (ActMerger, 1);

  self->settings = settings;
  self->inlets = g_ptr_array_new_with_free_func (inlet_free);
  self->time = G_MININT64;
  return self;
}

void
act_merger_free (ActMerger *self)
{
  g_ptr_array_unref (self->inlets);
  g_clear_pointer (&self->space, act_space_unref);
  g_free (self);
}

ActInlet *
act_merger_add (ActMerger *self, const char *name, gint64 now)
{
  ActInlet *inlet = g_new (ActInlet, 1);

  *inlet = (ActInlet){ .name = g_intern_string (name), .heard = now, .late_since = NEVER };
  inlet->roster = act_roster_new (inlet->name, &self->stats.tracks);
  g_ptr_array_add (self->inlets, inlet);
  return inlet;
}

void
act_merger_end (ActInlet *inlet, gboolean cut_off)
{
  inlet->ended = TRUE;
  inlet->cut_off = cut_off;
}

gboolean
act_merger_wants (const ActInlet *inlet, gboolean live)
{
  return inlet->n_whole < (live ? MAX_WAITING : 1);
}

static gint64
get_timeout (const ActMerger *self, const ActInlet *inlet)
{
  gint64 given = self->settings->timeout;
  return self->settings->latency
         + (given > 0 ? given : MAX (LEAST_TIMEOUT, TIMEOUT_INTERVALS * inlet->interval));
}

/* Clocks */

/* Whether the time of @frame is itself a date. */
static gboolean
is_dated (const ActFrame *frame)
{
  return frame->utc && frame->utc_offset == 0;
}

/* Sets the shift of @inlet by its first @frame. Live cameras share the pipeline's clock, whereas
 * recordings may have begun at different times of day. */
static gboolean
meet_clock (ActMerger *self, ActInlet *inlet, const ActFrame *frame, gboolean live, GError **error)
{
  if (!self->started) {
    self->dated = is_dated (frame);
    self->newest = frame->time;
  } else if (frame->utc && self->utc && !live) {
    inlet->shift = frame->utc_offset - self->utc_offset;
  } else if (is_dated (frame) != self->dated && live) {
    inlet->shift = self->newest - frame->time;
  } else if (is_dated (frame) != self->dated) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_INPUT,
                 "some inputs have dates and others only seconds, so they cannot be put in order; "
                 "give them all the same kind of time");
    return FALSE;
  }
  self->started = inlet->started = TRUE;
  inlet->time = frame->time;
  return TRUE;
}

/* Whether the frames of @inlet, up to one at @time, have all been late for as long as would make a
 * silent input lost. Its clock is then behind, or its delay is more than will be waited for. */
static gboolean
stays_late (const ActMerger *self, ActInlet *inlet, gint64 time, gint64 now)
{
  inlet->late_since = time < self->time ? MIN (inlet->late_since, now) : NEVER;
  return inlet->late_since < now - get_timeout (self, inlet);
}

static gboolean
follow_clock (ActMerger *self, ActInlet *inlet, Item *item, GError **error)
{
  const ActFrame *frame = item->frame;

  if (!inlet->started && !meet_clock (self, inlet, frame, item->arrival > 0, error))
    return FALSE;
  item->realigned = frame->time >= inlet->time
                    && stays_late (self, inlet, frame->time + inlet->shift, item->arrival);
  if (item->realigned || frame->time < inlet->time)
    inlet->shift = self->newest - frame->time;
  if (frame->utc && (!self->utc || inlet->tells_utc)) {
    self->utc = frame->utc;
    inlet->tells_utc = TRUE;
    self->utc_offset = frame->utc_offset - inlet->shift;
  }
  inlet->number = frame->number;
  inlet->time = frame->time;
  self->newest = MAX (self->newest, frame->time + inlet->shift);
  return TRUE;
}

gboolean
act_merger_push (ActMerger *self, ActInlet *inlet, ActFrame *frame, gboolean whole, gint64 now,
                 GError **error)
{
  g_autoptr (Item) item = g_new (Item, 1);

  *item = (Item){ act_frame_ref (frame), .arrival = now, .whole = whole,
                  .overtaken = inlet->started && frame->number < inlet->number };
  if (!item->overtaken && !follow_clock (self, inlet, item, error))
    return FALSE;
  item->shift = inlet->shift;
  item->time = frame->time + inlet->shift;
  g_queue_push_tail (&inlet->items, g_steal_pointer (&item));
  if (whole) {
    inlet->n_whole++;
    inlet->interval = inlet->lost ? 0 : now - inlet->heard;
    inlet->heard = now;
  }
  return TRUE;
}

/* Waiting */

static Item *
head_of (const ActInlet *inlet)
{
  return inlet->items.head ? inlet->items.head->data : NULL;
}

/* When @inlet will be lost if it stays silent. */
static gint64
get_expiry (const ActMerger *self, const ActInlet *inlet)
{
  if (head_of (inlet) || inlet->lost || !self->space)
    return NEVER;
  if (inlet->ended)
    return inlet->cut_off ? 0 : NEVER;
  return inlet->heard + get_timeout (self, inlet);
}

/* When the earliest frame goes out, even if an input could still bring an earlier one. */
static gint64
get_departure (const ActMerger *self)
{
  gint64 departure = NEVER;
  gboolean awaited = FALSE;

  for (guint i = 0; i < self->inlets->len; i++) {
    const ActInlet *inlet = self->inlets->pdata[i];
    awaited |= inlet->n_whole == 0 && !inlet->ended && !inlet->lost;
    if (head_of (inlet))
      departure = MIN (departure, head_of (inlet)->arrival + self->settings->latency);
  }
  return awaited || departure == NEVER ? departure : 0;
}

gint64
act_merger_get_deadline (const ActMerger *self)
{
  gint64 deadline = get_departure (self);

  for (guint i = 0; i < self->inlets->len; i++)
    deadline = MIN (deadline, get_expiry (self, self->inlets->pdata[i]));
  return deadline;
}

/* Output */

static gboolean
convert (ActMerger *self, const ActInlet *inlet, ActFrame *frame, GError **error)
{
  if (inlet != self->founder
      && (frame->space->kind == ACT_SPACE_IMAGE || self->space->kind == ACT_SPACE_IMAGE))
    g_set_error (error, ACT_ERROR, ACT_ERROR_SPACE,
                 "the pixels of one camera mean nothing to another; put actproject after each "
                 "acttrack, with points on the same ground, or give each camera its own model");
  else if (act_frame_convert (frame, self->space, NULL))
    return TRUE;
  else
    g_set_error (error, ACT_ERROR, ACT_ERROR_SPACE,
                 "the input %s is not in the coordinates of the others; give them all latitude and "
                 "longitude, or all x and y on the same ground, and all a height or none",
                 inlet->name);
  return FALSE;
}

/* Moves the first item of @inlet to @out. */
static gboolean
take_item (ActMerger *self, ActInlet *inlet, ActFrame *out, GError **error)
{
  g_autoptr (Item) item = g_queue_pop_head (&inlet->items);
  ActFrame *frame = item->frame = act_frame_make_writable (item->frame);

  if (!convert (self, inlet, frame, error))
    return FALSE;
  inlet->n_whole -= item->whole;
  if (item->whole) {
    inlet->lost = FALSE;
    act_roster_report (inlet->roster, ACT_SOURCE_RESTORED, out);
  }
  if (item->realigned)
    act_roster_report (inlet->roster, ACT_SOURCE_CLOCK_RESET, out);
  act_roster_move_events (inlet->roster, frame, item->shift, out);
  if (item->time < out->time)
    self->stats.late += frame->n_states;
  else
    act_roster_move_states (inlet->roster, frame, !item->overtaken, out);
  return TRUE;
}

/* Moves what @inlet has up to the time of @out, but only one whole frame of that time: the events
 * of a later one may end the tracks of its states. */
static gboolean
take_instant (ActMerger *self, ActInlet *inlet, ActFrame *out, GError **error)
{
  for (gboolean done = FALSE; !done && head_of (inlet) && head_of (inlet)->time <= out->time;) {
    done = head_of (inlet)->whole && head_of (inlet)->time == out->time;
    if (!take_item (self, inlet, out, error))
      return FALSE;
  }
  return TRUE;
}

static ActFrame *
begin_frame (ActMerger *self)
{
  ActFrame *frame = act_frame_new (self->space, self->stats.frames++, self->time);

  frame->utc = self->utc;
  frame->utc_offset = self->utc_offset;
  return frame;
}

static ActFrame *
pop_earliest (ActMerger *self, GError **error)
{
  const ActInlet *first = self->inlets->pdata[0];
  for (guint i = 1; i < self->inlets->len; i++) {
    const ActInlet *inlet = self->inlets->pdata[i];
    if (!head_of (first) || (head_of (inlet) && head_of (inlet)->time < head_of (first)->time))
      first = inlet;
  }
  const Item *item = head_of (first);
  if (!self->space) {
    self->space = act_space_ref (item->frame->space);
    self->founder = first;
  }
  self->time = MAX (self->time, item->time);

  g_autoptr (ActFrame) out = begin_frame (self);
  for (guint i = 0; i < self->inlets->len; i++)
    if (!take_instant (self, self->inlets->pdata[i], out, error))
      return NULL;
  return g_steal_pointer (&out);
}

static void
forget_ended (ActMerger *self)
{
  for (guint i = self->inlets->len; i-- > 0;) {
    const ActInlet *inlet = self->inlets->pdata[i];
    if (inlet->ended && !head_of (inlet) && get_expiry (self, inlet) == NEVER) {
      self->founder = self->founder == inlet ? NULL : self->founder;
      g_ptr_array_remove_index (self->inlets, i);
    }
  }
}

ActFrame *
act_merger_pop (ActMerger *self, gint64 now, GError **error)
{
  forget_ended (self);
  for (guint i = 0; i < self->inlets->len; i++) {
    ActInlet *inlet = self->inlets->pdata[i];
    if (get_expiry (self, inlet) <= now) {
      ActFrame *out = begin_frame (self);
      inlet->lost = TRUE;
      act_roster_report (inlet->roster, ACT_SOURCE_LOST, out);
      return out;
    }
  }
  return get_departure (self) <= now ? pop_earliest (self, error) : NULL;
}

ActMergerStats
act_merger_get_stats (const ActMerger *self)
{
  ActMergerStats stats = self->stats;

  for (guint i = 0; i < self->inlets->len; i++) {
    const ActInlet *inlet = self->inlets->pdata[i];
    stats.inputs += !inlet->ended;
    stats.lost += !inlet->ended && inlet->lost;
  }
  return stats;
}
