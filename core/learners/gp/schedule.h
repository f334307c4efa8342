/* When the graph is next revised. It counts tracks, never the clock, so runs repeat. */
#pragma once
#include "core/track/path.h"
G_BEGIN_DECLS

/* Start it zeroed. */
typedef struct {
  guint64 tracks, waiting; /* learned in all, and since the last revision */
  double debt;             /* observations still owed for that revision */
  gboolean hurried;        /* it came early, for a new way; the next may not */
} ActSchedule;

/* Counts @path, which is @urgent if it goes a way that the graph hardly knows.
 *
 * Returns: whether the graph is to be revised now */
gboolean act_schedule_add (ActSchedule *self, const ActPath *path, gboolean urgent);

/* Notes a revision that wove @stations, with so many @comparisons of one with a thread. */
void act_schedule_charge (ActSchedule *self, guint64 stations, guint64 comparisons);

void act_schedule_write (const ActSchedule *self, ActJsonWriter *json);
void act_schedule_read (ActSchedule *self, ActJsonReader *json, JsonObject *file);

G_END_DECLS
