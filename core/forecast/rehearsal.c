#include "core/forecast/rehearsal.h"

/* Observations made up over all paths, and times that each lesson is studied. Together they hold a
 * rehearsal to about a tenth of a second. */
#define MAX_STEPS 200000
#define EPOCHS 8

/* One lesson in this many is given without its analogues, for the tracks that will have none. */
#define BLIND_EVERY 16

typedef struct {
  ActExperience *experience;
  GArray *sample; /* ActWalk with outcomes: a fair sample of the moments, by reservoir sampling */
  guint paths, moments;
  guint64 random;
} Rehearsal;

static void
keep_moment (Rehearsal *self, const ActPath *path, ActWalk *walk)
{
  guint slot = act_draw_below (&self->random, ++self->moments);
  double then[ACT_MAX_AXES];

  act_path_position_at (path, walk->last.t + self->experience->horizon, then);
  walk->moment.traits[ACT_TRAIT_OUTCOME] = act_vector_between (walk->last.position, then);
  act_archive_add (act_experience_archive_for (self->experience, walk), &walk->moment);
  if (self->sample->len < ACT_MAX_LESSONS)
    g_array_append_val (self->sample, *walk);
  else if (slot < ACT_MAX_LESSONS)
    g_array_index (self->sample, ActWalk, slot) = *walk;
}

/* Observation @step of the @steps that lead up to sample @index of @path. Those that thinning took
 * out are put back with the path's noise, or the gate would learn that tracks are smooth. */
static ActSample
restore (Rehearsal *self, const ActPath *path, guint index, guint step, guint steps)
{
  const ActSample *to = &path->samples[index], *from = to - 1;
  ActSample sample = { from->t + (to->t - from->t) * step / steps };

  if (step == steps)
    return *to;
  act_sample_interpolate (from, to, sample.t, sample.position);
  for (guint a = 0; a < path->axes; a++)
    sample.position[a] += path->noise * act_draw_bell (&self->random);
  return sample;
}

/* Walks @path as far as its outcomes are known, in about @budget steps at most. */
static void
replay (Rehearsal *self, const ActPath *path, double budget)
{
  static const double unknown[ACT_MAX_AXES];
  double end = path->samples[path->n - 1].t - self->experience->horizon * (1 - ACT_TIME_SLACK);
  double period = MAX (path->period, path->samples[path->n - 1].t / budget);
  ActWalk walk;

  if (end < path->samples->t)
    return;
  act_experience_begin (self->experience, &walk, path->samples, unknown);
  walk.moment.source = ++self->paths; /* so that it is not predicted from its own future */
  keep_moment (self, path, &walk);
  for (guint i = 1; i < path->n; i++) {
    guint steps = (guint) MAX (round ((path->samples[i].t - path->samples[i - 1].t) / period), 1);

    for (guint step = 1; step <= steps; step++) {
      ActSample sample = restore (self, path, i, step, steps);

      if (sample.t > end)
        return;
      if (act_experience_step (self->experience, &walk, &sample))
        keep_moment (self, path, &walk);
    }
  }
}

/* The model is not asked: it has seen these paths, so it would seem better than it is. */
static void
practise (ActExperience *experience, const ActWalk *walk, gboolean blind)
{
  ActAdvice advice = { 0 };
  ActOwnFrame frame;
  ActCues cues;

  if (!blind)
    act_archive_search (act_experience_archive_for (experience, walk), &walk->moment,
                        &advice.analogues);
  act_experience_consult (experience, walk, &advice, &cues, &frame);
  act_gate_note (experience->gate, &cues,
                 act_own_frame_enter (&frame, walk->moment.traits[ACT_TRAIT_OUTCOME]));
}

void
act_rehearse (ActExperience *experience, const GPtrArray *paths)
{
  g_autoptr (GArray) sample = g_array_new (FALSE, FALSE, sizeof (ActWalk));
  Rehearsal self = { experience, sample };

  act_archive_empty (experience->starts);
  act_archive_empty (experience->archive);
  for (guint i = 0; i < paths->len; i++)
    replay (&self, paths->pdata[i], (double) MAX_STEPS / paths->len);
  for (guint i = 0; i < sample->len; i++)
    practise (experience, &g_array_index (sample, ActWalk, i), i % BLIND_EVERY == 0);
  act_gate_study (experience->gate, EPOCHS * (float) sample->len);
}
