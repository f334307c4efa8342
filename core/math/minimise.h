/* Unconstrained minimisation of a smooth function. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

/* Returns: the value at @x, having filled @gradient; infinity where the function is undefined */
typedef double (*ActObjective) (const double *x, double *gradient, gconstpointer data);

typedef struct {
  guint n; /* parameters, scaled so that a change of 1 is a fair step, as logarithms are */
  ActObjective objective;
  gconstpointer data;
  guint max_steps;
  double tolerance; /* it stops after a step that gains less than this */
} ActProblem;

/* Moves @x downhill by limited-memory BFGS with a backtracking line search.
 *
 * Returns: the value at @x, which is never above the value at the start */
double act_minimise (const ActProblem *problem, double *x);

G_END_DECLS
