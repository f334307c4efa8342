/* Changing the method: a pupil is taught on a worker while the old learner goes on, and then takes
 * its place. */
#include "core/model/learner-private.h"
#include "core/model/options.h"
#include "core/model/syllabus.h"

/* Frames from the request to the hand-over, unless the stream is live. Any fixed number makes runs
 * repeat; this is some seconds of video. */
#define HANDOVER_FRAMES 100

/* The most tracks that wait for a busy pupil. It misses any more. */
#define MAX_WAITING 65536

struct _ActSuccession {
  ActLearner *teacher;       /* owns this */
  ActLearner *pupil;         /* the worker's alone, until that is done */
  ActModel *model;           /* the teacher's at the request */
  ActSuccession *called_off; /* an earlier one, which the worker waits for and frees */
  GThread *worker;
  gint cancelled, done;
  guint frames_left;

  GMutex lock;
  GQueue waiting; /* ActPath: what the teacher has learned since */
};

void
act_succession_free (ActSuccession *self)
{
  g_atomic_int_set (&self->cancelled, TRUE);
  g_clear_pointer (&self->worker, g_thread_join);
  g_queue_clear_full (&self->waiting, (GDestroyNotify) act_path_unref);
  g_clear_object (&self->pupil);
  g_clear_object (&self->model);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
act_succession_offer (ActSuccession *self, ActPath *path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (self->waiting.length < MAX_WAITING)
    g_queue_push_tail (&self->waiting, act_path_ref (path));
}

/* Nobody has seen the pupil's ids, so its events are dropped. */
static void
teach (ActSuccession *self, const ActPath *path)
{
  g_autoptr (GArray) events = act_events_new ();
  if (path->n >= 2 && act_learner_private (self->pupil)->space
      && !g_atomic_int_get (&self->cancelled))
    act_learner_test_and_learn (self->pupil, path, events);
}

static void
catch_up (ActSuccession *self)
{
  for (;;) {
    g_mutex_lock (&self->lock);
    g_autoptr (ActPath) path = g_queue_pop_head (&self->waiting);
    g_mutex_unlock (&self->lock);
    if (!path)
      return;
    teach (self, path);
  }
}

static void
teach_term (ActSuccession *self, const GPtrArray *syllabus, guint from, guint to)
{
  for (guint i = from; i < to; i++)
    teach (self, syllabus->pdata[i]);
  if (to > from && !g_atomic_int_get (&self->cancelled))
    act_learner_finish (self->pupil, NULL);
}

/* One method's surprises say nothing of another's, so the pupil earns its own alarm thresholds.
 * They rest on the later half of its tracks, each tested before it was learned. Finishing the first
 * half lets those meet a trained model, even if the method trains seldom. */
static gpointer
work (gpointer data)
{
  ActSuccession *self = data;
  g_clear_pointer (&self->called_off, act_succession_free);
  act_learner_report_progress (self->teacher, 0);
  g_signal_connect_swapped (self->pupil, "progress", G_CALLBACK (act_learner_report_progress),
                            self->teacher);

  g_autoptr (GPtrArray) syllabus = act_syllabus_new (self->model);
  teach_term (self, syllabus, 0, syllabus->len / 2);
  teach_term (self, syllabus, syllabus->len / 2, syllabus->len);
  catch_up (self);

  act_learner_unwatch (self->pupil, self->teacher);
  act_learner_report_progress (self->teacher, 1);
  g_atomic_int_set (&self->done, TRUE);
  return NULL;
}

static ActLearner *
enrol (const char *method, const char *options, ActSpace *space, GError **error)
{
  g_autoptr (ActLearner) pupil = act_learner_new (method, error);
  if (!pupil || !act_options_apply_known (G_OBJECT (pupil), options, error)
      || (space && !act_learner_begin (pupil, space, error)))
    return NULL;
  act_learner_publish (pupil);
  return g_steal_pointer (&pupil);
}

static const char *
next_method (const ActLearnerPrivate *priv)
{
  ActSuccession *succession = priv->succession;
  return succession && !g_atomic_int_get (&succession->cancelled)
             ? act_learner_get_method (succession->pupil)
             : priv->method;
}

const char *
act_learner_get_next_method (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  return next_method (priv);
}

gboolean
act_learner_swap (ActLearner *self, const char *method, const char *options, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  if (g_str_equal (method, next_method (priv)))
    return TRUE;
  gboolean stays = g_str_equal (method, priv->method);
  ActLearner *pupil = stays ? NULL : enrol (method, options, priv->space, error);
  if (!stays && !pupil)
    return FALSE;
  if (priv->succession)
    g_atomic_int_set (&priv->succession->cancelled, TRUE);
  if (stays)
    return TRUE;

  act_learner_publish (self); /* the last snapshot may lack the latest tracks */
  ActSuccession *succession = g_new (ActSuccession, 1);
  *succession = (ActSuccession){ self, pupil, g_object_ref (priv->model), priv->succession,
                                 .frames_left = priv->space ? HANDOVER_FRAMES : 0 };
  g_mutex_init (&succession->lock);
  succession->worker = g_thread_new ("act-swap", work, succession);
  g_atomic_pointer_set (&priv->succession, succession);
  return TRUE;
}

/* Handing over */

/* A teacher that has seen nothing has nothing to teach, and is never worth keeping. */
static gboolean
is_due (ActLearner *self, gboolean at_end)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  ActSuccession *succession = priv->succession;
  gboolean patient = act_learner_is_live (self) || g_atomic_int_get (&succession->cancelled);
  gboolean due = patient ? g_atomic_int_get (&succession->done) : succession->frames_left-- == 0;
  return due || at_end || !priv->space;
}

