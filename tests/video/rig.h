/* What the tests of video share. */
#pragma once
#include "tests/support/spawn.h"

/* A white ball that circles on black, at ten frames a second. It goes on with more caps fields. */
#define BALL "pattern=ball ! video/x-raw,width=320,height=240,framerate=10/1"

/* The ball's image as 32 x 24 m of ground. */
#define BALL_POINTS "0,0=0,24;320,0=32,24;320,240=32,0;0,240=0,0"

/* Returns: the path of a video file of the ball, six seconds long */
const char *write_clip (const char *name);

/* Runs pipelines/@name in the test's own folder, and asserts that it exits with @status. */
#define run_pipeline(status, name, ...)                                                            \
  act_test_spawn (status, "/usr/bin/env",                                                          \
                  (const char *[]){ "-C", act_test_path (""),                                      \
                                    g_test_get_filename (G_TEST_DIST, "pipelines", name, NULL),    \
                                    __VA_ARGS__, NULL })

/* Returns: how many frames the video file at @path decodes to */
guint count_pictures (const char *path);

/* Returns: how many events of @type in @text have the string @value under @key */
guint count_events (const char *text, const char *type, const char *key, const char *value);

/* Asserts that the tracks of @text have numbers of their own, and each start once and end once.
 *
 * Returns: how many there are */
guint count_whole_tracks (const char *text);
