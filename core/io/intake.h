/* Hands sightings that are in time order to the tracker. It projects fixes, and gives ids to boxes
 * that have none. */
#pragma once
#include "core/io/sighting.h"
#include "core/track/tracker.h"
G_BEGIN_DECLS

typedef struct _ActIntake ActIntake;

/* Told of each sighting that cannot be taken. */
typedef void (*ActRefuseFunc) (gpointer data, guint64 line, const GError *error);

typedef struct {
  guint64 observations; /* that the tracker took */
  guint64 untracked;    /* boxes that had no id and were given none */
  ActTrackerStats tracker;
} ActIntakeStats;

/* It borrows @basis, and reads it at the first object. For @timeout, see act_tracker_new(). */
ActIntake *act_intake_new (const ActBasis *basis, double timeout, ActRefuseFunc refuse,
                           gpointer data);
void act_intake_free (ActIntake *self);

/* It may change @sighting. */
void act_intake_add (ActIntake *self, ActRawSighting *sighting);

/* Says that no more sightings come from before @time. */
void act_intake_complete_before (ActIntake *self, gint64 time);

/* Says that it is probably @time by now, though the source is silent. */
void act_intake_guess (ActIntake *self, gint64 time);

/* Says that the clock of @source has been set back. */
void act_intake_reset (ActIntake *self, const char *source);

/* Deals with the boxes that are held. */
void act_intake_drain (ActIntake *self);

/* Takes no more sightings. The open tracks end for @reason, after the frames that are still to
 * come. */
void act_intake_close (ActIntake *self, ActEndReason reason);

/* Returns: (transfer full) (nullable): the oldest complete frame */
ActFrame *act_intake_pop (ActIntake *self);

ActIntakeStats act_intake_get_stats (const ActIntake *self);

G_END_DECLS
