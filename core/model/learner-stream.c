/* A learner's dealings with its stream. A file's tracks are learned as they end, so that results
 * repeat. A live stream's are learned behind it, in the same order and so to the same model, and
 * each frame takes what is ready. */
#include "core/base/error.h"
#include "core/model/learner-private.h"

/* The most tracks that wait to be learned, at up to 50 kB each. A stream that outruns the learner
 * by more is held up, as no track may be lost. */
#define MAX_LESSONS 1024

typedef struct {
  ActPath *path;
  ActReceipt receipt;
} Lesson;

/* A file's repeats are counted at its end. A live stream has none, so its first is reported. */
static void
note_repeat (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  if (priv->unreported++ == 0 && act_learner_is_live (self))
    act_learner_warn (self, g_error_new (ACT_ERROR, ACT_ERROR_INPUT,
                                         "the stream repeats tracks that were already learned, "
                                         "and they are not learned twice"));
}

static void
report_repeats (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  if (priv->unreported > 0 && !act_learner_is_live (self))
    act_learner_warn (self, g_error_new (ACT_ERROR, ACT_ERROR_INPUT,
                                         "%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT
                                         " tracks were already learned, and are not learned twice",
                                         priv->unreported, priv->repeated + priv->learned));
  priv->unreported = 0;
}

/* Needs `lock`. Returns: the count that @lesson adds to */
static guint64 *
learn_if_new (ActLearner *self, const Lesson *lesson, GArray *events)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  if (lesson->path->n < 2)
    return &priv->too_short;
  ActLedgerVerdict verdict =
      act_ledger_admit (priv->ledger, lesson->path, priv->space, &lesson->receipt);
  if (verdict == ACT_LEDGER_REPEATED)
    note_repeat (self);
  if (verdict != ACT_LEDGER_NEW)
    return &priv->repeated;
  if (priv->succession)
    act_succession_offer (priv->succession, lesson->path);
  act_learner_test_and_learn (self, lesson->path, events);
  return &priv->learned;
}

/* Moves the events of @from into @to, at @index. */
static void
move_events (GArray *from, GArray *to, guint index)
{
  gsize n;
  g_autofree ActEvent *events = g_array_steal (from, &n);
  g_array_insert_vals (to, index, events, n);
}

/* Frames keep to the model from before the lesson, until its events can go with the new one. */
static void
take_lesson (gpointer data, gpointer self)
{
  g_autofree Lesson *lesson = data;
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) learning = g_mutex_locker_new (&priv->lock);
  g_autoptr (ActModel) before = g_object_ref (priv->model);
  g_mutex_lock (&priv->view_lock);
  priv->standby = before;
  g_mutex_unlock (&priv->view_lock);

  g_autoptr (GArray) events = act_events_new ();
  guint64 *count = learn_if_new (self, lesson, events);
  act_path_unref (lesson->path);

  g_autoptr (GMutexLocker) viewing = g_mutex_locker_new (&priv->view_lock);
  ++*count;
  move_events (events, priv->news, priv->news->len);
  priv->standby = NULL;
}

ActBacklog *
act_learner_new_backlog (ActLearner *self)
{
  return act_backlog_new (take_lesson, self, MAX_LESSONS);
}

/* Needs `view_lock`. Puts the model events that no frame has had in @frame, first or @last. */
static void
deliver_news (ActLearnerPrivate *priv, ActFrame *frame, gboolean last)
{
  if (priv->news->len == 0)
    return;
  if (!frame->events)
    frame->events = act_events_new ();
  for (guint i = 0; i < priv->news->len; i++)
    g_array_index (priv->news, ActEvent, i).time = frame->time;
  move_events (priv->news, frame->events, last ? frame->events->len : 0);
}

/* Needs `view_lock`. Gives @frame the model, and says how that has changed. */
static void
attach_model (ActLearnerPrivate *priv, ActFrame *frame)
{
  ActModel *model = priv->standby ? priv->standby : priv->model;
  if (priv->predecessor)
    act_kinship_announce (priv->predecessor, model, frame);
  g_clear_object (&priv->predecessor);
  deliver_news (priv, frame, FALSE);
  g_set_object (&frame->model, G_OBJECT (model));
}

