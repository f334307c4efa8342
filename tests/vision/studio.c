#include "tests/vision/studio.h"
#include "core/base/compare.h"
#include "core/math/assignment.h"
#include "core/math/random.h"

/* Noise is read from a table, at a random place for each row. */
#define GRAIN 65536

#define SHADOW_LIGHT 0.6
#define POLE_LUMA 90

Studio
studio_new (int width, int height, double noise)
{
  gsize n = (gsize) width * height;
  Studio self = { width,
                  height,
                  noise,
                  .light = 1,
                  .ground = g_malloc (n),
                  .pixels = g_malloc (n),
                  .grain = g_new (float, GRAIN + width),
                  .random = g_rand_new_with_seed (1) };

  for (int i = 0; i < GRAIN + width; i++)
    self.grain[i] = (float) act_random_normal (self.random);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      double u = (double) x / width, v = (double) y / width;
      self.ground[y * width + x] =
          (guint8) (125 + 15 * sin (5 * u + 3 * v) + 7 * sin (290 * u + 2 * sin (170 * v)));
    }
  return self;
}

void
studio_clear (Studio *self)
{
  g_free (self->ground);
  g_free (self->pixels);
  g_free (self->grain);
  g_rand_free (self->random);
}

static ActCells
pixels_of (const Studio *self, ActBox box)
{
  return act_grid_get_cells (&(ActGrid){ self->width, self->height }, box, 0);
}

/* A rounded rectangle in three bands, each dark or bright. */
static void
draw_actor (Studio *self, const ActDetection *actor)
{
  static const guint8 shades[] = { 25, 200, 45, 175, 15, 225, 80 };
  ActBox box = actor->box;
  ActCells cells = pixels_of (self, box);

  for (int y = cells.y0; y < cells.y1; y++)
    for (int x = cells.x0; x < cells.x1; x++) {
      float u = 2 * ((float) x + 0.5F - box.left) / box.width - 1,
            v = 2 * ((float) y + 0.5F - box.top) / box.height - 1;
      guint band = (v > -0.5) + (v > 0.2);
      if (u * u * u * u + v * v * v * v < 1)
        self->pixels[y * self->width + x] =
            shades[(actor->id + band * (1 + actor->id / 2 % 3)) % G_N_ELEMENTS (shades)];
    }
}

static void
draw_shadow (Studio *self, ActBox box)
{
  ActCells cells =
      pixels_of (self, (ActBox){ box.left + box.width / 2, box.top + 0.75F * box.height,
                                 box.width / 2 + 0.6F * box.height, 0.3F * box.height });

  for (int y = cells.y0; y < cells.y1; y++)
    for (int x = cells.x0; x < cells.x1; x++)
      self->pixels[y * self->width + x] =
          (guint8) (SHADOW_LIGHT * self->ground[y * self->width + x]);
}

static void
expose (Studio *self, int y)
{
  const float *grain = self->grain + g_rand_int_range (self->random, 0, GRAIN);
  guint8 *row = self->pixels + (gsize) y * self->width;
  float light = (float) self->light, noise = (float) self->noise;

  for (int x = 0, width = self->width; x < width; x++) {
    int value = (int) (light * (float) row[x] + noise * grain[x]);
    row[x] = CLAMP (value, 0, G_MAXUINT8);
  }
}

static int
compare_depth (gconstpointer a, gconstpointer b)
{
  float x = act_box_bottom (((const ActDetection *) a)->box),
        y = act_box_bottom (((const ActDetection *) b)->box);
  return ACT_COMPARE (x, y);
}

ActImage
studio_render (Studio *self, const ActDetection *actors, guint n)
{
  g_autoptr (GArray) sorted =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *actors), actors, n);
  ActCells pole = pixels_of (self, self->pole);

  g_array_sort (sorted, compare_depth);
  memcpy (self->pixels, self->ground, (gsize) self->width * self->height);
  for (guint i = 0; self->sunny && i < n; i++)
    draw_shadow (self, actors[i].box);
  for (guint i = 0; i < n; i++)
    draw_actor (self, &g_array_index (sorted, ActDetection, i));
  for (gsize y = pole.y0; y < (gsize) pole.y1; y++)
    memset (self->pixels + y * self->width + pole.x0, POLE_LUMA, pole.x1 - pole.x0);
  for (int y = 0; y < self->height; y++)
    expose (self, y);
  return (ActImage){ self->pixels, self->width, self->height, self->width, 1 };
}

void
score_add (Score *self, ActBox view, const ActDetection *actors, guint n, const GArray *found)
{
  self->boxes += found->len;
  for (guint i = 0; i < n; i++) {
    ActBox seen = act_box_intersect (actors[i].box, view);
    gboolean matched = FALSE;
    for (guint j = 0; j < found->len; j++) {
      const ActDetection *other = &g_array_index (found, ActDetection, j);
      if (other->has_id && other->id < MAX_ACTORS && act_box_overlap (seen, other->box) >= 0.5) {
        self->together[actors[i].id][other->id]--;
        matched = TRUE;
      }
    }
    self->boxes += matched || act_box_area (seen) > act_box_area (actors[i].box) / 2;
  }
}

double
score_get_idf1 (const Score *self)
{
  int choice[MAX_ACTORS];
  double matched = 0;

  act_assign (self->together[0], MAX_ACTORS, MAX_ACTORS, choice);
  for (guint i = 0; i < MAX_ACTORS; i++)
    matched -= choice[i] == ACT_UNASSIGNED ? 0 : self->together[i][choice[i]];
  return 2 * matched / self->boxes;
}
