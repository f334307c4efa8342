/* Each object is first looked for by its look, the nearest to the camera first, and claims the
 * cells it covers. One that has blobs to itself is then measured by them, and learns its look. One
 * that shares a blob keeps its size and look, and goes by the fit. Blobs that are left over go to
 * objects that are out of sight, by optimal assignment, or else begin new ones. */
#include "core/vision/crowd.h"
#include "core/vision/assignment.h"
#include "core/vision/associator.h"
#include "core/vision/blobs.h"
#include "core/vision/look.h"
#include <math.h>

#define LEAST_FIT 0.3F
#define LEAST_VISIBLE 0.15F
#define LEAST_COMMON 0.4F
#define GROWTH 1.25F
#define SIZE_MEMORY 0.4F
#define LOOK_MEMORY 1.0F
#define MEMORY 3.0F
#define PROBATION 3.0F
#define TRAVEL 0.3F
#define YOUTH 0.5F
#define GATE 22.0F
#define LEAST_HITS 3

typedef struct {
  ActBoxFilter filter;
  ActLook look;
  guint64 id;               /* 0 until it has travelled */
  ActBox rest;              /* where it was when it last got somewhere */
  float age, still, unseen; /* seconds since it began, was at `rest`, and was in sight */

  ActFit fit;      /* the rest is about this frame */
  int blob;        /* the one that it is mostly in, or %ACT_UNASSIGNED */
  ActBox measured; /* round the blobs that it has to itself */
} Object;

struct _ActCrowd {
  ActGrid *grid;
  float parked;
  GArray *objects;
  guint64 last_id;
};

/* One frame's work. */
typedef struct {
  ActCrowd *crowd;
  float dt;
  const ActBlob *blobs;
  guint n_blobs;
  guint *users; /* how many objects are in each blob */
} Pass;

#define FOR_OBJECTS(crowd, object)                                                                 \
  for (Object *object = (Object *) (gpointer) (crowd)->objects->data;                              \
       (object) && (object) < &g_array_index ((crowd)->objects, Object, (crowd)->objects->len);    \
       (object)++)

ActCrowd *
act_crowd_new (ActGrid *grid, float parked)
{
  ActCrowd *self = g_new (ActCrowd, 1);
  *self = (ActCrowd){ grid, parked, g_array_new (FALSE, FALSE, sizeof (Object)) };
  return self;
}

void
act_crowd_free (ActCrowd *self)
{
  g_array_unref (self->objects);
  g_free (self);
}

void
act_crowd_forget (ActCrowd *self)
{
  g_array_set_size (self->objects, 0);
}

static float
common_area (ActBox a, ActBox b)
{
  return act_box_area (act_box_intersect (a, b));
}

static gboolean
is_at_border (const ActGrid *grid, ActBox box)
{
  return box.left < 1 || box.top < 1 || act_box_right (box) > (float) grid->width - 1
         || act_box_bottom (box) > (float) grid->height - 1;
}

/* Lower in the image is nearer. Those that may yet prove to be noise come last. */
static int
compare_depth (gconstpointer a, gconstpointer b)
{
  const Object *x = a, *y = b;
  float p = x->filter.centre[1] + x->filter.height / 2,
        q = y->filter.centre[1] + y->filter.height / 2;
  if (!x->id != !y->id)
    return x->id ? -1 : 1;
  return (p < q) - (p > q);
}

static int
find_main_blob (const Pass *pass, ActBox box)
{
  int best = ACT_UNASSIGNED;
  float most = 0;

  for (guint i = 0; i < pass->n_blobs; i++) {
    const ActBlob *blob = &pass->blobs[i];
    float common = common_area (box, blob->box);
    float cells = common * (float) blob->area / act_box_area (blob->box);
    if (cells > most
        && common >= LEAST_COMMON * MIN (act_box_area (box), act_box_area (blob->box))) {
      most = cells;
      best = (int) i;
    }
  }
  return best;
}

static void
locate (Pass *pass, Object *object)
{
  ActGrid *grid = pass->crowd->grid;
  ActFit fit = object->fit = act_look_find (&object->look, grid, &object->filter);

  object->measured = (ActBox){ 0 };
  object->blob = ACT_UNASSIGNED;
  if (fit.visible + fit.hidden < LEAST_FIT || (!object->id && fit.visible < fit.hidden))
    return;
  object->blob = find_main_blob (pass, fit.box);
  if (object->blob == ACT_UNASSIGNED)
    return;
  pass->users[object->blob]++;
  act_look_claim (&object->look, grid, fit.box);
}

static gboolean
is_alone (const Pass *pass, const Object *object)
{
  return object->blob != ACT_UNASSIGNED && pass->users[object->blob] == 1;
}

