/* Holds the newest sightings back, so that the intake gets whole instants in time order, each in an
 * order of its own. Where there was no survey, it also tells a clock reset from late rows. */
#pragma once
#include "core/io/intake.h"
G_BEGIN_DECLS

/* The most sightings that wait. Past it, the oldest go on early. */
#define ACT_MAX_WAITING 16384

typedef struct _ActWindow ActWindow;

/* Told of each sighting that came too late. */
typedef void (*ActLateFunc) (gpointer data, guint64 line, const GError *error);

/* It borrows @intake. At first it waits for nothing but the end of an instant. */
ActWindow *act_window_new (ActIntake *intake, ActLateFunc late, gpointer data);
void act_window_free (ActWindow *self);

/* Waits for rows that are up to @seconds late. If @as_needed, it stops doing so when the first
 * @seconds of the stream prove to be in order, and starts again for good at a late row. */
void act_window_set_width (ActWindow *self, double seconds, gboolean as_needed);

/* On a @lenient stream, any lasting leap back in time is a reset. */
void act_window_add (ActWindow *self, const ActRawSighting *sighting, gboolean lenient);

/* Lets all that is held go on. */
void act_window_drain (ActWindow *self);

/* The same, and what follows is on a new clock of @source. */
void act_window_reset (ActWindow *self, const char *source);

/* See act_parser_wait(). */
void act_window_wait (ActWindow *self, gint64 nanoseconds);

G_END_DECLS
