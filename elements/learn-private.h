/* What the files of actlearn share. */
#pragma once
#include "core/model/learner-file.h"
#include "core/track/sources.h"
#include "elements/filter.h"
G_BEGIN_DECLS

typedef struct {
  GstActFilter parent;

  /* Held while the learner works, and taken before the object lock. That one has to stay free, as
   * the learner may be waiting for a worker that posts its progress. */
  GRecMutex lock;
  gboolean live, knows_live; /* of the stream, which is asked after each segment */
  ActSources sources;
  gboolean running;
  gboolean given;    /* the application has set `learner`, so start opens none */
  gboolean saving;   /* this element is one of those that hold the file of `learner` */
  gboolean training; /* progress has started and not completed; atomic */

  /* Properties change under both locks. */
  char *model, *method, *options;
  gboolean frozen;
  double save_interval;
  ActLearner *learner; /* kept after stop, for the application to read */
} GstActLearn;

#define LOCKED(self)                                                                               \
  g_autoptr (GRecMutexLocker) locker G_GNUC_UNUSED = g_rec_mutex_locker_new (&(self)->lock)

gboolean gst_act_learn_start (GstActElement *element, GError **error);
gboolean gst_act_learn_stop (GstActElement *element, GError **error);
void gst_act_learn_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec);

/* Posts the warnings that @learner has gathered, as saving also does. */
void gst_act_learn_post_warnings (GstActLearn *self, ActLearner *learner);
gboolean gst_act_learn_save (GstActLearn *self, ActLearner *learner, GError **error);

/* Needs `lock`. Takes up the learner of a swap, if that is due. */
void gst_act_learn_adopt_successor (GstActLearn *self, gboolean at_end);

/* Needs `lock`. Starts saving, if the learner in use has been thawed. */
gboolean gst_act_learn_keep_saving (GstActLearn *self, GError **error);

G_END_DECLS
