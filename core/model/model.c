#include "core/model/model.h"

typedef struct {
  ActSpace *space;
  ActAlarm alarm;
} ActModelPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (ActModel, act_model, G_TYPE_OBJECT)

static void
act_model_finalize (GObject *object)
{
  ActModelPrivate *priv = act_model_get_instance_private (ACT_MODEL (object));
  g_clear_pointer (&priv->space, act_space_unref);
  G_OBJECT_CLASS (act_model_parent_class)->finalize (object);
}

static void
act_model_class_init (ActModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = act_model_finalize;
}

static void
act_model_init (ActModel *self)
{
}

ActSighting
act_sighting_of_path (const ActPath *path, guint index)
{
  return (ActSighting){
    .sample = &path->samples[index],
    .fields = path->n_fields ? path->fields + (gsize) index * path->n_fields : NULL,
    .noise = path->noise,
    .class_name = path->class_name,
  };
}

void
act_model_seal (ActModel *self, ActSpace *space, const ActAlarmLog *log)
{
  ActModelPrivate *priv = act_model_get_instance_private (self);
  priv->space = space ? act_space_ref (space) : NULL;
  act_alarm_init (&priv->alarm, log);
}

const ActAlarm *
act_model_get_alarm (ActModel *self)
{
  ActModelPrivate *priv = act_model_get_instance_private (self);
  return &priv->alarm;
}

ActSpace *
act_model_get_space (ActModel *self)
{
  ActModelPrivate *priv = act_model_get_instance_private (self);
  return priv->space;
}

const ActMap *
act_model_get_map (ActModel *self)
{
  return ACT_MODEL_GET_CLASS (self)->get_map (self);
}

GPtrArray *
act_model_get_paths (ActModel *self)
{
  return ACT_MODEL_GET_CLASS (self)->get_paths (self);
}

ActFollower *
act_model_follow (ActModel *self)
{
  return ACT_MODEL_GET_CLASS (self)->follow (self);
}

ActFollower *
act_model_follow_path (ActModel *self, const ActPath *path, guint n)
{
  ActFollower *follower = act_model_follow (self);
  for (guint i = 0; i < n; i++) {
    ActSighting sighting = act_sighting_of_path (path, i);
    ActSurprise surprise;
    act_model_observe (self, follower, &sighting, NULL, &surprise);
  }
  return follower;
}

gboolean
act_model_carry_over (ActModel *self, ActModel *earlier, ActFollower *follower)
{
  ActModelClass *klass = ACT_MODEL_GET_CLASS (self);
  return klass->carry_over && G_OBJECT_TYPE (earlier) == G_OBJECT_TYPE (self)
         && klass->carry_over (self, earlier, follower);
}

void
act_model_observe (ActModel *self, ActFollower *follower, const ActSighting *sighting,
                   ActRecognition *recognition, ActSurprise *surprise)
{
  ACT_MODEL_GET_CLASS (self)->observe (self, follower, sighting, recognition, surprise);
}

void
act_model_smooth (ActModel *self, const ActFollower *follower, const ActSighting *later, guint n,
                  ActRecognition *recognition)
{
  ACT_MODEL_GET_CLASS (self)->smooth (self, follower, later, n, recognition);
}

ActJourney
act_model_conclude (ActModel *self, const ActPath *path)
{
  return ACT_MODEL_GET_CLASS (self)->conclude (self, path);
}

guint
act_model_foresee (ActModel *self, const ActRecognition *recognition, const double *position,
                   double horizon, ActGuess guesses[ACT_MAX_GUESSES])
{
  return ACT_MODEL_GET_CLASS (self)->foresee (self, recognition, position, horizon, guesses);
}

void
act_model_look_ahead (ActModel *self, const ActRecognition *recognition, ActRanking *next,
                      ActRanking *exits)
{
  ACT_MODEL_GET_CLASS (self)->look_ahead (self, recognition, next, exits);
}

double
act_model_similarity (ActModel *self, guint a, guint b)
{
  return ACT_MODEL_GET_CLASS (self)->similarity (self, a, b);
}
