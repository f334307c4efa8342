/* What a first look through a file shows of its order, and of where a clock was reset. */
#pragma once
#include "core/io/sighting.h"
G_BEGIN_DECLS

typedef struct _ActScout ActScout;

typedef struct {
  gboolean in_order;     /* time never goes back, but at resets that split the whole file */
  gboolean newest_first; /* each object's rows run backwards */
} ActFindings;

ActScout *act_scout_new (void);
void act_scout_free (ActScout *self);

/* Notes the kind, time, id, class and source of @sighting. The @row numbers must rise. */
void act_scout_add (ActScout *self, const ActRawSighting *sighting, guint64 row);

gboolean act_scout_has_stepped_back (const ActScout *self);

ActFindings act_scout_conclude (ActScout *self);

/* For the second reading, after act_scout_conclude(). The @row numbers must rise.
 *
 * Returns: a number that is higher for each later clock of @source */
int act_scout_get_epoch (ActScout *self, const char *source, guint64 row);

G_END_DECLS
