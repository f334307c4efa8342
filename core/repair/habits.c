#include "core/repair/habits.h"
#include "core/track/history.h"
#include <math.h>

#define MEMORY 1024

/* One glitch counts as at most this many times the mean. */
#define LIMIT 64

/* A tail is this many deviations of the noise long, within these numbers of samples. */
#define TAIL_LENGTH 30
#define SHORTEST_TAIL 3
#define LONGEST_TAIL 32

/* Calibrations and clocks disagree by about as far as objects go in this many seconds. Once this
 * many have been seen by two sources, it is known, and is allowed this margin. */
#define DISCORD_TIME 0.06
#define DISCORD_KNOWN 8
#define DISCORD_MARGIN 1.5

/* Breaks for each object: a guess that is worth this many objects, what this many newcomers show,
 * and bounds, as wrong joins count too. So a clean scene makes for caution. */
#define GUESSED_BREAKS 0.1
#define GUESS_WORTH 20
#define BREAK_MEMORY 256
#define FEWEST_BREAKS 0.02
#define MOST_BREAKS 0.3

/* The share of a scene that is about one place. */
#define NEIGHBOURHOOD 0.01

ActTrend
act_fit_tail (const ActHistory *history)
{
  const ActSample *end = act_history_get_samples (history) + history->n;
  double length = TAIL_LENGTH * history->noise;
  guint most = MIN (history->n, LONGEST_TAIL), n = MIN (SHORTEST_TAIL, most);

  while (n < most && act_squared_distance ((end - n)->position, end[-1].position) < length * length)
    n++;
  return act_trend_fit (end - n, n);
}

static void
note_place (ActHabits *self, const double *position)
{
  for (guint a = 0; a < 2; a++) {
    act_average_add (&self->place[a], position[a], MEMORY);
    act_average_add (&self->spread[a], pow (position[a] - self->place[a].mean, 2), MEMORY);
  }
}

void
act_habits_note (ActHabits *self, const ActHistory *history, ActTrend *earlier)
{
  ActTrend now = act_fit_tail (history);
  double dt = now.centre.t - earlier->centre.t;

  note_place (self, now.centre.position);
  act_average_add (&self->age, now.centre.t, MEMORY);
  act_average_add (&self->speed, act_squared_length (now.velocity), MEMORY);
  if (earlier->n > 0 && dt > 0) {
    double chance = act_velocity_variance (&now, history->noise)
                    + act_velocity_variance (earlier, history->noise);
    double change = act_squared_distance (now.velocity, earlier->velocity) - 2 * chance;
    act_average_add_limited (&self->change, MAX (change, 0) / dt, MEMORY, LIMIT);
  }
  *earlier = now;
}

void
act_habits_note_break (ActHabits *self)
{
  act_average_add (&self->breaks, 1, BREAK_MEMORY);
}

double
act_habits_get_break_odds (const ActHabits *self)
{
  double breaks = self->breaks.mean * self->breaks.count;
  double odds =
      (breaks + GUESS_WORTH * GUESSED_BREAKS) / (self->breaks.count - breaks + GUESS_WORTH);

  return CLAMP (odds, FEWEST_BREAKS, MOST_BREAKS);
}

void
act_habits_note_entry (ActHabits *self, const double *position)
{
  act_average_add (&self->breaks, 0, BREAK_MEMORY);
  memcpy (self->entries[self->n_entries++ % ACT_ENTRIES], position, sizeof *self->entries);
}

/* A disc of squared radius 2 s (var x + var y) holds about the share s of an even square. */
double
act_habits_get_crowding (const ActHabits *self, const double *position)
{
  double squared_radius = 2 * NEIGHBOURHOOD * (self->spread[0].mean + self->spread[1].mean);
  guint n = MIN (self->n_entries, ACT_ENTRIES), near = 0;

  for (guint i = 0; i < n; i++)
    near += act_squared_distance (self->entries[i], position) <= squared_radius;
  return near / (NEIGHBOURHOOD * MAX (n, 1));
}

void
act_habits_note_discord (ActHabits *self, double squared_distance)
{
  act_average_add (&self->discord, squared_distance, MEMORY);
}

double
act_habits_get_discord (const ActHabits *self, double speed)
{
  double guess = DISCORD_TIME * MAX (speed, sqrt (self->speed.mean));

  if (self->discord.count < DISCORD_KNOWN)
    return guess;
  return CLAMP (DISCORD_MARGIN * sqrt (self->discord.mean / 2), guess / 4, guess);
}
