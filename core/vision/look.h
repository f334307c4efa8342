/* What an object looks like: luma and silhouette at a lattice of points across its box. That finds
 * it where its blob does not, among others or partly hidden. */
#pragma once
#include "core/vision/box-filter.h"
#include "core/vision/image.h"
G_BEGIN_DECLS

#define ACT_LOOK_COLUMNS 10
#define ACT_LOOK_ROWS 14

/* Start it zeroed. */
typedef struct {
  float luma[ACT_LOOK_ROWS][ACT_LOOK_COLUMNS];
  float cover[ACT_LOOK_ROWS][ACT_LOOK_COLUMNS]; /* how often the point is on the object */
} ActLook;

/* How well a look fits a place, as shares of its silhouette. */
typedef struct {
  ActBox box;
  float visible; /* on changed cells that nobody has claimed */
  float hidden;  /* on claimed cells */
  float alike;   /* visible, and of the same luma */
} ActLookFit;

/* Moves a share @rate of the way to what is in @box. */
void act_look_learn (ActLook *self, const ActGrid *grid, ActBox box, float rate);

ActLookFit act_look_fit (const ActLook *self, const ActGrid *grid, ActBox box);

/* Returns: the likeliest place, given also where @expected has the object */
ActLookFit act_look_find (const ActLook *self, const ActGrid *grid, const ActBoxFilter *expected);

/* Claims the changed cells of its silhouette in @box. */
void act_look_claim (const ActLook *self, ActGrid *grid, ActBox box);

G_END_DECLS
