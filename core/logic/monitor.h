/* Evaluates a formula along one sequence of positions, in Kleene's three-valued logic.
 *
 * The work for a position does not grow with the bounds of the formula. */
#pragma once
#include "core/logic/formula.h"
G_BEGIN_DECLS

typedef enum {
  ACT_VERDICT_FALSE = ACT_FALSE,
  ACT_VERDICT_UNKNOWN = ACT_UNKNOWN, /* for good, as an input was missing */
  ACT_VERDICT_TRUE = ACT_TRUE,
  ACT_VERDICT_PENDING, /* it still waited for later positions when the sequence ended */
} ActVerdict;

/* Gets the one verdict of each position, as soon as it is known. */
typedef struct {
  void (*receive) (gpointer data, gint64 time, ActVerdict verdict);
  gpointer data;
  gboolean ordered; /* a verdict also waits for those of all earlier positions */
} ActListener;

typedef struct _ActMonitor ActMonitor;

/* @formula must outlive the monitor. */
ActMonitor *act_monitor_new (const ActFormula *formula, ActListener listener);
void act_monitor_free (ActMonitor *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ActMonitor, act_monitor_free)

/* Adds a position at @time, which must be later than the last. @atoms holds an #ActTruth each. */
void act_monitor_step (ActMonitor *self, gint64 time, const guint8 *atoms);

/* Gives the verdicts that are left. No position may follow. */
void act_monitor_finish (ActMonitor *self);

G_END_DECLS
