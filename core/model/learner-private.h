/* What the files of #ActLearner share. Locks are taken in the order in which they are listed. */
#pragma once
#include "core/model/alias.h"
#include "core/model/backlog.h"
#include "core/model/learner-file.h"
#include "core/model/ledger.h"
#include "core/model/lock.h"
G_BEGIN_DECLS

typedef struct _ActSuccession ActSuccession;

typedef struct {
  const char *method;
  gint live;

  GAsyncQueue *warnings; /* GError */
  ActBacklog *backlog;   /* of a live stream's tracks; never waited for under a lock */

  GMutex save_lock; /* keeps an older text from replacing a newer */
  ActLock *hold;    /* on the file, or %NULL */
  char *digest;     /* of what was last read from it or written, or %NULL */
  gint writers;     /* who have started saving and not stopped; also read atomically */

  GMutex lock; /* over the subclass and everything down to the next lock */
  ActSpace *space;
  ActAlarmLog log;
  ActAliases aliases;
  ActLedger *ledger;
  guint64 unreported; /* repeated tracks that no warning has counted */
  ActSuccession
      *succession; /* a change of method that is under way, or %NULL; also read atomically */
  gboolean unsaved;

  GThread *saver;
  GCond closing_changed;
  gboolean closing;
  gint64 interval; /* microseconds */

  GMutex progress_lock; /* held while progress is reported */

  /* These change under `lock` as well, but can be read while slow work holds that. */
  GMutex view_lock;
  ActModel *model;
  guint64 learned, too_short, repeated;
  char *path; /* changes under `save_lock` instead */

  /* These need `view_lock` alone, so that a live stream never waits for learning or saving. */
  ActTally *tally;
  ActFrame instant;      /* the number and time of the last frame; it owns nothing */
  gboolean streaming;    /* there has been one */
  ActModel *predecessor; /* the model that events last spoke of, if this one has replaced it */
  ActModel *standby;     /* borrowed: the model for frames while a track is being learned */
  GArray *news;          /* model events that no frame has had */
} ActLearnerPrivate;

G_GNUC_INTERNAL ActLearnerPrivate *act_learner_private (ActLearner *self);

/* Returns: (transfer full) (nullable): a learner that knows nothing, and has no model yet */
G_GNUC_INTERNAL ActLearner *act_learner_new (const char *method, GError **error);

/* These need `lock`, or a learner that no other thread knows. They append to @events. */
G_GNUC_INTERNAL gboolean act_learner_begin (ActLearner *self, ActSpace *space, GError **error);
G_GNUC_INTERNAL void act_learner_publish (ActLearner *self);
G_GNUC_INTERNAL void act_learner_test_and_learn (ActLearner *self, const ActPath *path,
                                                 GArray *events);
G_GNUC_INTERNAL void act_learner_complete (ActLearner *self, GArray *events);

G_GNUC_INTERNAL ActBacklog *act_learner_new_backlog (ActLearner *self);

/* Needs `lock`. Returns: (transfer full): the text of the file */
G_GNUC_INTERNAL GString *act_learner_write (ActLearner *self);

/* Waits for any save that is under way, and gives the file to an @heir that no other thread knows.
 */
G_GNUC_INTERNAL void act_learner_pass_file (ActLearner *self, ActLearner *heir);

/* Takes @warning. It is logged too, as a quiet gst-launch-1.0 shows no warning from the bus. */
G_GNUC_INTERNAL void act_learner_warn (ActLearner *self, GError *warning);

/* Passes on a @path that the old learner has just learned. */
G_GNUC_INTERNAL void act_succession_offer (ActSuccession *self, ActPath *path);

/* Stops the work, and waits for it. */
G_GNUC_INTERNAL void act_succession_free (ActSuccession *self);

G_END_DECLS