/* Takes the further blobs that are pieces of @object, as on the other side of a pole. */
static void
gather (Pass *pass, Object *object)
{
  ActBox expected = object->fit.box;

  object->measured = pass->blobs[object->blob].box;
  for (guint i = 0; i < pass->n_blobs; i++) {
    ActBox piece = pass->blobs[i].box, both = act_box_unite (object->measured, piece);
    if (pass->users[i] == 0 && common_area (piece, expected) >= LEAST_COMMON * act_box_area (piece)
        && both.width <= MAX (object->measured.width, 1.1F * expected.width + 1)
        && both.height <= MAX (object->measured.height, GROWTH * expected.height + 1)) {
      object->measured = both;
      pass->users[i] = 1;
    }
  }
}

/* Whether @object needs a blob: it has none, or is wholly behind another object. */
static gboolean
is_missing (const Pass *pass, const Object *object)
{
  return object->blob == ACT_UNASSIGNED || (!is_alone (pass, object) && object->fit.visible < 0.5F);
}

static float
recovery_cost (const Pass *pass, const Object *object, ActBox box)
{
  float surprise = act_box_filter_get_surprise (&object->filter, box);
  if (surprise >= GATE + 10.0F / 2)
    return 0;
  ActFit fit = act_look_fit (&object->look, pass->crowd->grid, box);
  return surprise - GATE + 10.0F * (0.5F - fit.alike) + (object->id ? 0 : 5.0F);
}

static void
recover (Pass *pass)
{
  GArray *objects = pass->crowd->objects;
  g_autofree float *cost = g_new0 (float, (gsize) objects->len * pass->n_blobs + 1);
  int choice[ACT_MAX_CROWD];

  for (gsize i = 0; i < objects->len; i++) {
    const Object *object = &g_array_index (objects, Object, i);
    for (guint j = 0; is_missing (pass, object) && j < pass->n_blobs; j++)
      if (pass->users[j] == 0)
        cost[i * pass->n_blobs + j] = recovery_cost (pass, object, pass->blobs[j].box);
  }
  act_assign (cost, objects->len, pass->n_blobs, choice);
  for (guint i = 0; i < objects->len; i++)
    if (choice[i] != ACT_UNASSIGNED) {
      Object *object = &g_array_index (objects, Object, i);
      if (object->blob != ACT_UNASSIGNED)
        pass->users[object->blob]--;
      object->blob = choice[i];
      object->fit.box = object->measured = pass->blobs[choice[i]].box;
      pass->users[choice[i]] = 1;
    }
}

/* Returns: the start nearest to @start at which a side of @length lies within the span from @low
 * that is @span long, or else covers it */
static float
confine (float start, float length, float low, float span)
{
  float other = low + span - length;
  return CLAMP (start, MIN (low, other), MAX (low, other));
}

static ActBox
confine_box (ActBox box, ActBox bounds)
{
  return (ActBox){ confine (box.left, box.width, bounds.left, bounds.width),
                   confine (box.top, box.height, bounds.top, bounds.height), box.width,
                   box.height };
}

static float
share_for (const Pass *pass, float memory)
{
  return -expm1f (-pass->dt / memory);
}

static gboolean
is_similar (float a, float b)
{
  return a <= GROWTH * b + 1 && b <= GROWTH * a + 1;
}

/* A blob of the wrong size is part of the object, or holds something else too. Then the fit places
 * the object, and its size only creeps. An object that is coming into view has no size yet. */
static void
measure (Pass *pass, Object *object)
{
  ActBoxFilter *filter = &object->filter;
  ActBox box = object->measured;
  gboolean emerging = object->age < YOUTH || is_at_border (pass->crowd->grid, box);
  float trust = emerging ? 1 : share_for (pass, SIZE_MEMORY);

  if (!emerging) {
    ActBox fitted = confine_box (object->fit.box, box);
    float creep = 0.3F;
    if (!is_similar (box.width, filter->width)) {
      box.width = fitted.width + creep * (box.width - fitted.width);
      box.left = fitted.left + creep * (box.left - fitted.left);
    }
    if (!is_similar (box.height, filter->height)) {
      box.height = fitted.height + creep * (box.height - fitted.height);
      box.top = fitted.top + creep * (box.top - fitted.top);
    }
  }
  act_box_filter_update (filter, box, trust);
  act_look_learn (&object->look, pass->crowd->grid,
                  emerging ? box : act_box_filter_get_box (filter),
                  emerging ? 0.5F : share_for (pass, LOOK_MEMORY));
}

