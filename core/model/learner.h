/* The object that owns a model and its file. Each method of learning is a subclass in a module,
 * and its settings are its properties. All functions may be called from any thread. */
#pragma once
#include "core/model/model.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

#define ACT_TYPE_LEARNER (act_learner_get_type ())
G_DECLARE_DERIVABLE_TYPE (ActLearner, act_learner, ACT, LEARNER, GObject)

/* The methods are called one at a time. */
struct _ActLearnerClass {
  GObjectClass parent_class;

  /* Called once, before the first path is learned or read. Fails if the settings do not suit
   * @space. */
  gboolean (*begin) (ActLearner *self, ActSpace *space, GError **error);

  /* Learns @path and appends what changed to @events. Returns whether a new snapshot is due. */
  gboolean (*learn) (ActLearner *self, const ActPath *path, GArray *events);

  /* May be %NULL. Completes slow work at the end of the stream or of a lesson, and returns as
   * `learn` does. Learning may go on afterwards. */
  gboolean (*finish) (ActLearner *self, GArray *events);

  /* Returns: (transfer full): what is known now. It must not alter what is learned later. */
  ActModel *(*snapshot) (ActLearner *self);

  /* The members of the file that hold everything needed to go on learning. */
  void (*write) (ActLearner *self, ActJsonWriter *json);
  void (*read) (ActLearner *self, ActJsonReader *json, JsonObject *object);

  /* Each of these may be %NULL, and its edit is then refused. One that succeeds appends what
   * changed to @events, and shows in the next snapshot. Names, and the merging of routes and
   * zones, need nothing from a method. */

  /* Forgets the tracks behind the @n activities or routes @ids. */
  gboolean (*remove) (ActLearner *self, ActPart part, const guint *ids, guint n, GArray *events,
                      GError **error);

  /* Makes one activity of the @n @ids, for good. */
  gboolean (*merge) (ActLearner *self, const guint *ids, guint n, GArray *events, GError **error);

  /* Takes @path, which a user has drawn, for a route that tracks are yet to refine. */
  gboolean (*add) (ActLearner *self, const ActPath *path, GArray *events, GError **error);
};

/**
 * act_learner_open:
 * @path: (type filename) (nullable): the model file, continued from if it exists
 * @method: (nullable): the module; by default the file's, or "gp"
 * @options: (nullable): properties of the learner, as "name=value,name=value"
 *
 * Fails if the file is damaged, newer or made by another method. Nothing is written.
 *
 * Returns: (transfer full) (nullable): the learner
 */
ActLearner *act_learner_open (const char *path, const char *method, const char *options,
                              GError **error);

/* Returns: (transfer full) (nullable): the absolute name of the file */
char *act_learner_dup_path (ActLearner *self);

/* Holds the file against other learners, and from now on saves it every @interval seconds of the
 * clock if it has changed, on a thread of its own. An @interval of 0 leaves saving to the caller.
 */
gboolean act_learner_start_saving (ActLearner *self, double interval, GError **error);

/* Replaces the file atomically, if there is one and it is out of date. If something else has taken
 * or changed it, the learner moves to a new file beside it, with a warning. */
gboolean act_learner_save (ActLearner *self, GError **error);

/* Converts the writable @frame to the model's space and attaches the model. Then, unless @frozen,
 * learns the tracks and pieces that end in it and appends model events. */
gboolean act_learner_process (ActLearner *self, ActFrame *frame, gboolean frozen, GError **error);

/* Returns: (transfer full) (nullable): a frame without states at the last instant that was
 * processed, to carry the events of the end of the stream */
ActFrame *act_learner_new_last_frame (ActLearner *self);

/* Completes slow work at the end of the stream, and appends model events to @frame, if given. */
void act_learner_finish (ActLearner *self, ActFrame *frame);

/* A live stream must never wait for slow work; a file does, so that results repeat. */
void act_learner_set_live (ActLearner *self, gboolean live);
gboolean act_learner_is_live (ActLearner *self);

/* For subclasses, on any thread: says that slow work is a @share done, by the "progress" signal.
 * The last report of each piece of work must be 1. */
void act_learner_report_progress (ActLearner *self, double share);

/* Disconnects the handlers of "progress" that have @data, and waits for any that is running. */
void act_learner_unwatch (ActLearner *self, gpointer data);

/* Starts to teach a learner of another @method, on a thread of its own, all that @self knows and
 * goes on to learn. @options that the method lacks are passed over. Unless it fails, it calls off
 * any earlier swap, and for the method of @self that is all. */
gboolean act_learner_swap (ActLearner *self, const char *method, const char *options,
                           GError **error);

/* Returns: the method of the swap that is under way, or else that of @self */
const char *act_learner_get_next_method (ActLearner *self);

/* Call it before each frame, and @at_end of the stream. A successor is due a fixed number of frames
 * after act_learner_swap(), and is waited for; on a live stream, it is due when it is ready.
 *
 * Returns: (transfer full) (nullable): the successor, if it is due. It has taken over the file. */
ActLearner *act_learner_hand_over (ActLearner *self, gboolean at_end);

/* Says that @self takes the place of @earlier, so that its next frame has `swapped` events. */
void act_learner_succeed (ActLearner *self, ActLearner *earlier);

/* Returns: (transfer full): the current snapshot */
ActModel *act_learner_get_model (ActLearner *self);

const char *act_learner_get_method (ActLearner *self);

typedef struct {
  guint64 learned;   /* tracks and pieces, in this run */
  guint64 too_short; /* those of a single observation */
  guint activities, routes;
  gboolean warming_up;
  guint64 repeated; /* those passed over, as they had been learned before */
} ActLearnerStats;

ActLearnerStats act_learner_get_stats (ActLearner *self);

/* Returns: (transfer full) (nullable): the model in the file @path, which must exist */
ActModel *act_model_load (const char *path, GError **error);

G_END_DECLS
