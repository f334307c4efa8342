/* The linear assignment problem, where a row may also stay unassigned. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

#define ACT_UNASSIGNED (-1)

/**
 * act_assign:
 * @cost: @rows x @columns by rows, relative to leaving the row unassigned; so only pairs of
 *   negative cost are made
 * @choice: (out): each row's column, or %ACT_UNASSIGNED
 *
 * Gives rows distinct columns at the least total cost.
 */
void act_assign (const float *cost, guint rows, guint columns, int *choice);

G_END_DECLS