static gboolean
has_left (const Object *object, ActBox box)
{
  float far = TRAVEL * act_box_filter_get_size (&object->filter) + 1;
  float left = box.left - object->rest.left,
        right = act_box_right (box) - act_box_right (object->rest);
  float top = box.top - object->rest.top,
        bottom = act_box_bottom (box) - act_box_bottom (object->rest);
  return MIN (left, right) > far || MAX (left, right) < -far || MIN (top, bottom) > far
         || MAX (top, bottom) < -far;
}

static void
update (Pass *pass, Object *object)
{
  object->age += pass->dt;
  object->still += pass->dt;
  object->unseen += pass->dt;
  if (object->blob == ACT_UNASSIGNED) {
    for (guint a = 0; a < 2; a++)
      object->filter.velocity[a] *= 1 - share_for (pass, 2.0F);
    return;
  }
  if (is_alone (pass, object) && object->measured.width > 0)
    measure (pass, object);
  else
    act_box_filter_update (&object->filter,
                           confine_box (object->fit.box, pass->blobs[object->blob].box), 0);
  if (is_alone (pass, object) || object->fit.visible >= LEAST_VISIBLE)
    object->unseen = 0;

  ActBox box = act_box_filter_get_box (&object->filter);
  if (object->filter.hits >= LEAST_HITS && has_left (object, box)) {
    object->rest = box;
    object->still = 0;
    if (!object->id)
      object->id = ++pass->crowd->last_id;
  }
}

static gboolean
is_gone (const ActCrowd *self, const Object *object)
{
  ActBox box = act_box_filter_get_box (&object->filter);

  if (!object->id)
    return object->unseen > 0 || object->still > PROBATION;
  return object->unseen > MEMORY || object->still > self->parked
         || (object->blob == ACT_UNASSIGNED && is_at_border (self->grid, box));
}

static void
begin_object (ActCrowd *self, ActBox box)
{
  Object object = { .rest = box };

  act_box_filter_start (&object.filter, box);
  act_look_learn (&object.look, self->grid, box, 1);
  g_array_append_val (self->objects, object);
}

void
act_crowd_step (ActCrowd *self, float dt, const GArray *blobs)
{
  g_autofree guint *users = g_new0 (guint, blobs->len + 1);
  Pass pass = { self, dt, (const ActBlob *) (gpointer) blobs->data, blobs->len, users };

  FOR_OBJECTS (self, object)
  act_box_filter_predict (&object->filter, dt);
  g_array_sort (self->objects, compare_depth);
  FOR_OBJECTS (self, object)
  locate (&pass, object);
  FOR_OBJECTS (self, object)
  if (is_alone (&pass, object))
    gather (&pass, object);
  recover (&pass);
  FOR_OBJECTS (self, object)
  update (&pass, object);

  for (guint i = self->objects->len; i-- > 0;)
    if (is_gone (self, &g_array_index (self->objects, Object, i)))
      g_array_remove_index (self->objects, i);
  for (guint i = 0; i < blobs->len && self->objects->len < ACT_MAX_CROWD; i++)
    if (users[i] == 0)
      begin_object (self, pass.blobs[i].box);
}

gboolean
act_crowd_holds (const ActCrowd *self, ActBox box)
{
  FOR_OBJECTS (self, object)
  if (object->id
      && common_area (box, act_box_filter_get_box (&object->filter)) > act_box_area (box) / 2)
    return TRUE;
  return FALSE;
}

static void
mark (ActGrid *grid, const Object *object, guint8 claim)
{
  ActCells cells = act_grid_get_cells (
      grid, act_box_unite (act_box_filter_get_box (&object->filter), object->fit.box), 2);

  for (int y = cells.y0; y < cells.y1; y++)
    for (int x = cells.x0; x < cells.x1; x++) {
      guint8 *cell = &grid->mask[y * grid->width + x];
      *cell = (*cell & ~ACT_CELL_CLAIMED) | claim;
    }
}

void
act_crowd_shield (ActCrowd *self)
{
  FOR_OBJECTS (self, object)
  if (!object->id)
    mark (self->grid, object, 0);
  FOR_OBJECTS (self, object)
  if (object->id && object->blob != ACT_UNASSIGNED)
    mark (self->grid, object, ACT_CELL_CLAIMED);
}

void
act_crowd_report (const ActCrowd *self, float x, float y, GArray *detections)
{
  FOR_OBJECTS (self, object)
  if (object->id && object->blob != ACT_UNASSIGNED) {
    ActDetection detection = { act_box_scale (act_box_filter_get_box (&object->filter), x, y), NULL,
                               TRUE, object->id };
    g_array_append_val (detections, detection);
  }
}
