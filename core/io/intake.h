/* What comes between a file's observations and the tracker: telling a clock reset from rows that
 * are out of order, and giving ids to boxes that have none. Both hold a few rows back. */
#pragma once
#include "core/track/tracker.h"
G_BEGIN_DECLS

typedef struct _ActIntake ActIntake;

/* Told of each observation that cannot be taken. Returns: whether to go on */
typedef gboolean (*ActRefuseFunc) (gpointer data, guint64 line, const GError *error);

typedef struct {
  guint64 observations; /* that the tracker took */
  guint64 untracked;    /* boxes that had no id and were given none */
} ActIntakeStats;

/* It borrows @tracker. */
ActIntake *act_intake_new (ActTracker *tracker, ActRefuseFunc refuse, gpointer data);
void act_intake_free (ActIntake *self);

/* Takes @observation from @line. If it has a box, its id may be %NULL. A @lenient stream cannot be
 * sorted afterwards, so there any lasting leap back in time is a reset. */
void act_intake_add (ActIntake *self, const ActObservation *observation, guint64 line,
                     gboolean lenient);

/* Deals with all that is held, at the end of the input. */
void act_intake_drain (ActIntake *self);

ActIntakeStats act_intake_get_stats (const ActIntake *self);

/* See act_parser_wait(). */
void act_intake_wait (ActIntake *self, gint64 nanoseconds);

G_END_DECLS
