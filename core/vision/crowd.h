/* The objects that explain a mask's blobs, followed as they merge, part, hide and stand still. */
#pragma once
#include "core/vision/background.h"
G_BEGIN_DECLS

/* The most objects that are followed at once. */
#define ACT_MAX_CROWD 256

typedef struct _ActCrowd ActCrowd;

/* It borrows @grid. An object that stands still for @parked seconds is let go. */
ActCrowd *act_crowd_new (ActGrid *grid, float parked);
void act_crowd_free (ActCrowd *self);

/* Drops every object. Their ids are not used again. */
void act_crowd_forget (ActCrowd *self);

/* Follows the objects into the grid's @blobs (#ActBlob), @dt seconds on. */
void act_crowd_step (ActCrowd *self, float dt, const GArray *blobs);

/* Whether most of @box is within an object that has been seen to travel. */
gboolean act_crowd_holds (const ActCrowd *self, ActBox box);

/* Gives to @background the objects that have stood still for too long, and leaves claimed just
 * those cells that it must not learn. */
void act_crowd_shield (ActCrowd *self, ActBackground *background);

/* Appends an #ActDetection for each object in sight, with its box scaled by @x and @y. */
void act_crowd_report (const ActCrowd *self, float x, float y, GArray *detections);

G_END_DECLS
