/* Tracks as CSV, for as long as wanted and with a chosen number of objects in view. */
#pragma once
#include <glib.h>

#define TRAFFIC_HEADER "t,id,x,y\n"

typedef struct {
  const char *scene; /* built in; its tracks are played one after another in each place in view */
  guint size;
  double tick; /* seconds between frames */
  guint at_once;
  double strays;    /* the share of tracks that wander at random instead */
  gboolean endless; /* whether one of the objects wanders for ever */
} TrafficSettings;

typedef struct _Traffic Traffic;

Traffic *traffic_new (const TrafficSettings *settings);
void traffic_free (Traffic *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Traffic, traffic_free)

/* Appends the rows of the next frame to @text. Returns: their number */
guint traffic_next (Traffic *self, GString *text);

/* Writes the file @path, of whole frames. Returns: how many states it has, at least @states */
guint traffic_write (const TrafficSettings *settings, guint states, const char *path);
