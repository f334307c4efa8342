#include "core/vision/motion.h"
#include "core/track/course.h"
#include "core/vision/background.h"
#include "core/vision/blobs.h"
#include "core/vision/crowd.h"
#include "core/vision/illusions.h"
#include <math.h>

/* The grid has no more cells than this unless told to, which bounds the cost at any resolution. */
#define MAX_CELLS (480 * 270)

/* Fewer cells than this are noise. */
#define LEAST_AREA 8

/* Past this many blobs, the rest are left to the background. */
#define MAX_BLOBS 512

/* One blob above another is part of it across a gap of this share of their height, if they
 * have the second share of the narrower one in common. */
#define MAX_GAP 0.2F
#define LEAST_COMMON 0.6F

/* If this share of the grid has changed, the camera has moved or the scene is lit anew. */
#define UPHEAVAL 0.6

struct _ActMotionDetector {
  guint cell;
  ActGrid grid;
  ActBackground *background;
  ActCrowd *crowd;
  gint64 time;
  int image_width, image_height;
};

ActMotionDetector *
act_motion_detector_new (guint cell, double parked)
{
  ActMotionDetector *self = g_new0 (ActMotionDetector, 1);
  self->cell = cell;
  self->crowd = act_crowd_new (&self->grid, (float) parked);
  return self;
}

void
act_motion_detector_free (ActMotionDetector *self)
{
  g_clear_pointer (&self->background, act_background_free);
  act_crowd_free (self->crowd);
  g_free (self->grid.luma);
  g_free (self->grid.ground);
  g_free (self->grid.mask);
  g_free (self);
}

static void
make_grid (ActMotionDetector *self, const ActImage *image)
{
  int cell = self->cell ? (int) self->cell
                        : (int) ceil (sqrt ((double) image->width * image->height / MAX_CELLS));
  ActGrid *grid = &self->grid;

  grid->width = MAX (image->width / cell, 1);
  grid->height = MAX (image->height / cell, 1);
  grid->luma = g_new (float, (gsize) grid->width * grid->height);
  grid->ground = g_new (float, (gsize) grid->width * grid->height);
  grid->mask = g_new0 (guint8, (gsize) grid->width * grid->height);
}

static void
start_afresh (ActMotionDetector *self)
{
  g_clear_pointer (&self->background, act_background_free);
  self->background = act_background_new (&self->grid);
  act_crowd_forget (self->crowd);
}

/* A belt or a collar of the ground's luma cuts a person in two. */
static gboolean
are_stacked (ActBox a, ActBox b)
{
  ActBox both = act_box_unite (a, b);
  float gap = both.height - a.height - b.height, common = a.width + b.width - both.width;
  return gap <= MAX_GAP * both.height && common >= LEAST_COMMON * MIN (a.width, b.width);
}

static void
join_fragments (GArray *blobs)
{
  for (guint i = 0; i < blobs->len; i++)
    for (guint j = i + 1; j < blobs->len; j++) {
      ActBlob *a = &g_array_index (blobs, ActBlob, i), *b = &g_array_index (blobs, ActBlob, j);
      if (are_stacked (a->box, b->box)) {
        act_blob_join (a, b);
        g_array_remove_index (blobs, j);
        j = i;
      }
    }
}

static GArray *
find_blobs (const ActMotionDetector *self)
{
  GArray *blobs = act_blobs_find (&self->grid, LEAST_AREA);
  return g_array_set_size (blobs, MIN (blobs->len, MAX_BLOBS));
}

/* Returns: how many cells had changed */
static int
drop_illusions (ActMotionDetector *self)
{
  g_autoptr (GArray) blobs = find_blobs (self);
  int area = 0;

  for (guint i = 0; i < blobs->len; i++) {
    const ActBlob *blob = &g_array_index (blobs, ActBlob, i);
    area += blob->area;
    if (!act_crowd_holds (self->crowd, blob->box) && act_grid_shows_ghost (&self->grid, blob->box))
      act_background_absorb (self->background, blob->box);
    else
      act_grid_drop_shadows (&self->grid, blob->box);
  }
  return area;
}

static void
follow (ActMotionDetector *self, float dt, gboolean resized)
{
  ActGrid *grid = &self->grid;

  act_background_subtract (self->background);
  if (drop_illusions (self) > UPHEAVAL * grid->width * grid->height) {
    start_afresh (self);
    return;
  }
  g_autoptr (GArray) blobs = find_blobs (self);
  join_fragments (blobs);
  act_crowd_step (self->crowd, dt, blobs);
  act_crowd_shield (self->crowd, self->background);
  /* Another resolution blurs every edge differently. */
  if (resized)
    act_background_absorb (self->background,
                           (ActBox){ 0, 0, (float) grid->width, (float) grid->height });
  act_background_learn (self->background, dt);
}

void
act_motion_detector_step (ActMotionDetector *self, gint64 time, const ActImage *image,
                          GArray *detections)
{
  if (!self->background)
    make_grid (self, image);
  act_grid_sample (&self->grid, image);
  if (!self->background || time <= self->time)
    start_afresh (self);
  else
    follow (self, (float) act_seconds_between (self->time, time),
            image->width != self->image_width || image->height != self->image_height);
  self->time = time;
  self->image_width = image->width;
  self->image_height = image->height;
  act_crowd_report (self->crowd, (float) image->width / (float) self->grid.width,
                    (float) image->height / (float) self->grid.height, detections);
}
