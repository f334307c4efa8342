/* The `gp` learner: the activity graph of Tiger's thesis. docs/gp.md describes it.
 *
 * Each track goes into a bounded sketch at once. Now and then the graph is revised: the sketch is
 * grouped, each group is measured as a line, and the lines are woven and cut into activities. */
#include "core/base/error.h"
#include "core/learners/gp/editing.h"
#include "core/learners/gp/gp-model.h"
#include "core/learners/gp/schedule.h"
#include "core/learners/routes/editing.h"
#include "core/model/learner.h"
#include "core/model/module.h"
#include <time.h>

#define DEFAULT_DIMENSIONS "position+heading"

enum {
  PROP_DIMENSIONS = 1,
  PROP_MAX_PATHS,
  PROP_HALF_LIFE,
  PROP_STAGE_SECONDS
};

enum {
  STAGE_SKETCH,
  STAGE_GROUP,
  STAGE_MEASURE,
  STAGE_WEAVE,
  STAGE_FIT,
  STAGE_COMPILE,
  N_STAGES
};

static const char *const stage_names[N_STAGES] = { "sketch", "group", "measure",
                                                   "weave",  "fit",   "compile" };

G_DECLARE_FINAL_TYPE (ActGpLearner, act_gp_learner, ACT, GP_LEARNER, ActLearner)

struct _ActGpLearner {
  ActLearner parent;
  ActSpace *space;
  ActDimensions dimensions;
  ActSketch *sketch;
  ActGraph *graph;
  GPtrArray *bonds; /* ActLine: where users have merged activities */
  ActSchedule schedule;

  GMutex lock; /* over the properties */
  char *dimension_names;
  gboolean begun; /* after which the dimensions are fixed */
  ActSketchLimits limits;
  double stage_seconds[N_STAGES];
};

G_DEFINE_FINAL_TYPE (ActGpLearner, act_gp_learner, ACT_TYPE_LEARNER)

G_MODULE_EXPORT const ActModule act_module = { ACT_MODULE_VERSION, act_gp_learner_get_type };