/* A live stream does not wait for a save to let go of the lock, but does for the tracks that the
 * pupil must not miss. */
static ActSuccession *
take_if_due (ActLearner *self, gboolean at_end)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  if (!g_atomic_pointer_get (&priv->succession))
    return NULL;
  if (at_end || !act_learner_is_live (self))
    g_mutex_lock (&priv->lock);
  else if (!g_mutex_trylock (&priv->lock))
    return NULL;
  gboolean due = priv->succession && is_due (self, at_end);
  g_mutex_unlock (&priv->lock);
  if (!due)
    return NULL;

  act_backlog_drain (priv->backlog);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  return g_atomic_pointer_exchange (&priv->succession, NULL);
}

static gboolean
has_name (const GArray *labels, const char *name)
{
  for (guint i = 0; i < labels->len; i++)
    if (g_array_index (labels, ActLabel, i).name == name)
      return TRUE;
  return FALSE;
}

/* Names of routes were in the lessons, so only those that the pupil has not taken up are lent. */
static void
lend_names (ActLearnerPrivate *pupil, ActModel *old, ActPart part)
{
  g_autoptr (GArray) own = act_kinship_list (act_model_get_map (pupil->model), part);
  g_autoptr (GArray) olds = act_kinship_list (act_model_get_map (old), part);
  gboolean lacking = FALSE;
  for (guint i = 0; i < olds->len; i++) {
    const char *name = g_array_index (olds, ActLabel, i).name;
    lacking |= name && !has_name (own, name);
  }

  g_autoptr (GArray) kin = lacking ? act_kinship_find (old, pupil->model, part) : NULL;
  for (guint i = 0; kin && i < kin->len; i++) {
    const ActKin *pair = &g_array_index (kin, ActKin, i);
    if (!has_name (own, pair->old.name))
      act_aliases_name (&pupil->aliases, part, pair->heir.id, pair->old.name);
  }
}

static void
inherit (ActLearner *pupil, ActLearner *teacher)
{
  ActLearnerPrivate *heir = act_learner_private (pupil), *priv = act_learner_private (teacher);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->lock);
  act_aliases_succeed (&heir->aliases, &priv->aliases);
  act_learner_publish (pupil);
  gboolean named = FALSE;
  for (ActPart part = 0; part < G_N_ELEMENTS (heir->aliases.names); part++) {
    lend_names (heir, priv->model, part);
    named |= heir->aliases.names[part] != NULL;
  }
  if (named)
    act_learner_publish (pupil);
  heir->learned = priv->learned;
  heir->too_short = priv->too_short;
  heir->repeated = priv->repeated;
  heir->unreported = priv->unreported;
  ActLedger *blank = heir->ledger;
  heir->ledger = priv->ledger;
  priv->ledger = blank;
  heir->unsaved = TRUE;
}

ActLearner *
act_learner_hand_over (ActLearner *self, gboolean at_end)
{
  ActSuccession *succession = take_if_due (self, at_end);
  if (!succession)
    return NULL;

  ActLearner *pupil = NULL;
  if (!g_atomic_int_get (&succession->cancelled)) {
    g_clear_pointer (&succession->worker, g_thread_join);
    act_learner_set_live (succession->pupil, act_learner_is_live (self));
    catch_up (succession);
    pupil = g_steal_pointer (&succession->pupil);
    act_learner_pass_file (self, pupil);
    inherit (pupil, self);
    act_learner_succeed (pupil, self);
  }
  act_succession_free (succession);
  return pupil;
}
