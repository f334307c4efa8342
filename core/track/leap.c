/* Real tracks glitch by tens of deviations, so the measure is not the filter's uncertainty but the
 * distance that the object covers at its top speed. */
#include "core/track/leap.h"
#include "core/track/vector.h"

/* A right-angled turn at once, at top speed, misses by sqrt 2 times the distance covered. */
#define MANOEUVRE 1.5

/* Late time stamps and sudden starts can make one step this many times too long. */
#define LURCH 8

/* The cosine of the widest angle that still counts as straight on. */
#define AHEAD 0.7

/* Far is this share of a track's reach, or this many steps at top speed. */
#define FAR_SHARE 0.25
#define FAR_STEPS 64

/* Nothing is this many times faster than what has been seen to move, or than mere jitter. */
#define ABSURD 32
#define ABSURD_FOR_JITTER 1000

static double
measure_velocity (const ActSample *from, const ActSample *to, double velocity[ACT_MAX_AXES])
{
  for (guint a = 0; a < ACT_MAX_AXES; a++)
    velocity[a] = (to->position[a] - from->position[a]) / (to->t - from->t);
  return sqrt (act_squared_length (velocity));
}

static double
get_squared_speed (const ActCourse *course, const ActScenePrior *scene)
{
  double top = MAX (course->reach.fastest, scene->reach.fastest.mean);

  return MAX (top, act_squared_length (course->filter.velocity));
}

/* Both the filter and the top speed are slow to follow something that has just set off. Of the
 * last two steps the slower counts, as one alone may be a glitch. */
static double
measure_recent_speed (const ActHistory *history)
{
  const ActSample *last = act_history_get_samples (history) + history->n - 1;
  double velocity[ACT_MAX_AXES];

  return history->n < 3 ? 0
                        : fmin (measure_velocity (last - 2, last - 1, velocity),
                                measure_velocity (last - 1, last, velocity));
}

static gboolean
has_seen_movement (const ActCourse *course, const ActScenePrior *scene)
{
  return course->reach.fastest > 0 || scene->reach.fastest.count > 0;
}

static gboolean
are_aligned (const double *a, const double *b)
{
  return act_dot (a, b) >= AHEAD * sqrt (act_squared_length (a) * act_squared_length (b));
}

gboolean
act_leap_is_far (const ActCourse *course, const ActScenePrior *scene, const ActSample *sample)
{
  double reach = MAX (course->reach.furthest, scene->reach.furthest.mean);
  double time = FAR_STEPS * act_course_get_step (course, scene);

  return act_filter_miss (&course->filter, sample)
         > MIN (FAR_SHARE * FAR_SHARE * reach, time * time * get_squared_speed (course, scene));
}

/* A lurch is along the way, or else near, or no more than a double step. One that stands may set
 * off in any direction. */
static gboolean
may_be_lurch (const ActCourse *course, const ActScenePrior *scene, const ActSample *sample,
              double squared_speed)
{
  const ActFilter *filter = &course->filter;
  double leap[ACT_MAX_AXES], dt = sample->t - filter->t;

  act_subtract (sample->position, filter->position, leap);
  return !act_leap_is_far (course, scene, sample)
         || !act_reach_is_real (&course->reach, filter->noise)
         || (dt < MANOEUVRE * course->step.mean
             && (are_aligned (leap, filter->velocity)
                 || act_squared_length (leap) < 4 * dt * dt * squared_speed
                 || act_squared_length (filter->velocity) < course->reach.fastest / LURCH));
}

gboolean
act_leap_is_doubtful (const ActCourse *course, const ActScenePrior *scene, const ActSample *sample,
                      double speed)
{
  const ActFilter *filter = &course->filter;
  double jitter = ACT_BEYOND_NOISE * filter->noise, dt = sample->t - filter->t;
  double miss = act_filter_miss (filter, sample) - 2 * jitter * jitter;
  if (miss <= 0 || filter->agility == 0)
    return FALSE;

  speed = fmax (speed, measure_recent_speed (&course->history) - jitter / course->step.mean);
  double squared_speed = MAX (speed * speed, get_squared_speed (course, scene));
  if (miss <= MANOEUVRE * MANOEUVRE * dt * dt * squared_speed)
    return FALSE;

  /* A track that has not shown its own top speed may be much faster than the others. */
  double step = course->reach.fastest > 0 ? course->step.mean : MAX (course->step.mean, dt);
  if (!has_seen_movement (course, scene))
    return miss > ABSURD * ABSURD * MAX (step * step * squared_speed, jitter * jitter);
  return miss > LURCH * LURCH * step * step * squared_speed
         || !may_be_lurch (course, scene, sample, squared_speed);
}

gboolean
act_leap_is_followed (const ActCourse *course, const ActScenePrior *scene, const ActSample *landing,
                      const ActSample *next)
{
  double time = MANOEUVRE * (next->t - landing->t);

  return act_squared_distance (landing->position, next->position)
         <= MAX (time * time * get_squared_speed (course, scene),
                 act_filter_miss (&course->filter, landing) / 4);
}

gboolean
act_leap_is_kept_up (const ActCourse *course, const ActScenePrior *scene, const ActSample *landing,
                     const ActSample *next)
{
  double leap[ACT_MAX_AXES], onward[ACT_MAX_AXES];
  double speed = measure_velocity (landing, next, onward);

  act_subtract (landing->position, course->filter.position, leap);
  return are_aligned (leap, onward) && !act_leap_is_doubtful (course, scene, landing, speed)
         && (!has_seen_movement (course, scene)
             || speed * speed < ABSURD * ABSURD * get_squared_speed (course, scene));
}

guint
act_leap_review (const ActCourse *course, const ActScenePrior *scene, const ActSample *newest,
                 guint sound[ACT_YOUTH])
{
  const ActSample *samples = act_history_get_samples (&course->history);
  guint n = course->history.n, first = n;
  double before[ACT_MAX_AXES], after[ACT_MAX_AXES];
  double earlier = measure_velocity (&samples[n - 2], &samples[n - 1], before);
  double later = measure_velocity (&samples[n - 1], newest, after), pace = MAX (earlier, later);
  gboolean steady = are_aligned (before, after) && MIN (earlier, later) > pace / 2;
  double limit =
      MAX (pace * (steady ? ABSURD : ABSURD_FOR_JITTER), LURCH * sqrt (scene->reach.fastest.mean));

  for (guint i = n; i-- > 0;)
    if (pace == 0 || measure_velocity (&samples[i], newest, after) <= limit) {
      newest = &samples[i];
      sound[--first] = i;
    }
  memmove (sound, sound + first, (n - first) * sizeof *sound);
  return n - first;
}
