/* Expectation maximisation (section III-B). */
#pragma once
#include "core/learners/ahmm/inference.h"
G_BEGIN_DECLS

/* One iteration over the @n @sequences. Once @cancelled is set it gives up, and changes nothing.
 *
 * Returns: their weighted log likelihood before it, which no iteration lowers */
double act_em_iterate (ActDbn *dbn, const ActSequence *sequences, guint n, const gint *cancelled);

G_END_DECLS
