#include "core/forecast/rehearsal.h"

/* Observations made up over all paths, and times that each lesson is studied. Together they hold a
 * rehearsal to about a twentieth of a second. */
#define MAX_STEPS 200000
#define EPOCHS 8

/* One lesson in this many is given without its analogues, for the tracks that will have none. */
#define BLIND_EVERY 16

/* The effort of replaying an observation, and of making a lesson, in lessons studied. */
#define STEP_EFFORT 0.5F
#define LESSON_EFFORT 3

/* The velocity at the end of a horizon is taken over this share of it. */
#define LAST_STRETCH 0.125F

struct _ActRehearsal {
  ActExperience *experience;
  GPtrArray *paths;
  guint path, index,
      step; /* the replay has made `step` observations on its way to sample `index` */
  ActProgress walk;
  ActProgress *sample; /* with outcomes: a fair sample of the moments, by reservoir sampling */
  guint moments, practised;
  guint64 random;
};

ActRehearsal *
act_rehearsal_new (ActExperience *experience, GPtrArray *paths)
{
  ActRehearsal *self = g_new0 (ActRehearsal, 1);

  self->experience = experience;
  self->paths = g_ptr_array_ref (paths);
  self->sample = g_new (ActProgress, ACT_MAX_LESSONS);
  act_archive_empty (experience->starts);
  act_archive_empty (experience->archive);
  return self;
}

void
act_rehearsal_free (ActRehearsal *self)
{
  g_ptr_array_unref (self->paths);
  g_free (self->sample);
  g_free (self);
}

static void
keep_moment (ActRehearsal *self, const ActPath *path)
{
  ActProgress *walk = &self->walk;
  guint slot = self->moments < ACT_MAX_LESSONS ? self->moments
                                               : act_draw_below (&self->random, self->moments + 1);
  double horizon = self->experience->horizon, then[ACT_MAX_AXES], before[ACT_MAX_AXES];

  act_path_position_at (path, walk->last.t + horizon, then);
  act_path_position_at (path, walk->last.t + horizon * (1 - LAST_STRETCH), before);
  act_moment_conclude (&walk->moment, act_vector_between (walk->last.position, then),
                       act_vector_scale (1 / LAST_STRETCH, act_vector_between (before, then)));
  act_archive_add (act_experience_archive_for (self->experience, walk), &walk->moment);
  if (slot < ACT_MAX_LESSONS)
    self->sample[slot] = *walk;
  self->moments++;
}

/* The next observation of @path. Those that thinning took out are put back with the path's noise,
 * or the gate would learn that tracks are smooth. */
static ActSample
restore (ActRehearsal *self, const ActPath *path)
{
  const ActSample *to = &path->samples[self->index], *from = to - 1;
  double period = MAX (path->period, path->samples[path->n - 1].t * self->paths->len / MAX_STEPS);
  double steps = round ((to->t - from->t) / period);

  if (!(++self->step < steps)) {
    self->index++;
    self->step = 0;
    return *to;
  }

  ActSample sample = { from->t + (to->t - from->t) * self->step / steps };
  act_sample_interpolate (from, to, sample.t, sample.position);
  for (guint a = 0; a < path->axes; a++)
    sample.position[a] += path->noise * act_draw_bell (&self->random);
  return sample;
}

/* Takes one step along @path. Returns: whether it had one whose outcome is known */
static gboolean
replay (ActRehearsal *self, const ActPath *path)
{
  static const double unknown[ACT_MAX_AXES];
  double end = path->samples[path->n - 1].t - self->experience->horizon * (1 - ACT_TIME_SLACK);
  gboolean first = self->index == 0;
  ActSample sample = first ? path->samples[self->index++] : restore (self, path);

  if (sample.t > end || self->index == path->n)
    return FALSE;
  if (first) {
    act_experience_begin (self->experience, &self->walk, &sample, unknown);
    self->walk.moment.source = 1 + self->path; /* so that it is not predicted from its own future */
  }
  if (first || act_experience_step (self->experience, &self->walk, &sample))
    keep_moment (self, path);
  return TRUE;
}

/* The model is not asked: it has seen these paths, so it would seem better than it is. */
static void
practise (ActExperience *experience, const ActProgress *walk, gboolean blind)
{
  ActOwnFrame frame;
  ActCues cues;

  act_experience_consult (experience, walk, &(ActAdvice){ .blind = blind }, &cues, &frame);
  act_gate_note (experience->gate, &cues,
                 act_own_frame_enter (&frame, walk->moment.traits[ACT_TRAIT_OUTCOME]), EPOCHS);
}

gboolean
act_rehearsal_continue (ActRehearsal *self, float effort)
{
  guint steps = (guint) (effort / STEP_EFFORT);

  for (; steps > 0 && self->path < self->paths->len; steps--)
    if (!replay (self, self->paths->pdata[self->path])) {
      self->path++;
      self->index = self->step = 0;
    }

  guint lessons = (guint) ((float) steps * STEP_EFFORT / LESSON_EFFORT);
  guint kept = MIN (self->moments, ACT_MAX_LESSONS);
  for (; lessons > 0 && self->practised < kept; lessons--, self->practised++)
    practise (self->experience, &self->sample[self->practised], self->practised % BLIND_EVERY == 0);
  return lessons == 0;
}
