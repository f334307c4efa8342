#include "core/draw/lens.h"
#include "core/draw/scene.h"
#include <math.h>

/* Cairo's fixed-point coordinates overflow not far beyond this. */
#define FARTHEST 1e5

static ActHomography
scaling (ActDot by)
{
  return (ActHomography){ { { by.x, 0, 0 }, { 0, by.y, 0 }, { 0, 0, 1 } } };
}

/* From the ground of a camera to @space, whose origin may differ. Within one view that is affine.
 */
static ActHomography
relate (const ActSpace *space, const ActSpace *ground)
{
  double origin[ACT_MAX_AXES] = { 0 }, x[ACT_MAX_AXES] = { 1, 0 }, y[ACT_MAX_AXES] = { 0, 1 };

  act_space_convert (space, ground, origin);
  act_space_convert (space, ground, x);
  act_space_convert (space, ground, y);
  return (ActHomography){ { { x[0] - origin[0], y[0] - origin[0], origin[0] },
                            { x[1] - origin[1], y[1] - origin[1], origin[1] },
                            { 0, 0, 1 } } };
}

ActLens
act_lens_of_video (const ActSpace *space, const ActCalibration *calibration, ActDot size,
                   double zoom)
{
  const ActSpace *image = calibration ? &calibration->image : space;
  ActDot scale = image->kind == ACT_SPACE_IMAGE
                     ? (ActDot){ size.x / image->width, size.y / image->height }
                     : (ActDot){ 1 / zoom, 1 / zoom };
  ActLens self = { scaling (scale), scale };

  if (calibration) {
    ActHomography onward = relate (space, &calibration->ground);
    ActHomography to_space = act_homography_chain (&calibration->to_ground, &onward);
    ActHomography to_image = act_homography_invert (&to_space);
    self.to_picture = act_homography_chain (&to_image, &self.to_picture);
  }
  return self;
}

gboolean
act_lens_place (const ActLens *self, const double *position, ActDot *dot, double jacobian[2][2])
{
  double placed[2];

  if (!act_homography_apply (&self->to_picture, position, placed, jacobian))
    return FALSE;
  *dot = (ActDot){ placed[0], placed[1] };
  return fabs (dot->x) + fabs (dot->y) < FARTHEST;
}

/* Sets @out to the point at @index as it lies in the picture. Areas grow by |det J| and lengths
 * along the line by |J t|, so widths across it grow by their ratio. */
static gboolean
place_point (const ActLens *self, const ActMapLine *line, guint index, ActMapPoint *out)
{
  const double *from = line->points[index - (index > 0)].position;
  const double *to = line->points[MIN (index + 1, line->n - 1)].position;
  double j[2][2], x = to[0] - from[0], y = to[1] - from[1];
  ActDot dot;

  if (!act_lens_place (self, line->points[index].position, &dot, j))
    return FALSE;
  double area = fabs (j[0][0] * j[1][1] - j[0][1] * j[1][0]);
  double along = hypot (j[0][0] * x + j[0][1] * y, j[1][0] * x + j[1][1] * y);
  *out = (ActMapPoint){ { dot.x, dot.y }, line->points[index].width };
  out->width *= along > 0 ? area * hypot (x, y) / along : sqrt (area);
  return TRUE;
}

/* Returns: the first stretch of @line that can be seen, in @points */
static ActMapLine
place_line (const ActLens *self, const ActMapLine *line, ActMapPoint *points)
{
  ActMapLine placed = { .points = points };

  for (guint i = 0; i < line->n; i++)
    if (place_point (self, line, i, &points[placed.n]))
      placed.n++;
    else if (placed.n > 0)
      break;
  for (guint i = 1; i < placed.n; i++)
    placed.length += act_distance (points[i - 1].position, points[i].position);
  return placed;
}

void
act_lens_draw_map (const ActLens *self, cairo_t *cr, const ActMap *map, ActColour *colours,
                   GArray *names)
{
  g_autofree ActMapActivity *activities = g_new (ActMapActivity, map->n_activities);
  g_autofree ActColour *chosen = g_new (ActColour, map->n_activities);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  ActMap placed = { .axes = 2, .activities = activities };

  for (guint i = 0; i < map->n_activities; i++) {
    ActMapActivity *activity = &activities[placed.n_activities];
    *activity = map->activities[i];
    g_ptr_array_add (lines, g_new (ActMapPoint, activity->line.n));
    activity->line = place_line (self, &activity->line, lines->pdata[i]);
    placed.n_activities += activity->line.n >= 2;
    colours[i] = ACT_COLOUR_GREY;
  }
  act_draw_backdrop (cr, &(cairo_matrix_t){ .xx = 1, .yy = 1 }, &placed, chosen, names);
  for (guint i = 0; i < placed.n_activities; i++)
    colours[act_map_find_activity (map, activities[i].id)] = chosen[i];
}

gboolean
act_lens_equal (const ActLens *a, const ActLens *b)
{
  for (guint row = 0; row < 3; row++)
    if (act_squared_distance (a->to_picture.m[row], b->to_picture.m[row]) != 0)
      return FALSE;
  return TRUE;
}
