/* Colours for the lines of a map, so that neighbours differ. */
#pragma once
#include "core/draw/pen.h"
#include "core/model/map.h"
G_BEGIN_DECLS

#define ACT_PALETTE_SIZE 11
#define ACT_PALETTE_CELLS 32

/* How much of each colour lies in each cell of a grid that repeats across the picture. Start it
 * zeroed. */
typedef struct {
  float ink[ACT_PALETTE_CELLS][ACT_PALETTE_CELLS][ACT_PALETTE_SIZE];
} ActPalette;

/* The colour that the activity or route @id has unless a neighbour has taken it. */
ActColour act_colour_of_id (guint id);

/* Takes the colour of @id, or else the one least used near @line. */
ActColour act_palette_choose (ActPalette *self, guint id, const ActMapLine *line,
                              const cairo_matrix_t *view);

G_END_DECLS
