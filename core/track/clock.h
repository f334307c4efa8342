/* What a stream's clock has shown, by which a reset is told from rows that are out of order. */
#pragma once
#include "core/track/observation.h"
G_BEGIN_DECLS

/* How many of the first ids are remembered. */
#define ACT_CLOCK_IDS 1024

/* Start it zeroed. */
typedef struct {
  guint64 instants;
  gint64 first, newest;
  const char *source; /* of the newest observation */
  guint n_ids;
  guint ids[2 * ACT_CLOCK_IDS]; /* an open-addressed set of hashes; 0 is empty */
} ActClock;

/* Notes @observation, which is no earlier than the last. Its id may be %NULL. */
void act_clock_add (ActClock *self, const ActObservation *observation);

/* Whether @time is further back than a delayed row would be. */
gboolean act_clock_is_far_back (const ActClock *self, gint64 time);

/* Whether @observation looks like the first after a restart: far back, and from the same source.
 * Unless @lenient, it must also be back at the start and use one of the first ids again, which no
 * file that is sorted by id, class or source does. */
gboolean act_clock_may_be_reset (const ActClock *self, const ActObservation *observation,
                                 gboolean lenient);

G_END_DECLS
