/* What has been learned about one horizon, and the steps that live tracks and remembered paths both
 * take through it. */
#pragma once
#include "core/forecast/gate.h"
#include "core/track/average.h"
#include "core/track/path.h"
G_BEGIN_DECLS

/* Moments of one track in each horizon at which the experts are consulted, and which are learned
 * from. Closer ones would say and teach the same. */
#define ACT_CHECKS 16

/* Times that differ by less than this share of a horizon are the same but for rounding. */
#define ACT_TIME_SLACK 1e-6

typedef struct {
  guint axes;
  double horizon;               /* seconds */
  ActArchive *starts, *archive; /* moments before a first step, and all others */
  ActGate *gate;
  ActAverage usual;           /* the distance that an object covers in a horizon */
  double datum[ACT_MAX_AXES]; /* the first position seen; others fit in floats when taken from it */
  gboolean has_datum;
} ActExperience;

void act_experience_init (ActExperience *self, guint axes, double horizon);
void act_experience_clear (ActExperience *self);

/* One object's progress, up to its latest observation. */
typedef struct {
  ActSample last;
  ActMotion motion;
  ActMoment moment; /* without its outcome */
  double checked;   /* the time of the latest moment to be learned from */
} ActProgress;

/* Starts @walk at @sample, which is a moment to be learned from. @velocity is per second, and zero
 * if unknown. */
void act_experience_begin (ActExperience *self, ActProgress *walk, const ActSample *sample,
                           const double *velocity);

/* Takes @walk to the later @sample.
 *
 * Returns: whether this is a moment to be learned from */
gboolean act_experience_step (ActExperience *self, ActProgress *walk, const ActSample *sample);

/* Returns: (transfer none): where the moment that @walk has reached belongs. One whose velocity is
 * unknown would pass for standing still among the others. */
static inline ActArchive *
act_experience_archive_for (const ActExperience *self, const ActProgress *walk)
{
  return walk->motion.time[0] > 0 ? self->archive : self->starts;
}

/* What is known of a moment from outside. Zeroed, it is nothing. */
typedef struct {
  ActHint hint;
  double uncertainty; /* stands in for the usual distance until something has moved */
  gboolean blind;     /* seek no analogues */
} ActAdvice;

/* Gathers the cues for the moment that @walk has reached. */
void act_experience_consult (const ActExperience *self, const ActProgress *walk,
                             const ActAdvice *advice, ActCues *cues, ActOwnFrame *frame);

G_END_DECLS
