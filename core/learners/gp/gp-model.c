#include "core/learners/gp/gp-model.h"
#include "core/learners/gp/outlook.h"

struct _ActGpModel {
  ActModel parent;
  ActGrouping *grouping;
  ActAtlas atlas;
};

G_DEFINE_FINAL_TYPE (ActGpModel, act_gp_model, ACT_TYPE_MODEL)

ActModel *
act_gp_model_new (ActGraph *graph, ActGrouping *grouping, const ActDimensions *dimensions,
                  guint64 tracks)
{
  ActGpModel *self = g_object_new (ACT_TYPE_GP_MODEL, NULL);
  self->grouping = act_grouping_ref (grouping);
  act_atlas_init (&self->atlas, graph, grouping, dimensions, tracks);
  return ACT_MODEL (self);
}

static const ActMap *
get_map (ActModel *model)
{
  return &ACT_GP_MODEL (model)->atlas.map;
}

static GPtrArray *
get_paths (ActModel *model)
{
  return ACT_GP_MODEL (model)->grouping->paths;
}

static ActFollower *
follow (ActModel *model)
{
  return act_follower_new ();
}

static gboolean
carry_over (ActModel *model, ActModel *earlier, ActFollower *follower)
{
  return act_follower_carry_over (follower, &ACT_GP_MODEL (earlier)->atlas,
                                  &ACT_GP_MODEL (model)->atlas);
}

static void
observe (ActModel *model, ActFollower *follower, const ActSighting *sighting,
         ActRecognition *recognition, ActSurprise *surprise)
{
  act_follower_observe (follower, &ACT_GP_MODEL (model)->atlas, sighting, recognition, surprise);
}

static void
smooth (ActModel *model, const ActFollower *follower, const ActSighting *later, guint n,
        ActRecognition *recognition)
{
  act_follower_smooth (follower, &ACT_GP_MODEL (model)->atlas, later, n, recognition);
}

static ActJourney
conclude (ActModel *model, const ActPath *path)
{
  return act_grouping_match (ACT_GP_MODEL (model)->grouping, path);
}

static guint
foresee (ActModel *model, const ActRecognition *recognition, const double *position, double horizon,
         ActGuess guesses[ACT_MAX_GUESSES])
{
  return act_outlook_foresee (&ACT_GP_MODEL (model)->atlas, recognition, position, horizon,
                              guesses);
}

static void
look_ahead (ActModel *model, const ActRecognition *recognition, ActRanking *next, ActRanking *exits)
{
  act_outlook_look_ahead (&ACT_GP_MODEL (model)->atlas, recognition, next, exits);
}

static double
similarity (ActModel *model, guint a, guint b)
{
  const ActAtlas *atlas = &ACT_GP_MODEL (model)->atlas;
  const ActNode *nodes = (const ActNode *) atlas->graph->nodes->data;
  return act_activity_similarity (nodes[a].activity, nodes[b].activity, &atlas->dimensions);
}

static void
act_gp_model_finalize (GObject *object)
{
  ActGpModel *self = ACT_GP_MODEL (object);
  act_atlas_clear (&self->atlas);
  act_grouping_unref (self->grouping);
  G_OBJECT_CLASS (act_gp_model_parent_class)->finalize (object);
}

static void
act_gp_model_class_init (ActGpModelClass *klass)
{
  ActModelClass *model = ACT_MODEL_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = act_gp_model_finalize;
  model->get_map = get_map;
  model->get_paths = get_paths;
  model->follow = follow;
  model->carry_over = carry_over;
  model->observe = observe;
  model->smooth = smooth;
  model->conclude = conclude;
  model->foresee = foresee;
  model->look_ahead = look_ahead;
  model->similarity = similarity;
}

static void
act_gp_model_init (ActGpModel *self)
{
}
