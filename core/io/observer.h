/* Makes sightings of rows. The first good row settles their basis and the kind of time. */
#pragma once
#include "core/io/columns.h"
#include "core/io/glance.h"
#include "core/io/settings.h"
#include "core/io/sighting.h"
G_BEGIN_DECLS

typedef struct _ActObserver ActObserver;

/* Returns: (transfer full) (nullable): %NULL if a setting is malformed */
ActObserver *act_observer_new (const ActParserSettings *settings, GError **error);
void act_observer_free (ActObserver *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActObserver, act_observer_free)

/* Returns: (transfer none): the user's choice of columns */
const ActColumnMap *act_observer_get_map (const ActObserver *self);

/* Returns: (transfer none): what holds once there has been a sighting of an object */
const ActBasis *act_observer_get_basis (const ActObserver *self);

/* Returns: (transfer none) (nullable): the sighting, but for its line; or %NULL if @row is a
 * placeholder, or with @error set if it cannot be read. Only %ACT_ERROR_INPUT leaves hope for later
 * rows. */
ActRawSighting *act_observer_read (ActObserver *self, const ActRow *row, GError **error);

/* The same for a first look, which reads only the kind, time, id, class and source. It learns how
 * the file writes numbers and dates, and takes the basis from the earliest row. */
ActRawSighting *act_observer_skim (ActObserver *self, const ActRow *row, GError **error);

/* Returns: whether later rows can teach it nothing, and have times that @glance is now set up for
 */
gboolean act_observer_prepare_glance (const ActObserver *self, ActGlance *glance);

/* Whether rows have been skimmed on an assumption that has proved wrong. */
gboolean act_observer_erred (const ActObserver *self);

/* Says that the rows will start over, to be read, or skimmed @again. */
void act_observer_rewind (ActObserver *self, gboolean again);

G_END_DECLS