/* Returns: (transfer full) (nullable): the lessons of the tracks and pieces that end in @frame */
static GSList *
meet_frame (ActLearnerPrivate *priv, ActFrame *frame, gboolean frozen)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  priv->streaming = TRUE;
  priv->instant = (ActFrame){ frame->number, frame->time, frame->utc, frame->utc_offset };
  attach_model (priv, frame);
  act_tally_advance (priv->tally, frame->time);

  GSList *lessons = NULL;
  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    Lesson lesson;
    if (act_tally_note (priv->tally, event, &lesson.receipt) && !frozen) {
      lesson.path = act_event_to_path (event, frame->space);
      lessons = g_slist_prepend (lessons, g_memdup2 (&lesson, sizeof lesson));
    }
  }
  return g_slist_reverse (lessons);
}

static gboolean
begin_in (ActLearner *self, ActSpace *space, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&act_learner_private (self)->lock);
  if (!act_learner_begin (self, space, error))
    return FALSE;
  act_learner_publish (self);
  return TRUE;
}

gboolean
act_learner_process (ActLearner *self, ActFrame *frame, gboolean frozen, GError **error)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  if ((!priv->space && !begin_in (self, frame->space, error))
      || !act_frame_convert (frame, priv->space, error))
    return FALSE;

  g_autoptr (GSList) lessons = meet_frame (priv, frame, frozen);
  if (!lessons)
    return TRUE;
  if (act_learner_is_live (self)) {
    for (const GSList *lesson = lessons; lesson; lesson = lesson->next)
      act_backlog_push (priv->backlog, lesson->data);
    return TRUE;
  }
  act_backlog_drain (priv->backlog);
  g_slist_foreach (lessons, take_lesson, self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  deliver_news (priv, frame, TRUE);
  return TRUE;
}

guint64
act_learner_resume (ActLearner *self, const char *source)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  act_backlog_drain (priv->backlog);
  g_autoptr (GMutexLocker) learning = g_mutex_locker_new (&priv->lock);
  g_autoptr (GMutexLocker) viewing = g_mutex_locker_new (&priv->view_lock);
  act_tally_free (priv->tally);
  priv->tally = act_tally_new ();
  return act_ledger_get_resume (priv->ledger, source);
}

void
act_learner_reach (ActLearner *self, const ActReach *reach)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  act_tally_reach (priv->tally, reach);
}

ActFrame *
act_learner_new_last_frame (ActLearner *self)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  act_backlog_drain (priv->backlog);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  if (!priv->streaming || !priv->space)
    return NULL;
  ActFrame *frame = act_frame_new (priv->space, priv->instant.number, priv->instant.time);
  frame->utc = priv->instant.utc;
  frame->utc_offset = priv->instant.utc_offset;
  attach_model (priv, frame);
  return frame;
}

void
act_learner_finish (ActLearner *self, ActFrame *frame)
{
  ActLearnerPrivate *priv = act_learner_private (self);
  act_backlog_drain (priv->backlog);
  g_autoptr (GMutexLocker) learning = g_mutex_locker_new (&priv->lock);
  g_autoptr (GArray) events = act_events_new ();
  report_repeats (self);
  act_learner_complete (self, events);
  if (!frame)
    return;
  g_autoptr (GMutexLocker) viewing = g_mutex_locker_new (&priv->view_lock);
  move_events (events, priv->news, priv->news->len);
  deliver_news (priv, frame, TRUE);
}

/* What @earlier had yet to tell is told first, as the swap is from its last model. */
void
act_learner_succeed (ActLearner *self, ActLearner *earlier)
{
  ActLearnerPrivate *priv = act_learner_private (earlier);
  g_autoptr (GArray) news = act_events_new ();
  act_backlog_drain (priv->backlog);
  g_mutex_lock (&priv->view_lock);
  g_autoptr (ActModel) told = g_object_ref (priv->predecessor ? priv->predecessor : priv->model);
  ActFrame instant = priv->instant;
  gboolean streaming = priv->streaming;
  ActTally *tally = priv->tally;
  priv->tally = act_tally_new ();
  move_events (priv->news, news, 0);
  g_mutex_unlock (&priv->view_lock);

  priv = act_learner_private (self);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&priv->view_lock);
  if (streaming)
    g_set_object (&priv->predecessor, told);
  act_tally_free (priv->tally);
  priv->tally = tally;
  priv->instant = instant;
  priv->streaming = streaming;
  move_events (news, priv->news, 0);
}
