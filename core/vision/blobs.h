/* The connected regions of a mask. */
#pragma once
#include "core/vision/image.h"
G_BEGIN_DECLS

typedef struct {
  ActBox box;
  int area; /* in cells */
} ActBlob;

/* Returns: (transfer full) (element-type ActBlob): the 8-connected regions of changed cells that
 * have at least @least_area of them, from the top down */
GArray *act_blobs_find (const ActGrid *grid, int least_area);

/* Adds @other to @self. */
void act_blob_join (ActBlob *self, const ActBlob *other);

G_END_DECLS
