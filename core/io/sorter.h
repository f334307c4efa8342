/* Puts any number of sightings in time order, in about 20 MB: sorted runs go to a spool and are
 * then merged. */
#pragma once
#include "core/io/sighting.h"
G_BEGIN_DECLS

typedef struct _ActSorter ActSorter;

/* Sightings of one time keep their order, or have it @reversed. */
ActSorter *act_sorter_new (gboolean reversed);
void act_sorter_free (ActSorter *self);

/* All of a lower @epoch come first, whatever their times. */
gboolean act_sorter_add (ActSorter *self, const ActRawSighting *sighting, int epoch,
                         GError **error);

/* No sighting may be added after this.
 *
 * Returns: (transfer none) (nullable): the next sighting, or %NULL at the end or on @error */
const ActRawSighting *act_sorter_next (ActSorter *self, int *epoch, GError **error);

/* Returns: the share of the sightings that have been taken out */
double act_sorter_get_progress (const ActSorter *self);

G_END_DECLS
