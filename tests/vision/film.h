/* Plays frames that a test makes into a pipeline. */
#pragma once
#include "tests/support/support.h"
#include "tests/vision/studio.h"
#include <gst/video/video.h>

/* The head of a line that is fed by film_play(). */
#define FILM "appsrc name=in format=time ! "

#define FILM_FPS 10

/* Returns: (transfer full) (nullable): frame @number, or %NULL at the end. It is given a time
 * unless it has one. Its caps come from its video meta. */
typedef GstBuffer *(*FilmFunc) (guint number, gpointer data);

/* Plays @run, which must succeed. Returns: @run */
ActTestRun *film_play (ActTestRun *run, FilmFunc make, gpointer data);

/* Returns: (transfer full): a black frame */
GstBuffer *film_blank (int width, int height);

/* Returns: (transfer full): a copy of a grey @image */
GstBuffer *film_copy (ActImage image);

/* Adds region-of-interest meta as DL Streamer does, with a track's @id unless that is 0. */
void film_add_region (GstBuffer *buffer, ActBox box, int id);

/* Returns: the number at @index of the array @name in the event at @event */
double film_get_number (GPtrArray *events, guint event, const char *name, guint index);
