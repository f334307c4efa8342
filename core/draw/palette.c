#include "core/draw/palette.h"
#include "core/draw/ribbon.h"
#include <math.h>

/* Lines in the same or adjacent cells are neighbours. */
#define CELL_SIZE 40.0

/* Dark enough to carry white text. Red is kept for stops. */
static const ActColour COLOURS[ACT_PALETTE_SIZE] = { 0x1f6fc4, 0xe07400, 0x0f9488, 0x8a4fc7,
                                                     0x6f9a12, 0xd1428f, 0x0b9bd1, 0x9a6132,
                                                     0x4348b5, 0xb89000, 0x98285c };

static guint
own_index (guint id)
{
  return (id - 1) % ACT_PALETTE_SIZE;
}

ActColour
act_colour_of_id (guint id)
{
  return COLOURS[own_index (id)];
}

static guint
cell_of (double coordinate)
{
  return (guint) fmod (fabs (coordinate) / CELL_SIZE, ACT_PALETTE_CELLS);
}

static float *
ink_at (ActPalette *self, ActDot dot, int right, int down)
{
  return self->ink[cell_of (dot.y + down * CELL_SIZE)][cell_of (dot.x + right * CELL_SIZE)];
}

ActColour
act_palette_choose (ActPalette *self, guint id, const ActMapLine *line, const cairo_matrix_t *view)
{
  float nearby[ACT_PALETTE_SIZE] = { 0 };
  for (guint i = 0; i < line->n; i++) {
    const float *ink = ink_at (self, act_view_place (view, line->points[i].position), 0, 0);
    for (guint colour = 0; colour < ACT_PALETTE_SIZE; colour++)
      nearby[colour] += ink[colour];
  }

  guint best = own_index (id);
  for (guint offset = 1; offset < ACT_PALETTE_SIZE; offset++)
    if (nearby[own_index (id + offset)] < nearby[best])
      best = own_index (id + offset);

  for (guint i = 0; i < line->n; i++)
    for (int cell = 0; cell < 9; cell++)
      ink_at (self, act_view_place (view, line->points[i].position), cell % 3 - 1,
              cell / 3 - 1)[best]++;
  return COLOURS[best];
}
