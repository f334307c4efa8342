/* The Hungarian method by shortest augmenting paths: rows are added one at a time, and prices u and
 * v keep the reduced costs c - u - v from being negative. Each row has a spare column of no cost,
 * which stands for leaving it out. O(n^3) at worst, and O(n^2) when few rows compete. */
#include "core/math/assignment.h"
#include <math.h>

typedef struct {
  double price, distance;
  int row;      /* that holds it, or %ACT_UNASSIGNED */
  int previous; /* the column before it on the shortest path, or %ACT_UNASSIGNED */
  gboolean reached;
} Column;

typedef struct {
  const float *cost;
  int columns, with_spares;
  Column *of;
  double *row_price;
} Problem;

/* Offers paths through @row, which holds @via at the distance @base.
 *
 * Returns: the nearest column not yet reached */
static int
relax (Problem *self, int row, int via, double base)
{
  const float *cost = self->cost + (gsize) row * self->columns;
  int nearest = ACT_UNASSIGNED;

  for (int j = 0; j < self->with_spares; j++) {
    Column *column = &self->of[j];
    if (column->reached)
      continue;
    if (j < self->columns ? cost[j] < 0 : j == self->columns + row) {
      double distance =
          base + (j < self->columns ? cost[j] : 0) - self->row_price[row] - column->price;
      if (distance < column->distance) {
        column->distance = distance;
        column->previous = via;
      }
    }
    if (nearest == ACT_UNASSIGNED || column->distance < self->of[nearest].distance)
      nearest = j;
  }
  return nearest;
}

static void
add_row (Problem *self, int row)
{
  for (int j = 0; j < self->with_spares; j++) {
    self->of[j].distance = INFINITY;
    self->of[j].reached = FALSE;
  }
  int end = relax (self, row, ACT_UNASSIGNED, 0);
  while (self->of[end].row != ACT_UNASSIGNED) {
    self->of[end].reached = TRUE;
    end = relax (self, self->of[end].row, end, self->of[end].distance);
  }

  double length = self->row_price[row] = self->of[end].distance;
  for (Column *column = self->of; column < self->of + self->with_spares; column++)
    if (column->reached) {
      self->row_price[column->row] += length - column->distance;
      column->price -= length - column->distance;
    }
  for (; self->of[end].previous != ACT_UNASSIGNED; end = self->of[end].previous)
    self->of[end].row = self->of[self->of[end].previous].row;
  self->of[end].row = row;
}

void
act_assign (const float *cost, guint rows, guint columns, int *choice)
{
  g_autofree Column *of = g_new0 (Column, columns + rows + 1);
  g_autofree double *row_price = g_new0 (double, rows + 1);
  Problem problem = { cost, (int) columns, (int) (columns + rows), of, row_price };

  for (int j = 0; j < problem.with_spares; j++)
    of[j].row = ACT_UNASSIGNED;
  for (int row = 0; row < (int) rows; row++) {
    choice[row] = ACT_UNASSIGNED;
    add_row (&problem, row);
  }
  for (int j = 0; j < problem.columns; j++)
    if (of[j].row != ACT_UNASSIGNED)
      choice[of[j].row] = j;
}
