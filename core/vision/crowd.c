/* Each figure is first looked for by its look, the nearest to the camera first, and claims the
 * cells it covers. One that has blobs to itself is then measured by them, and learns its look. One
 * that shares a blob goes by the fit. Blobs that are left over go to
 * figures that are out of sight, by optimal assignment, or else begin new ones. */
#include "core/vision/crowd.h"
#include "core/math/assignment.h"
#include "core/vision/associator.h"
#include "core/vision/blobs.h"
#include "core/vision/figure.h"

/* A figure is found if this share of its silhouette is on changed cells. In company it is in sight
 * if the second share is not hidden, and takes a spare blob if less than the third is. */
#define LEAST_FIT 0.3F
#define LEAST_VISIBLE 0.15F
#define WELL_VISIBLE 0.5F

/* A box is in a blob, or a blob in a box, if they have this share of the smaller in common. */
#define LEAST_COMMON 0.4F

/* A piece with this share of the main blob's cells could be an object of its own. */
#define LARGE_PIECE 0.3F

/* A figure is out of sight with this share of it inside a nearer one, or one so many times larger.
 */
#define ENCLOSED 0.7F
#define LARGER 1.5F

/* The surprise beyond which a blob is a new object; what a wholly different look adds to it, over a
 * wholly alike one; and what it adds not to have travelled. */
#define GATE 22.0F
#define UNLIKE_SURPRISE 10.0F
#define UNPROVEN_SURPRISE 5.0F

/* Seconds for which a figure is kept out of sight, and for which a new one may fail to travel. */
#define MEMORY 2.0F
#define PROBATION 5.0F

/* A figure keeps its look if this share of it stays alike. */
#define STEADY 0.5F

/* Cells round a figure that the background does not learn. */
#define MARGIN 2

struct _ActCrowd {
  ActGrid *grid;
  float parked;
  GArray *figures;
  guint64 last_id;
};

/* One frame's work. */
typedef struct {
  ActCrowd *crowd;
  float dt;
  const ActBlob *blobs;
  guint n_blobs;
  guint *users; /* how many figures are in each blob */
} Pass;

#define FOR_FIGURES(crowd, figure)                                                                 \
  for (ActFigure * (figure) = (ActFigure *) (gpointer) (crowd)->figures->data;                     \
       (figure) && (figure) < &g_array_index ((crowd)->figures, ActFigure, (crowd)->figures->len); \
       (figure)++)

ActCrowd *
act_crowd_new (ActGrid *grid, float parked)
{
  ActCrowd *self = g_new (ActCrowd, 1);
  *self = (ActCrowd){ grid, parked, g_array_new (FALSE, FALSE, sizeof (ActFigure)) };
  return self;
}

void
act_crowd_free (ActCrowd *self)
{
  g_array_unref (self->figures);
  g_free (self);
}

void
act_crowd_forget (ActCrowd *self)
{
  g_array_set_size (self->figures, 0);
}

static float
common_area (ActBox a, ActBox b)
{
  return act_box_area (act_box_intersect (a, b));
}

