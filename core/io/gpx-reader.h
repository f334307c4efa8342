/* Rows from the track points of a GPX file. Each segment is a track, numbered from 1. */
#pragma once
#include "core/io/row.h"
G_BEGIN_DECLS

typedef struct _ActGpxReader ActGpxReader;

ActGpxReader *act_gpx_reader_new (void);
void act_gpx_reader_free (ActGpxReader *self);

/* Takes @text, which holds at most one end of a tag. Nothing can be read after an error.
 *
 * Returns: (transfer none) (nullable): the point that ends there */
const ActRow *act_gpx_reader_read (ActGpxReader *self, const char *text, gsize length,
                                   GError **error);

/* Fails if the file is cut short, or had no track. */
gboolean act_gpx_reader_finish (ActGpxReader *self, GError **error);

G_END_DECLS