static double
processor_seconds (void)
{
  struct timespec now;
  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

/* Charges @stage with the time since @mark, which it moves on. */
static void
charge (ActGpLearner *self, guint stage, double *mark)
{
  double now = processor_seconds ();
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->stage_seconds[stage] += now - *mark;
  *mark = now;
}

static void
revise (ActGpLearner *self, const ActSketchLimits *limits, GArray *events)
{
  double mark = processor_seconds ();
  act_sketch_regroup (self->sketch, limits, events);
  g_autoptr (ActGrouping) grouping = act_sketch_view (self->sketch);
  charge (self, STAGE_GROUP, &mark);

  g_autoptr (GArray) ways = act_ways_from_groups (grouping, self->graph->ways, &self->dimensions);
  guint64 stations = 0;
  for (guint w = 0; w < ways->len; w++)
    stations += g_array_index (ways, ActWay, w).line->n;
  charge (self, STAGE_MEASURE, &mark);

  GPtrArray *own_lines = act_bonds_apply (self->bonds, ways, &self->dimensions);
  g_auto (ActWeave) weave = act_weave (ways, &self->dimensions);
  g_auto (ActCutting) cutting = act_cut (&weave, ways);
  act_bonds_release (own_lines, ways);
  act_schedule_charge (&self->schedule, stations, weave.comparisons);
  charge (self, STAGE_WEAVE, &mark);

  g_autoptr (ActGraph) earlier = self->graph;
  self->graph = act_graph_succeed (earlier, ways, &cutting, &self->dimensions, events);
  charge (self, STAGE_FIT, &mark);
}

static ActSketchLimits
get_limits (ActGpLearner *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->limits;
}

static gboolean
learn (ActLearner *learner, const ActPath *path, GArray *events)
{
  ActGpLearner *self = ACT_GP_LEARNER (learner);
  ActSketchLimits limits = get_limits (self);

  double mark = processor_seconds ();
  gboolean urgent = act_sketch_add (self->sketch, path, &limits);
  charge (self, STAGE_SKETCH, &mark);

  gboolean due = act_schedule_add (&self->schedule, path, urgent);
  if (due)
    revise (self, &limits, events);
  return due;
}

static void
revise_for_edit (ActGpLearner *self, GArray *events)
{
  ActSketchLimits limits = get_limits (self);
  revise (self, &limits, events);
}

static gboolean
remove_parts (ActLearner *learner, ActPart part, const guint *ids, guint n, GArray *events,
              GError **error)
{
  ActGpLearner *self = ACT_GP_LEARNER (learner);
  g_autoptr (ActGrouping) grouping = act_sketch_view (self->sketch);
  g_autoptr (GArray) keys =
      act_graph_find_groups (self->graph, grouping, part, ids, n, &self->dimensions);
  for (guint i = 0; i < keys->len; i++)
    act_sketch_remove (self->sketch, g_array_index (keys, guint, i), events);
  revise_for_edit (self, events);
  return TRUE;
}

static gboolean
merge (ActLearner *learner, const guint *ids, guint n, GArray *events, GError **error)
{
  ActGpLearner *self = ACT_GP_LEARNER (learner);
  ActLine *bond = act_bond_new (self->graph, ids, n, &self->dimensions, error);
  if (!bond)
    return FALSE;
  g_ptr_array_add (self->bonds, bond);
  revise_for_edit (self, events);
  return TRUE;
}

static gboolean
add (ActLearner *learner, const ActPath *path, GArray *events, GError **error)
{
  ActGpLearner *self = ACT_GP_LEARNER (learner);
  if (!act_sketch_draw (self->sketch, path, events, error))
    return FALSE;
  revise_for_edit (self, events);
  return TRUE;
}

static ActModel *
snapshot (ActLearner *learner)
{
  ActGpLearner *self = ACT_GP_LEARNER (learner);
  double mark = processor_seconds ();
  g_autoptr (ActGrouping) grouping = act_sketch_view (self->sketch);
  ActModel *model =
      act_gp_model_new (self->graph, grouping, &self->dimensions, self->schedule.tracks);
  charge (self, STAGE_COMPILE, &mark);
  return model;
}

static gboolean
begin (ActLearner *learner, ActSpace *space, GError **error)
{
  ActGpLearner *self = ACT_GP_LEARNER (learner);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->begun = act_dimensions_parse (&self->dimensions, self->dimension_names, space, error);
  if (self->begun)
    self->space = act_space_ref (space);
  return self->begun;
}

static void
write_knowledge (ActLearner *learner, ActJsonWriter *json)
{
  ActGpLearner *self = ACT_GP_LEARNER (learner);
  act_json_put_string (json, "dimensions", self->dimension_names);
  act_schedule_write (&self->schedule, json);
  act_graph_write (self->graph, json);
  act_bonds_write (self->bonds, json);
  act_sketch_write (self->sketch, json, "sketch");
}

static void
read_knowledge (ActLearner *learner, ActJsonReader *json, JsonObject *object)
{
  ActGpLearner *self = ACT_GP_LEARNER (learner);
  const char *names = act_json_get_name (json, object, "dimensions");
  if (!json->error && g_strcmp0 (names, self->dimension_names) != 0)
    g_set_error (&json->error, ACT_ERROR, ACT_ERROR_SETTING,
                 "it was learned with dimensions=%s, which cannot be changed", names ? names : "");

  act_schedule_read (&self->schedule, json, object);
  g_clear_pointer (&self->graph, act_graph_unref);
  g_clear_pointer (&self->sketch, act_sketch_free);
  self->graph = act_graph_read (json, object, &self->dimensions);
  act_bonds_read (self->bonds, json, object, &self->dimensions);
  self->sketch = act_sketch_read (json, act_json_get_object (json, object, "sketch"), self->space);
}

static void
act_gp_learner_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  ActGpLearner *self = ACT_GP_LEARNER (object);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (id == PROP_MAX_PATHS) {
    self->limits.max_paths = g_value_get_uint (value);
  } else if (id == PROP_HALF_LIFE) {
    self->limits.half_life = g_value_get_double (value);
  } else if (self->begun) {
    g_warning ("the dimensions cannot change once learning has begun");
  } else {
    g_free (self->dimension_names);
    self->dimension_names =
        g_strdup (g_value_get_string (value) ? g_value_get_string (value) : DEFAULT_DIMENSIONS);
  }
}

