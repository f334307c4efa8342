/* Makes observations of rows. The first good row settles the space, and the kind of time. */
#pragma once
#include "core/io/columns.h"
#include "core/track/tracker.h"
G_BEGIN_DECLS

/* The most bytes in an id or a name. */
#define ACT_MAX_NAME 255

/* The most classes, routes and sources in a stream. They are interned, and so never freed. */
#define ACT_MAX_NAMES 10000

typedef struct _ActObserver ActObserver;

/**
 * act_observer_new:
 * @map: it must outlive the observer
 * @fields: (nullable): the columns to keep as fields, or %NULL for the first numeric ones
 * @fps: frames a second, or 0 if not known
 * @source: (nullable): for rows that name none
 */
ActObserver *act_observer_new (const ActColumnMap *map, const char *fields, double fps,
                               const char *source);
void act_observer_free (ActObserver *self);

/* Says which point of a box is the position, and that positions are pixels of an image of @size,
 * such as "1920x1080", unless that is %NULL. */
gboolean act_observer_set_image (ActObserver *self, const char *size, ActAnchor anchor,
                                 GError **error);

/* A box without an id gives an observation whose id is %NULL.
 *
 * Returns: (transfer none) (nullable): the observation; or %NULL if @row is a placeholder, or with
 * @error set if it cannot be read. Only %ACT_ERROR_INPUT leaves hope for later rows. */
const ActObservation *act_observer_read (ActObserver *self, const ActRow *row, GError **error);

/* These two hold once there has been an observation. */
ActSpace *act_observer_get_space (const ActObserver *self);
gboolean act_observer_is_utc (const ActObserver *self);

G_END_DECLS
