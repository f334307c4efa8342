#include "core/track/clock.h"
#include "core/track/course.h"

/* A delayed row is late by less than this many mean steps between instants. */
#define MOST_DELAY 32

/* The start of a clock is this share of the time that it has run. */
#define START 0.1

static guint
hash_id (const ActObservation *observation)
{
  return 2 * (observation->id ? g_str_hash (observation->id) : 0) + 1;
}

/* Returns: the slot that holds @hash, or else the empty one where it belongs */
static guint
find_slot (const ActClock *self, guint hash)
{
  guint slot = hash * 2654435769U / (G_MAXUINT / G_N_ELEMENTS (self->ids) + 1);

  while (self->ids[slot] && self->ids[slot] != hash)
    slot = (slot + 1) % G_N_ELEMENTS (self->ids);
  return slot;
}

void
act_clock_add (ActClock *self, const ActObservation *observation)
{
  if (self->instants == 0)
    self->first = observation->time;
  self->instants += self->instants == 0 || observation->time > self->newest;
  self->newest = observation->time;
  self->source = observation->source;
  if (self->n_ids == ACT_CLOCK_IDS)
    return;

  guint hash = hash_id (observation), *slot = &self->ids[find_slot (self, hash)];
  self->n_ids += *slot == 0;
  *slot = hash;
}

gboolean
act_clock_is_far_back (const ActClock *self, gint64 time)
{
  return self->instants > 1 && time < self->newest
         && act_seconds_between (time, self->newest) * (double) (self->instants - 1)
                > MOST_DELAY * act_seconds_between (self->first, self->newest);
}

gboolean
act_clock_may_be_reset (const ActClock *self, const ActObservation *observation, gboolean lenient)
{
  if (!act_clock_is_far_back (self, observation->time) || observation->source != self->source)
    return FALSE;
  return lenient
         || (act_seconds_between (observation->time, self->newest)
                 >= (1 - START) * act_seconds_between (self->first, self->newest)
             && self->ids[find_slot (self, hash_id (observation))]);
}
