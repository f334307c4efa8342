/* What the tests of swapping share. The element under test is named "it". */
#pragma once
#include "core/model/learner.h"
#include "tests/support/support.h"

/* As act_test_init(), and puts the example learner on the search path. */
void rig_init (int *argc, char ***argv);

#define RIG_TRACK_STATES 40

/* Returns: the start of a launch line, whose last element is named "source". Its @n_tracks go
 * east, north and west in turn, with 20 open at once and two frames between starts.
 * If @named, the first half have those words as their routes. */
const char *rig_traffic (guint n_tracks, gboolean named);

typedef void (*RigAction) (GstElement *it, gpointer data);

/* Calls @action from the stream, just before buffer number @at passes @pad. */
void rig_act_at (ActTestRun *run, GstPad *pad, guint at, RigAction action, gpointer data);

/* Sets a property of "it" from the stream, just before buffer number @at leaves "source". */
void rig_set_at (ActTestRun *run, guint at, const char *property, const char *value);

/* Returns: (transfer full): the learner of "it" */
ActLearner *rig_learner (ActTestRun *run);

/* Returns: (transfer none) (element-type JsonObject): the `swapped` events @of one part */
GPtrArray *rig_swaps (const char *text, const char *of);

/* Asserts that the events in @text tell of each of @n_tracks from start to end with every state
 * recognised, and that what starts for a track ends before it starts again. */
void rig_assert_whole (const char *text, guint n_tracks);
