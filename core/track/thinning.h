/* Chooses the samples that say most about a path. */
#pragma once
#include "core/track/path.h"
G_BEGIN_DECLS

/**
 * act_path_thin:
 * @max_samples: at least 2
 * @loss: (out) (optional): how far a dropped sample lies from the result, at worst, if there was no
 *   room for all that matter; otherwise 0
 *
 * Keeps both ends, corners, and changes of speed such as the start and end of a stop, and enough
 * of a straight stretch that no one noisy sample decides where it lies. Jitter is dropped even if
 * there is room for it.
 *
 * Returns: (transfer full): the thinned path
 */
ActPath *act_path_thin (const ActPath *self, guint max_samples, double *loss);

G_END_DECLS
