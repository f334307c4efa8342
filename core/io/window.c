#include "core/io/window.h"
#include "core/track/clock.h"
#include "core/track/course.h"

/* So many rows on an earlier clock confirm that it was reset. */
#define CONFIRMING_ROWS 8

/* A live row may be this much more delayed than the row before it. */
#define GRACE (2 * ACT_SECOND)

struct _ActWindow {
  ActIntake *intake;
  ActLateFunc late;
  gpointer data;
  gint64 full_width, width;
  gboolean on_trial; /* it closes if it reaches `full_width` before any row is late */

  GPtrArray *waiting; /* ActRawSighting, by time; those before `gone` are spare */
  guint gone;
  GPtrArray *spare;
  gint64 newest;
  gint64 floor;   /* an earlier sighting is too late */
  gint64 silence; /* nanoseconds waited since the last sighting */

  ActClock clock;
  guint n_suspects;
  ActRawSighting suspects[CONFIRMING_ROWS]; /* too late, unless they are on a new clock */
};

static void
forget_clock (ActWindow *self)
{
  self->newest = self->floor = G_MININT64;
  self->clock = (ActClock){ 0 };
}

ActWindow *
act_window_new (ActIntake *intake, ActLateFunc late, gpointer data)
{
  ActWindow *self = g_new0 (ActWindow, 1);
  self->intake = intake;
  self->late = late;
  self->data = data;
  self->waiting = g_ptr_array_new ();
  self->spare = g_ptr_array_new_with_free_func (g_free);
  forget_clock (self);
  return self;
}

void
act_window_free (ActWindow *self)
{
  for (guint i = self->gone; i < self->waiting->len; i++)
    g_free (self->waiting->pdata[i]);
  g_ptr_array_unref (self->waiting);
  g_ptr_array_unref (self->spare);
  g_free (self);
}

void
act_window_set_width (ActWindow *self, double seconds, gboolean as_needed)
{
  self->width = self->full_width = (gint64) (seconds * ACT_SECOND);
  self->on_trial = as_needed;
}

static gint64
get_time (const ActWindow *self, guint index)
{
  return ((const ActRawSighting *) self->waiting->pdata[index])->observation.time;
}

static int
compare_sightings (gconstpointer a, gconstpointer b)
{
  return act_sighting_compare (*(const ActRawSighting **) a, *(const ActRawSighting **) b);
}

/* Returns: how many sightings the oldest instant has, which it puts in order */
static guint
sort_oldest (ActWindow *self)
{
  gpointer *sightings = self->waiting->pdata + self->gone;
  gboolean sorted = TRUE;
  guint n = 1;

  for (; self->gone + n < self->waiting->len
         && get_time (self, self->gone + n) == get_time (self, self->gone);
       n++)
    sorted = sorted && act_sighting_compare (sightings[n - 1], sightings[n]) <= 0;
  if (sorted)
    return n;

  /* This sort is stable, so of two rows of one object the first still comes first. */
  g_autoptr (GArray) copy = g_array_sized_new (FALSE, FALSE, sizeof (gpointer), n);
  g_array_sort (g_array_append_vals (copy, sightings, n), compare_sightings);
  memcpy (sightings, copy->data, n * sizeof (gpointer));
  return n;
}

static void
release_oldest (ActWindow *self)
{
  self->floor = MAX (self->floor, get_time (self, self->gone));
  for (guint n = sort_oldest (self); n > 0; n--) {
    ActRawSighting *sighting = self->waiting->pdata[self->gone++];
    act_intake_add (self->intake, sighting);
    g_ptr_array_add (self->spare, sighting);
  }
  if (2 * self->gone >= self->waiting->len) {
    g_ptr_array_remove_range (self->waiting, 0, self->gone);
    self->gone = 0;
  }
}

static void
release_all (ActWindow *self)
{
  while (self->waiting->len > 0)
    release_oldest (self);
}

/* Completes the instants that are more than @lag behind the newest. */
static void
release (ActWindow *self, gint64 lag)
{
  if (self->on_trial && self->waiting->len > 0
      && get_time (self, self->gone) < self->newest - lag) {
    self->on_trial = FALSE;
    self->width = lag = 0;
  }
  self->floor = MAX (self->floor, self->newest - lag);
  while (self->waiting->len > 0 && get_time (self, self->gone) < self->floor)
    release_oldest (self);
  act_intake_complete_before (self->intake, self->floor);
}

