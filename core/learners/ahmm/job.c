#include "core/learners/ahmm/job.h"
#include "core/learners/ahmm/training.h"

/* The owner and the thread each hold a reference. */
struct _ActJob {
  ActTraining training;
  GWeakRef learner;
  GThread *thread;
  ActHierarchy *result;
  gint done;
};

static void
job_clear (gpointer data)
{
  ActJob *self = data;
  act_grouping_unref (self->training.sample);
  act_hierarchy_unref (self->training.earlier);
  g_array_unref (self->training.events);
  g_weak_ref_clear (&self->learner);
  g_clear_pointer (&self->result, act_hierarchy_unref);
}

static void
report (ActTraining *training, double share)
{
  g_autoptr (ActLearner) learner = g_weak_ref_get (&((ActJob *) training)->learner);
  if (learner)
    act_learner_report_progress (learner, share);
}

static gpointer
work (gpointer data)
{
  ActJob *self = data;
  self->result = act_training_run (&self->training);
  report (&self->training, 1);
  g_atomic_int_set (&self->done, TRUE);
  g_atomic_rc_box_release_full (self, job_clear);
  return NULL;
}

ActJob *
act_job_start (ActLearner *learner, ActGrouping *sample, ActHierarchy *earlier,
               const ActSizes *sizes)
{
  ActJob *self = g_atomic_rc_box_new0 (ActJob);
  self->training = (ActTraining){ act_grouping_ref (sample), act_hierarchy_ref (earlier), *sizes,
                                  act_events_new (), .report = report };
  g_weak_ref_init (&self->learner, learner);
  self->thread = g_thread_new ("act-ahmm", work, g_atomic_rc_box_acquire (self));
  return self;
}

gboolean
act_job_is_done (ActJob *self)
{
  return g_atomic_int_get (&self->done);
}

void
act_job_cancel (ActJob *self)
{
  g_atomic_int_set (&self->training.cancelled, TRUE);
}

ActHierarchy *
act_job_collect (ActJob *self, GArray *events)
{
  g_clear_pointer (&self->thread, g_thread_join);
  if (!self->result)
    return NULL;
  gsize n;
  g_autofree ActEvent *changes = g_array_steal (self->training.events, &n);
  g_array_append_vals (events, changes, n);
  return g_steal_pointer (&self->result);
}

void
act_job_free (ActJob *self)
{
  act_job_cancel (self);
  /* The thread itself gets here if it held the learner's last reference while it reported. */
  if (self->thread == g_thread_self ())
    g_thread_unref (self->thread);
  else if (self->thread)
    g_thread_join (self->thread);
  g_atomic_rc_box_release_full (self, job_clear);
}
