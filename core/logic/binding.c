/* Fits a set of rules to the space of a stream, so that none can stay silent by mistake. */
#include "core/base/error.h"
#include "core/logic/lexer.h"

static const char *const kinematic[ACT_N_KINEMATIC] = { "x", "y", "z", "vx", "vy", "vz" };

/* Takes @message. Returns: %FALSE */
static gboolean
refuse (GError **error, char *message)
{
  g_set_error_literal (error, ACT_ERROR, ACT_ERROR_SETTING, message);
  g_free (message);
  return FALSE;
}

/* Returns: (nullable): the name of a component, if @space has it */
static const char *
name_component (const ActSpace *space, guint component)
{
  if (component >= ACT_N_KINEMATIC)
    return space->fields[component - ACT_N_KINEMATIC];
  return component % ACT_MAX_AXES < space->axes ? kinematic[component] : NULL;
}

static int
find_component (const ActSpace *space, const char *name)
{
  for (guint i = 0; i < ACT_N_KINEMATIC + space->n_fields; i++)
    if (g_strcmp0 (name_component (space, i), name) == 0)
      return (int) i;
  return -1;
}

static char *
describe_missing (const ActRules *self, const ActSummand *summand, const ActSpace *space)
{
  static const char *const angles[] = { "lat", "lon", "latitude", "longitude", NULL };
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (0, NULL, TRUE);

  if (space->kind == ACT_SPACE_GEOGRAPHIC && g_strv_contains (angles, summand->field))
    return act_rules_remark (self, summand->spot,
                             "'%s' is not a field; use a region, as in "
                             "position in circle(31.4N 32.3E, 2km)",
                             summand->field);
  for (guint i = 0; i < ACT_N_KINEMATIC + space->n_fields; i++)
    if (name_component (space, i))
      g_ptr_array_add (names, (gpointer) name_component (space, i));
  g_autofree char *list = g_strjoinv (", ", (char **) names->pdata);
  g_ptr_array_add (names, "speed");
  g_ptr_array_add (names, "altitude");

  const char *meant = act_suggest (summand->field, names);
  if (meant && !g_str_equal (meant, summand->field))
    return act_rules_remark (self, summand->spot,
                             "the stream has no field '%s'; did you mean '%s'?", summand->field,
                             meant);
  return act_rules_remark (self, summand->spot, "the stream has no field '%s'%s; it has %s",
                           summand->field, g_str_equal (summand->field, "z") ? " (altitude)" : "",
                           list);
}

static gboolean
bind_summand (const ActRules *self, ActSummand *summand, const ActSpace *space, GError **error)
{
  /* A flat stream may have its altitude as a named field. */
  gboolean flat_z = g_str_equal (summand->field, "z") && space->axes < ACT_MAX_AXES;
  const char *field = flat_z ? "altitude" : summand->field;
  g_autofree char *deviation = g_strconcat (field, "_sd", NULL);

  summand->component = find_component (space, field);
  summand->deviation = MAX (find_component (space, deviation) - ACT_N_KINEMATIC, -1);
  if (summand->component < 0)
    return refuse (error, describe_missing (self, summand, space));
  if (summand->component >= ACT_N_KINEMATIC && summand->outlook != ACT_NOW)
    return refuse (error, act_rules_remark (self, summand->spot,
                                            "only motion is predicted, not '%s'; use 'eventually'",
                                            field));
  return TRUE;
}

/* Positive if @c is to the left of the way from @a to @b. */
static double
side (ActPoint a, ActPoint b, ActPoint c)
{
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Whether the polygon has an inside, and no two of its edges cross. */
static gboolean
is_simple (const ActPoint *corners, guint n)
{
  double area = 0;

  for (guint i = 0; i < n; i++) {
    ActPoint a = corners[i], b = corners[(i + 1) % n];
    area += side (corners[0], a, b);
    for (guint j = 0; j + 1 < i; j++) {
      ActPoint c = corners[j], d = corners[j + 1];
      if (side (a, b, c) * side (a, b, d) < 0 && side (c, d, a) * side (c, d, b) < 0)
        return FALSE;
    }
  }
  return area != 0;
}

static gboolean
bind_region (const ActRules *self, ActRegion *region, const ActSpace *space, GError **error)
{
  const char *problem = NULL;
  guint n = region->written->len;

  if (region->geographic != (space->kind == ACT_SPACE_GEOGRAPHIC))
    problem = region->geographic ? "the stream has no latitudes; write points as (40, 5)"
                                 : "the stream is geographic; write points as (31.4N 32.3E)";
  g_free (region->points);
  region->points = g_memdup2 (region->written->data, n * sizeof (ActPoint));
  for (guint i = 0; i < n && region->geographic && !problem; i++) {
    double position[2];
    act_space_project (space, region->points[i].y, region->points[i].x, position);
    region->points[i] = (ActPoint){ position[0], position[1] };
  }
  if (!problem && region->radius == 0 && !is_simple (region->points, n))
    problem = "this polygon is flat or crosses itself; list its corners in order around it";
  return !problem || refuse (error, act_rules_remark (self, region->spot, "%s", problem));
}

static gboolean
bind_claim (const ActRules *self, ActClaim *claim, const ActSpace *space, GError **error)
{
  for (guint i = 0; i < claim->n_summands; i++)
    if (!bind_summand (self, &claim->summands[i], space, error))
      return FALSE;
  return !claim->region || bind_region (self, (ActRegion *) claim->region, space, error);
}

gboolean
act_rules_bind (ActRules *self, const ActSpace *space, GError **error)
{
  if (space->kind == ACT_SPACE_IMAGE && self->metric.line > 0)
    return refuse (error, act_rules_remark (self, self->metric,
                                            "the stream is in pixels; write px, or put actproject "
                                            "upstream to have metres"));
  if (space->kind == ACT_SPACE_GEOGRAPHIC && self->pixels.line > 0)
    return refuse (error,
                   act_rules_remark (self, self->pixels, "the stream has no pixels; write m"));
  for (guint i = 0; i < self->claims->len; i++) {
    ActClaim *claim = self->claims->pdata[i];
    if (claim->used && !bind_claim (self, claim, space, error))
      return FALSE;
  }
  return TRUE;
}