static GVariant *
describe_stages (const ActGpLearner *self)
{
  GVariantBuilder stages = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{sd}"));
  for (guint i = 0; i < N_STAGES; i++)
    g_variant_builder_add (&stages, "{sd}", stage_names[i], self->stage_seconds[i]);
  return g_variant_builder_end (&stages);
}

static void
act_gp_learner_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  ActGpLearner *self = ACT_GP_LEARNER (object);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (id == PROP_MAX_PATHS)
    g_value_set_uint (value, self->limits.max_paths);
  else if (id == PROP_HALF_LIFE)
    g_value_set_double (value, self->limits.half_life);
  else if (id == PROP_DIMENSIONS)
    g_value_set_string (value, self->dimension_names);
  else
    g_value_set_variant (value, describe_stages (self));
}

static void
act_gp_learner_finalize (GObject *object)
{
  ActGpLearner *self = ACT_GP_LEARNER (object);
  g_clear_pointer (&self->space, act_space_unref);
  g_clear_pointer (&self->sketch, act_sketch_free);
  g_clear_pointer (&self->graph, act_graph_unref);
  g_ptr_array_unref (self->bonds);
  g_free (self->dimension_names);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (act_gp_learner_parent_class)->finalize (object);
}

static void
install_properties (GObjectClass *klass)
{
  const GParamFlags setting = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;
  g_object_class_install_property (
      klass, PROP_DIMENSIONS,
      g_param_spec_string ("dimensions", NULL,
                           "What tells activities apart, joined by +: position, heading, velocity "
                           "and named fields",
                           DEFAULT_DIMENSIONS, setting));
  g_object_class_install_property (
      klass, PROP_MAX_PATHS,
      g_param_spec_uint ("max-paths", NULL,
                         "The most tracks that the model remembers, which caps its size; from 16 "
                         "to 100000",
                         16, 100000, 2048, setting));
  g_object_class_install_property (
      klass, PROP_HALF_LIFE,
      g_param_spec_double (
          "half-life", NULL,
          "Tracks after which evidence counts half; 0 to suit the number of routes", 0, 1e15, 0,
          setting));
  g_object_class_install_property (
      klass, PROP_STAGE_SECONDS,
      g_param_spec_variant ("stage-seconds", NULL, "Processor seconds spent in each stage",
                            G_VARIANT_TYPE ("a{sd}"), NULL,
                            G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
act_gp_learner_class_init (ActGpLearnerClass *klass)
{
  GObjectClass *object = G_OBJECT_CLASS (klass);
  object->set_property = act_gp_learner_set_property;
  object->get_property = act_gp_learner_get_property;
  object->finalize = act_gp_learner_finalize;
  install_properties (object);

  ActLearnerClass *learner = ACT_LEARNER_CLASS (klass);
  learner->begin = begin;
  learner->learn = learn;
  learner->snapshot = snapshot;
  learner->write = write_knowledge;
  learner->read = read_knowledge;
  learner->remove = remove_parts;
  learner->merge = merge;
  learner->add = add;
}

static void
act_gp_learner_init (ActGpLearner *self)
{
  g_mutex_init (&self->lock);
  self->sketch = act_sketch_new ();
  self->graph = act_graph_new ();
  self->bonds = g_ptr_array_new_with_free_func ((GDestroyNotify) act_line_unref);
}
