/* Finds the lines that pass near a point, in a time that does not grow with the scene. */
#pragma once
#include "core/learners/gp/line.h"
G_BEGIN_DECLS

#define ACT_MAX_HITS 64

typedef struct {
  guint line; /* in the order added */
  ActProjection projection;
} ActHit;

typedef struct _ActIndex ActIndex;

ActIndex *act_index_new (void);
void act_index_free (ActIndex *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActIndex, act_index_free)

/* Takes a reference to @line, which may afterwards move by about its own width.
 *
 * Returns: its number */
guint act_index_add (ActIndex *self, ActLine *line);

guint act_index_get_size (const ActIndex *self);
ActLine *act_index_get_line (const ActIndex *self, guint number);

/* Finds each passage of a line within four deviations of @position, and perhaps some others.
 * Those that run against @heading may be left out; it is zero to take any.
 *
 * Returns: the number of @hits */
guint act_index_find (const ActIndex *self, const double *position, const double *heading,
                      ActHit hits[ACT_MAX_HITS]);

G_END_DECLS