static void
insert (ActWindow *self, const ActRawSighting *sighting)
{
  ActRawSighting *copy = self->spare->len > 0
                             ? g_ptr_array_steal_index_fast (self->spare, self->spare->len - 1)
                             : g_new (ActRawSighting, 1);
  guint low = self->gone, high = self->waiting->len;

  act_sighting_copy (copy, sighting);
  if (sighting->observation.time >= self->newest) {
    g_ptr_array_add (self->waiting, copy);
    return;
  }
  while (low < high) {
    guint middle = (low + high) / 2;
    if (get_time (self, middle) <= sighting->observation.time)
      low = middle + 1;
    else
      high = middle;
  }
  g_ptr_array_insert (self->waiting, (int) low, copy);
}

static void
take (ActWindow *self, const ActRawSighting *sighting)
{
  gint64 time = sighting->observation.time;

  if (time < self->newest) {
    self->width = self->full_width;
    self->on_trial = FALSE;
  }
  if (time < self->floor) {
    g_autoptr (GError) error = NULL;
    if (sighting->kind == ACT_ROW_OBJECT && !act_check_time_order (self->newest, time, &error))
      self->late (self->data, sighting->line, error);
    return;
  }
  insert (self, sighting);
  self->silence = 0;
  if (time >= self->newest && sighting->kind == ACT_ROW_OBJECT)
    act_clock_add (&self->clock, &sighting->observation);
  if (time > self->newest) {
    self->newest = time;
    release (self, self->width);
  }
  if (self->waiting->len - self->gone > ACT_MAX_WAITING)
    release_oldest (self);
}

/* Unless the clock has just been reset, they are too late. */
static void
release_suspects (ActWindow *self)
{
  guint n = self->n_suspects;

  self->n_suspects = 0;
  for (guint i = 0; i < n; i++)
    take (self, &self->suspects[i]);
}

static void
begin_clock (ActWindow *self, const char *source)
{
  release_all (self);
  act_intake_reset (self->intake, source);
  forget_clock (self);
}

/* One absurd time early in a stream makes the mean step absurd, and would shut out all the rest. */
static gboolean
is_overthrown (const ActClock *clock, gint64 time)
{
  return time < clock->newest
         && act_seconds_between (time, clock->newest)
                > act_seconds_between (clock->first, clock->newest) / 2;
}

static gboolean
is_suspect (const ActWindow *self, const ActObservation *observation, gboolean lenient)
{
  const ActClock *clock = &self->clock;

  if (observation->time >= self->newest - self->full_width)
    return FALSE;
  if (lenient && is_overthrown (clock, observation->time))
    return self->n_suspects > 0 || observation->source == clock->source;
  if (self->n_suspects == 0)
    return act_clock_may_be_reset (clock, observation, lenient);
  return act_clock_is_far_back (clock, observation->time)
         && observation->time
                >= self->suspects[self->n_suspects - 1].observation.time - self->full_width;
}

void
act_window_add (ActWindow *self, const ActRawSighting *sighting, gboolean lenient)
{
  if (sighting->observation.time >= self->floor
      || (sighting->kind == ACT_ROW_OBJECT
          && !is_suspect (self, &sighting->observation, lenient))) {
    release_suspects (self);
    take (self, sighting);
  } else if (sighting->kind == ACT_ROW_OBJECT) {
    act_sighting_copy (&self->suspects[self->n_suspects++], sighting);
  }
  if (self->n_suspects == CONFIRMING_ROWS) {
    begin_clock (self, self->clock.source);
    release_suspects (self);
  }
}

void
act_window_drain (ActWindow *self)
{
  release_suspects (self);
  release_all (self);
  act_intake_drain (self->intake);
}

void
act_window_reset (ActWindow *self, const char *source)
{
  release_suspects (self);
  begin_clock (self, source);
}

void
act_window_wait (ActWindow *self, gint64 nanoseconds)
{
  gint64 guess;

  self->silence += nanoseconds;
  if (self->newest == G_MININT64)
    return;
  release (self, MAX (self->width - self->silence, 0));
  if (self->silence <= MAX (GRACE, self->width)
      || __builtin_add_overflow (self->newest, self->silence - GRACE, &guess))
    return;
  release_all (self);
  act_intake_guess (self->intake, guess);
}
