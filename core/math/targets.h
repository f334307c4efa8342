/* The constant prior mean of a Gaussian process, for any way of solving with its covariance V. */
#pragma once
#include "core/math/gp.h"
#include "core/math/linear.h"

/* Fills a column for each output and then one of ones. Outputs are taken from the first of them, so
 * that a far origin costs no precision. */
static inline void
act_gp_fill_targets (const ActGpData *data, double *columns)
{
  gsize n = data->n, outputs = data->n_outputs;

  for (gsize i = 0; i < n; i++) {
    columns[outputs * n + i] = 1.0;
    for (gsize d = 0; d < outputs; d++)
      columns[d * n + i] = data->outputs[i * outputs + d] - data->outputs[d];
  }
}

/* Given V \ those columns, makes column @d into V \ (y - mean).
 *
 * Returns: the most likely mean, 1' V \ y / 1' V \ 1 */
static inline double
act_gp_remove_mean (const ActGpData *data, double *solved, gsize d)
{
  gsize n = data->n;
  double *unit = solved + data->n_outputs * n, *weights = solved + d * n;
  double shift = act_sum (n, weights) / act_sum (n, unit);

  act_add_scaled (n, -shift, unit, weights);
  return data->outputs[d] + shift;
}
