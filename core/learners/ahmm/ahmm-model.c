#include "core/learners/ahmm/ahmm-model.h"
#include "core/learners/ahmm/prospect.h"
#include "core/learners/ahmm/pursuit.h"
#include "core/learners/ahmm/verdict.h"
#include "core/track/vector.h"

struct _ActAhmmModel {
  ActModel parent;
  ActHierarchy *hierarchy;
  GPtrArray *paths;
  ActMap map;
};

G_DEFINE_FINAL_TYPE (ActAhmmModel, act_ahmm_model, ACT_TYPE_MODEL)

ActModel *
act_ahmm_model_new (ActHierarchy *hierarchy, GPtrArray *paths, guint axes, guint64 tracks)
{
  ActAhmmModel *self = g_object_new (ACT_TYPE_AHMM_MODEL, NULL);
  self->hierarchy = act_hierarchy_ref (hierarchy);
  self->paths = g_ptr_array_ref (paths);
  self->map = hierarchy->map;
  self->map.axes = axes;
  self->map.tracks = tracks;
  return ACT_MODEL (self);
}

static const ActHierarchy *
hierarchy_of (ActModel *model)
{
  return ACT_AHMM_MODEL (model)->hierarchy;
}

static const ActMap *
get_map (ActModel *model)
{
  return &ACT_AHMM_MODEL (model)->map;
}

static GPtrArray *
get_paths (ActModel *model)
{
  return ACT_AHMM_MODEL (model)->paths;
}

static ActFollower *
follow (ActModel *model)
{
  return act_pursuit_new (hierarchy_of (model));
}

static void
observe (ActModel *model, ActFollower *follower, const ActSighting *sighting,
         ActRecognition *recognition, ActSurprise *surprise)
{
  act_pursuit_observe (follower, hierarchy_of (model), sighting->sample, recognition, surprise);
}

static void
smooth (ActModel *model, const ActFollower *follower, const ActSighting *later, guint n,
        ActRecognition *recognition)
{
  act_pursuit_smooth (follower, hierarchy_of (model), later, n, recognition);
}

static ActJourney
conclude (ActModel *model, const ActPath *path)
{
  const ActHierarchy *hierarchy = hierarchy_of (model);
  ActTrackVerdict verdict = act_verdict_reach (hierarchy, path);
  if (!verdict.follows && !verdict.connects)
    return (ActJourney){ 0 };
  const ActPartLabel *route = &hierarchy->routes[verdict.way->top];
  return (ActJourney){ verdict.follows ? route->id : ACT_NO_ID, verdict.way->entry,
                       verdict.way->exit, route->name };
}

static guint
foresee (ActModel *model, const ActRecognition *recognition, const double *position, double horizon,
         ActGuess guesses[ACT_MAX_GUESSES])
{
  return act_prospect_foresee (hierarchy_of (model), recognition, position, horizon, guesses);
}

static void
look_ahead (ActModel *model, const ActRecognition *recognition, ActRanking *next, ActRanking *exits)
{
  act_prospect_look_ahead (hierarchy_of (model), recognition, next, exits);
}

/* The mean over the states of the activity @a of how well the best state of @b covers each. */
static double
coverage (const ActHierarchy *hierarchy, guint a, guint b)
{
  const ActPlan *plan = &hierarchy->plan;
  const ActSite *sites = hierarchy->sites;
  double sum = 0;
  for (guint s = plan->first_state[a]; s < plan->first_state[a + 1]; s++) {
    double best = 0;
    for (guint o = plan->first_state[b]; o < plan->first_state[b + 1]; o++) {
      double spread =
          pow (sites[s].width, 2) + pow (sites[o].width, 2) + pow (sites[o].length / 2, 2);
      double near = exp (-act_squared_distance (sites[s].centre, sites[o].centre) / (2 * spread));
      best = MAX (best, near * act_dot (sites[s].heading, sites[o].heading));
    }
    sum += MIN (best, 1);
  }
  return sum / (plan->first_state[a + 1] - plan->first_state[a]);
}

static guint
activity_at (const ActHierarchy *hierarchy, guint index)
{
  guint activity = 0;
  while (hierarchy->rank[activity] != index)
    activity++;
  return activity;
}

static double
similarity (ActModel *model, guint a, guint b)
{
  const ActHierarchy *hierarchy = hierarchy_of (model);
  guint first = activity_at (hierarchy, a), second = activity_at (hierarchy, b);
  return (coverage (hierarchy, first, second) + coverage (hierarchy, second, first)) / 2;
}

static void
act_ahmm_model_finalize (GObject *object)
{
  ActAhmmModel *self = ACT_AHMM_MODEL (object);
  act_hierarchy_unref (self->hierarchy);
  g_ptr_array_unref (self->paths);
  G_OBJECT_CLASS (act_ahmm_model_parent_class)->finalize (object);
}

static void
act_ahmm_model_class_init (ActAhmmModelClass *klass)
{
  ActModelClass *model = ACT_MODEL_CLASS (klass);
  G_OBJECT_CLASS (klass)->finalize = act_ahmm_model_finalize;
  model->get_map = get_map;
  model->get_paths = get_paths;
  model->follow = follow;
  model->observe = observe;
  model->smooth = smooth;
  model->conclude = conclude;
  model->foresee = foresee;
  model->look_ahead = look_ahead;
  model->similarity = similarity;
}

static void
act_ahmm_model_init (ActAhmmModel *self)
{
}
