/* The mark of it is two straight runs at full speed, opposite and side by side, with no turn
 * between them. A U-turn slows down or is seen on its way across, and an object that goes to and
 * fro comes back on its own line.
 *
 * Trackers also give the id of one that has left to the next that enters, some seconds later and on
 * any side. The mark of that is a hole in which neither run's motion has been carried on. */
#include "core/track/reversal.h"
#include "core/track/trend.h"
#include "core/track/vector.h"

/* A run is this many deviations of the noise long, within these numbers of samples. */
#define RUN_LENGTH 24
#define SHORTEST_RUN 3
#define LONGEST_RUN 48

/* Both are at least this share of the top speed, and differ by at most this share. */
#define FULL_SPEED 0.6
#define UNLIKE 0.5

/* A straight run scatters by at most this many deviations, and this share of a step. */
#define SCATTER 2.0
#define BEND 0.05

/* The runs are this many deviations apart, and this share of that is crossed at once. */
#define APART 4.0
#define AT_ONCE 0.75

/* What is less than this share of a step is nothing. */
#define SLIGHT 0.2

/* Seconds in which nothing turns round at full speed, and in which anything might. */
#define TOO_QUICK 0.45
#define TIME_ENOUGH 2.5

/* Between the two, the runs must be this alike. */
#define ALIKE 0.15

/* A time unseen of this many steps is a hole. */
#define HOLE 3

/* The cosine of the narrowest angle that counts as the opposite way. */
#define OPPOSITE (-0.7)

static gboolean
is_run (const ActTrend *line, const ActCourse *course)
{
  double speed = sqrt (act_squared_length (line->velocity));

  return speed > FULL_SPEED * sqrt (course->reach.fastest)
         && sqrt (act_trend_scatter (line))
                < SCATTER * course->filter.noise + BEND * speed * course->step.mean;
}

/* How far the mean of the @n samples from @split on lies from that of the @n before, along @way. */
static double
measure_shift (const ActSample *split, guint n, const double *way)
{
  double sum = 0, shift[ACT_MAX_AXES];

  for (guint i = 0; i < n; i++) {
    act_subtract (split[i].position, (split - n)[i].position, shift);
    sum += act_dot (shift, way);
  }
  return sum / n;
}

/* Whether the object got from the run @before to the run @after without making a turn. */
static gboolean
has_no_turn (const ActTrend *before, const ActTrend *after, const ActSample *split,
             const ActCourse *course)
{
  double way[ACT_MAX_AXES], aside[ACT_MAX_AXES], abreast[ACT_MAX_AXES];
  double dt = split->t - split[-1].t,
         scatter = MAX (act_trend_scatter (before), act_trend_scatter (after));
  /* A young track's noise is overestimated, the more so at a corner. */
  double noise = MIN (course->filter.noise, SCATTER * sqrt (scatter));
  double stride = dt * act_direction (after->velocity, before->velocity, way) / 2;
  double ahead = measure_shift (split, before->n, way);

  for (guint a = 0; a < ACT_MAX_AXES; a++)
    abreast[a] = before->centre.position[a] + ahead * way[a];
  double width = act_direction (abreast, after->centre.position, aside);
  if (width < MAX (APART * noise, SLIGHT * stride))
    return FALSE;

  guint turning = (guint) CLAMP (width / (2 * stride), 1, before->n);
  if (measure_shift (split, turning, aside) < AT_ONCE * width)
    return FALSE;

  /* Seldom seen, it may have turned between samples. But an id passes to what is abreast of it. */
  gboolean too_far = width + fabs (ahead) > (1 + SLIGHT) * stride + noise;
  gboolean level = dt < 2 * course->step.mean && fabs (ahead) < SLIGHT / 2 * stride + noise;
  return dt < TOO_QUICK || (SLIGHT * stride > SCATTER * noise && (too_far || level));
}

/* An object that is already bending as it comes up to @split is making a turn. */
static gboolean
is_under_way (const ActCourse *course, const ActSample *split, guint n)
{
  guint longer = MIN (n + SHORTEST_RUN, split - act_history_get_samples (&course->history));
  ActTrend approach = act_trend_fit (split - longer, longer);

  return is_run (&approach, course);
}

/* How many of its own steps @run would take to cover @way, which are negative if it is behind. */
static double
measure_headway (const ActTrend *run, const double *way, const ActCourse *course)
{
  return act_dot (way, run->velocity) / (act_squared_length (run->velocity) * course->step.mean);
}

/* One that was only hidden is further on, or else it stood and then went on the same way. Less
 * headway than the @n steps of a run is none. */
static gboolean
reenters_at (const ActCourse *course, const ActSample *split, guint n)
{
  double way[ACT_MAX_AXES];

  if (split->t - split[-1].t < HOLE * course->step.mean)
    return FALSE;
  ActTrend before = act_trend_fit (split - n, n), after = act_trend_fit (split, n);
  if (!is_run (&before, course) || !is_run (&after, course))
    return FALSE;
  act_subtract (split->position, split[-1].position, way);
  double headway = measure_headway (&before, way, course);
  double speeds = sqrt (act_squared_length (before.velocity) * act_squared_length (after.velocity));
  return headway < n && measure_headway (&after, way, course) < n
         && (-headway > n || act_dot (before.velocity, after.velocity) < OPPOSITE * speeds);
}

static gboolean
reverses_at (const ActCourse *course, const ActSample *split, guint n)
{
  double there[ACT_MAX_AXES], back[ACT_MAX_AXES], sum[ACT_MAX_AXES];
  double dt = split->t - split[-1].t, unlike = dt < TOO_QUICK ? UNLIKE : ALIKE;

  act_subtract (split[-1].position, (split - n)->position, there);
  act_subtract (split[n - 1].position, split->position, back);
  if (act_dot (there, back) >= 0 || dt > TIME_ENOUGH)
    return FALSE;

  ActTrend before = act_trend_fit (split - n, n), after = act_trend_fit (split, n);
  act_blend (before.velocity, after.velocity, 0.5, ACT_MAX_AXES, sum);
  return is_under_way (course, split, n) && is_run (&before, course) && is_run (&after, course)
         && 16 * act_squared_length (sum)
                < unlike * unlike * act_squared_distance (before.velocity, after.velocity)
         && has_no_turn (&before, &after, split, course);
}

guint
act_reversal_find (const ActCourse *course, guint64 *judged)
{
  if (!act_reach_is_real (&course->reach, course->filter.noise))
    return 0;

  const ActSample *end = act_history_get_samples (&course->history) + course->history.n;
  double steps =
      RUN_LENGTH * course->filter.noise / (sqrt (course->reach.fastest) * course->step.mean);
  guint run = (guint) CLAMP (steps + 1, SHORTEST_RUN, LONGEST_RUN);
  guint64 waiting = course->states - MIN (*judged, course->states);
  guint longest = (guint) MIN (waiting, LONGEST_RUN + SHORTEST_RUN);

  *judged = MAX (*judged, course->states + 1 - MIN (run, course->states));
  for (guint n = run; n <= longest && 2 * n + SHORTEST_RUN <= course->history.n + 1; n++)
    if (reverses_at (course, end - n, n) || reenters_at (course, end - n, n))
      return n;
  return 0;
}
