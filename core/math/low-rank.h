/* The marginal likelihood of a Gaussian process in time linear in its points, where they lie much
 * closer together than the kernel's length, as those of a track do. */
#pragma once
#include "core/math/gp.h"
G_BEGIN_DECLS

/* Gives the @value and @gradient of act_gp_log_likelihood() for valid @data, to about a thousandth
 * of a nat.
 *
 * Returns: %FALSE, having done little, if that would be no quicker than the exact calculation */
gboolean act_low_rank_log_likelihood (const ActGpData *data, double *value, double *gradient);

G_END_DECLS
