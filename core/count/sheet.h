/* The rows that bins which are written together share: every movement by every class, in order. */
#pragma once
#include "core/count/bins.h"
#include "core/count/movement.h"
G_BEGIN_DECLS

typedef struct _ActSheet ActSheet;

/* Returns: (transfer full): a sheet with the routes of @map, and the set of interned @classes.
 * Neither those nor @gazetteer may change while it is in use. */
ActSheet *act_sheet_new (const ActMap *map, const ActGazetteer *gazetteer, GHashTable *classes);
void act_sheet_free (ActSheet *self);

/* Adds the movements of @bin. Do so for every bin before any is written. */
void act_sheet_include (ActSheet *self, const ActBin *bin);

/* Appends a count event to @frame for each row of @bin. */
void act_sheet_write (const ActSheet *self, const ActBin *bin, ActFrame *frame);

G_END_DECLS
