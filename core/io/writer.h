/* Turns frames into a stream of text: a policy chooses the events, and a format spells them.
 * docs/formats.md describes both. */
#pragma once
#include "core/track/frame.h"
G_BEGIN_DECLS

/* The seconds to which times are written. */
#define ACT_RESOLUTION 1e-6

typedef enum {
  ACT_FORMAT_JSONL,
  ACT_FORMAT_CSV,
  ACT_FORMAT_PROLOG,
  ACT_FORMAT_PROBLOG,
  ACT_FORMAT_MONPOLY,
  ACT_FORMAT_RTEC,
} ActFormat;

typedef enum {
  ACT_POLICY_UPDATES,
  ACT_POLICY_CHANGES,
} ActPolicy;

/* The properties of actenc. Times are in seconds. */
typedef struct {
  ActFormat format;
  ActEventType types;
  ActPolicy policy;
  double tolerance, period, hold, tick_interval, time_unit;
  char *signature;
} ActWriterSettings;

/* Takes whole lines of @text, and @n_events more events as @json lines. Either may be empty.
 *
 * Returns: whether more is welcome */
typedef gboolean (*ActWriterFunc) (const GString *text, const char *json, guint n_events,
                                   gpointer data);

typedef struct _ActWriter ActWriter;

/* Returns: (transfer full) (nullable): %NULL if the settings do not suit one another */
ActWriter *act_writer_new (const ActWriterSettings *settings, ActWriterFunc func, gpointer data,
                           GError **error);
void act_writer_free (ActWriter *self);

/**
 * act_writer_take:
 * @whole: whether @frame completes its instant, unlike one whose events travel ahead
 *
 * Writes the events of @types. Fails if the signature file cannot be written.
 */
gboolean act_writer_take (ActWriter *self, const ActFrame *frame, gboolean whole,
                          ActEventType types, GError **error);

/* Writes what was waiting for its instant to be complete. */
void act_writer_drain (ActWriter *self);

/* Lets go of all tracks, whose ends will not come. */
void act_writer_forget (ActWriter *self);

G_END_DECLS