/* Lower in the image is nearer. Those that may yet prove to be noise come last. */
static int
compare_depth (gconstpointer a, gconstpointer b)
{
  const ActFigure *x = a, *y = b;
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
locate (Pass *pass, ActFigure *figure)
{
  ActGrid *grid = pass->crowd->grid;
  ActLookFit fit = figure->fit = act_look_find (&figure->look, grid, &figure->filter);

  figure->measured = (ActBox){ 0 };
  figure->blob = ACT_UNASSIGNED;
  if (fit.visible + fit.hidden < LEAST_FIT || (!figure->id && fit.visible < fit.hidden))
    return;
  figure->blob = find_main_blob (pass, fit.box);
  if (figure->blob == ACT_UNASSIGNED)
    return;
  pass->users[figure->blob]++;
  act_look_claim (&figure->look, grid, fit.box);
}

static gboolean
is_alone (const Pass *pass, const ActFigure *figure)
{
  return figure->blob != ACT_UNASSIGNED && pass->users[figure->blob] == 1;
}

/* Takes the further blobs that are pieces of @figure, as on the other side of a pole. */
static void
gather (Pass *pass, ActFigure *figure)
{
  const ActBlob *body = &pass->blobs[figure->blob];
  ActBox expected = figure->fit.box;
  gboolean divided = FALSE;

  figure->measured = body->box;
  for (guint i = 0; i < pass->n_blobs; i++) {
    ActBox piece = pass->blobs[i].box, both = act_box_unite (figure->measured, piece);
    if (pass->users[i] > 0 || common_area (piece, expected) < LEAST_COMMON * act_box_area (piece))
      continue;
    gboolean large = (float) pass->blobs[i].area >= LARGE_PIECE * (float) body->area;
    divided |= large;
    if (large && act_figure_comes_apart (figure, figure->measured, piece)) {
      figure->age = 0;
    } else if (both.height <= MAX (figure->measured.height, ACT_GROWTH * expected.height + 1)) {
      figure->measured = both;
      pass->users[i] = 1;
    }
  }
  if (!divided)
    figure->rift = 0;
}

/* Whether @figure needs a blob: it has none, or is wholly behind another. */
static gboolean
is_missing (const Pass *pass, const ActFigure *figure)
{
  return figure->blob == ACT_UNASSIGNED
         || (!is_alone (pass, figure) && figure->fit.visible < WELL_VISIBLE);
}

static float
recovery_cost (const Pass *pass, const ActFigure *figure, ActBox box)
{
  float surprise = act_box_filter_get_surprise (&figure->filter, box);
  if (surprise >= GATE + UNLIKE_SURPRISE / 2)
    return 0;
  ActLookFit fit = act_look_fit (&figure->look, pass->crowd->grid, box);
  return surprise - GATE + UNLIKE_SURPRISE * (0.5F - fit.alike)
         + (figure->id ? 0 : UNPROVEN_SURPRISE);
}

static void
recover (Pass *pass)
{
  GArray *figures = pass->crowd->figures;
  g_autofree float *cost = g_new0 (float, (gsize) figures->len * pass->n_blobs + 1);
  int choice[ACT_MAX_CROWD];

  for (gsize i = 0; i < figures->len; i++) {
    const ActFigure *figure = &g_array_index (figures, ActFigure, i);
    for (guint j = 0; is_missing (pass, figure) && j < pass->n_blobs; j++)
      if (pass->users[j] == 0)
        cost[i * pass->n_blobs + j] = recovery_cost (pass, figure, pass->blobs[j].box);
  }
  act_assign (cost, figures->len, pass->n_blobs, choice);
  for (guint i = 0; i < figures->len; i++)
    if (choice[i] != ACT_UNASSIGNED) {
      ActFigure *figure = &g_array_index (figures, ActFigure, i);
      if (figure->blob != ACT_UNASSIGNED)
        pass->users[figure->blob]--;
      figure->blob = choice[i];
      figure->fit.box = figure->measured = pass->blobs[choice[i]].box;
      pass->users[choice[i]] = 1;
    }
}

static gboolean
is_enclosed (const ActCrowd *self, const ActFigure *figure)
{
  FOR_FIGURES (self, other)
    if (other != figure && other->id && other->blob == figure->blob
        && common_area (figure->fit.box, other->fit.box) > ENCLOSED * act_box_area (figure->fit.box)
        && (other < figure
            || act_box_area (other->fit.box) > LARGER * act_box_area (figure->fit.box)))
      return TRUE;
  return FALSE;
}

static void
update_in_company (Pass *pass, ActFigure *figure)
{
  ActBox company = { 0 };

  FOR_FIGURES (pass->crowd, other)
    if (other->blob == figure->blob)
      company = act_box_unite (company, other->fit.box);
  act_figure_measure_in_company (figure, pass->crowd->grid, pass->dt, pass->blobs[figure->blob].box,
                                 company);
  if (figure->fit.visible >= LEAST_VISIBLE && !is_enclosed (pass->crowd, figure))
    figure->unseen = 0;
}

static void
update (Pass *pass, ActFigure *figure)
{
  if (figure->measured.width > 0) {
    act_figure_measure (figure, pass->crowd->grid, pass->dt);
    figure->unseen = 0;
  } else if (figure->blob != ACT_UNASSIGNED) {
    update_in_company (pass, figure);
  }
  /* Only by itself can a new figure prove to be an object. */
  if (figure->blob != ACT_UNASSIGNED && (figure->id || figure->measured.width > 0)
      && act_figure_travel (figure, pass->crowd->grid) && !figure->id)
    figure->id = ++pass->crowd->last_id;
}

static gboolean
is_gone (const ActCrowd *self, const ActFigure *figure)
{
  ActBox box = act_figure_get_box (figure);

  if (!figure->id)
    return figure->unseen > 0;
  return figure->unseen > MEMORY
         || (figure->blob == ACT_UNASSIGNED && act_grid_is_at_border (self->grid, box));
}

static void
begin_figure (ActCrowd *self, ActBox box)
{
  ActFigure figure;

  act_figure_start (&figure, self->grid, box);
  g_array_append_val (self->figures, figure);
}

void
act_crowd_step (ActCrowd *self, float dt, const GArray *blobs)
{
  g_autofree guint *users = g_new0 (guint, blobs->len + 1);
  Pass pass = { self, dt, (const ActBlob *) (gpointer) blobs->data, blobs->len, users };

  FOR_FIGURES (self, figure)
    act_figure_predict (figure, dt);
  g_array_sort (self->figures, compare_depth);
  FOR_FIGURES (self, figure)
    locate (&pass, figure);
  FOR_FIGURES (self, figure)
    if (is_alone (&pass, figure))
      gather (&pass, figure);
  recover (&pass);
  FOR_FIGURES (self, figure)
    update (&pass, figure);

  for (guint i = self->figures->len; i-- > 0;)
    if (is_gone (self, &g_array_index (self->figures, ActFigure, i)))
      g_array_remove_index (self->figures, i);
  for (guint i = 0; i < blobs->len && self->figures->len < ACT_MAX_CROWD; i++)
    if (users[i] == 0)
      begin_figure (self, pass.blobs[i].box);
}

gboolean
act_crowd_holds (const ActCrowd *self, ActBox box)
{
  FOR_FIGURES (self, figure)
    if (figure->id && common_area (box, act_figure_get_box (figure)) > act_box_area (box) / 2)
      return TRUE;
  return FALSE;
}

static gboolean
has_settled (const ActCrowd *self, const ActFigure *figure)
{
  return figure->still > (figure->id ? self->parked : PROBATION);
}

/* What has not travelled yet may be leaves or water, which the background should learn. Those do
 * not keep their look. */
static gboolean
is_shielded (const ActCrowd *self, const ActFigure *figure)
{
  return figure->blob != ACT_UNASSIGNED && !has_settled (self, figure)
         && (figure->id || figure->fit.alike > STEADY);
}

static ActBox
get_extent (const ActFigure *figure)
{
  return act_box_unite (act_figure_get_box (figure), figure->measured);
}

static void
mark (ActGrid *grid, const ActFigure *figure, guint8 claim)
{
  ActCells cells = act_grid_get_cells (grid, get_extent (figure), MARGIN);

  ACT_FOR_CELLS (grid, cells, i)
    grid->mask[i] = (grid->mask[i] & ~ACT_CELL_CLAIMED) | claim;
}

void
act_crowd_shield (ActCrowd *self, ActBackground *background)
{
  FOR_FIGURES (self, figure)
    if (!is_shielded (self, figure))
      mark (self->grid, figure, 0);
  FOR_FIGURES (self, figure)
    if (is_shielded (self, figure))
      mark (self->grid, figure, ACT_CELL_CLAIMED);
  for (guint i = self->figures->len; i-- > 0;) {
    const ActFigure *figure = &g_array_index (self->figures, ActFigure, i);
    if (has_settled (self, figure)) {
      act_background_absorb (background, get_extent (figure));
      g_array_remove_index (self->figures, i);
    }
  }
}

void
act_crowd_report (const ActCrowd *self, float x, float y, GArray *detections)
{
  FOR_FIGURES (self, figure)
    if (figure->id && figure->blob != ACT_UNASSIGNED) {
      ActDetection detection = { act_box_scale (act_figure_get_box (figure), x, y), NULL, TRUE,
                                 figure->id };
      g_array_append_val (detections, detection);
    }
}
