/* acttrack's own motion detection, and whole pipelines from pixels to activities. */
#include "core/model/learner.h"
#include "core/sim/simulator.h"
#include "tests/vision/film.h"
#include <math.h>

#define STATES " ! actenc types=state" ACT_TEST_OUT

typedef struct {
  Studio studio;
  guint smaller_from; /* the frame from which the picture is halved, or 0 */
} Walk;

static GstBuffer *
make_walk (guint number, gpointer data)
{
  Walk *walk = data;
  ActDetection walker = { { 3 * (float) number - 20, 40, 16, 40 } };
  ActImage image = studio_render (&walk->studio, &walker, 1);
  guint8 half[60][80];

  if (walk->smaller_from && number >= walk->smaller_from) {
    for (gsize i = 0; i < sizeof half; i++)
      half[i / 80][i % 80] = image.data[i / 80 * 2 * image.stride + i % 80 * 2];
    image = (ActImage){ half[0], 80, 60, 80 };
  }
  return number < 50 ? film_copy (image) : NULL;
}

static void
assert_walk (const char *before, const char *settings, guint smaller_from, double y)
{
  Walk walk = { studio_new (160, 120, 2), smaller_from };
  ActTestRun *run =
      film_play (act_test_prepare (FILM "%s acttrack name=track %s" STATES, before, settings),
                 make_walk, &walk);
  GPtrArray *states = act_test_events (run->text->str, "state");

  studio_clear (&walk.studio);
  g_assert_cmpuint (act_test_stat (run, "track", "tracks"), ==, 1);
  g_assert_cmpuint (states->len, >, 35);
  g_assert_cmpfloat_with_epsilon (film_get_number (states, states->len - 1, "position", 0), 135, 2);
  g_assert_cmpfloat_with_epsilon (film_get_number (states, states->len - 1, "position", 1), y, 2);
  g_assert_cmpfloat_with_epsilon (film_get_number (states, states->len - 1, "box", 3), 40, 2.5);
}

static void
test_formats (void)
{
  static const char *const formats[] = { "I420",      "NV12",      "Y444", "YUY2", "UYVY", "AYUV",
                                         "GRAY16_LE", "P010_10LE", "RGB",  "BGRx", "ARGB" };

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autofree char *convert =
        g_strdup_printf ("videoconvert ! video/x-raw,format=%s !", formats[i]);
    g_test_message ("%s", formats[i]);
    assert_walk (convert, "", 0, 80);
  }
}

static GstBuffer *
make_padded_walk (guint number, gpointer data)
{
  GstBuffer *buffer = make_walk (number, data);
  if (buffer)
    gst_buffer_get_video_meta (buffer)->width = 101;
  return buffer;
}

static void
test_stride (void)
{
  Walk walk = { studio_new (160, 120, 2) };
  GPtrArray *states = act_test_events (
      film_play (act_test_prepare (FILM "acttrack" STATES), make_padded_walk, &walk)->text->str,
      "state");

  studio_clear (&walk.studio);
  g_assert_cmpfloat_with_epsilon (film_get_number (states, 10, "box", 1), 40, 1);
  g_assert_cmpfloat (film_get_number (states, states->len - 1, "position", 0), <, 101);
}

static void
test_anchor (void)
{
  assert_walk ("", "anchor=centre", 0, 60);
}

static void
test_track_outlives_a_change_of_size (void)
{
  assert_walk ("", "", 25, 80);
}

/* The T-crossing from above. */
typedef struct {
  ActSimulator *simulator;
  Studio studio;
  gboolean as_meta;
  guint smaller_from;
} Crossing;

#define PIXELS_PER_METRE 2.5
#define VIEW_WIDTH 160
#define VIEW_HEIGHT 340
#define CAR 10

static void
to_pixels (const double metres[2], double pixels[2])
{
  pixels[0] = 140 + PIXELS_PER_METRE * metres[0];
  pixels[1] = 150 - PIXELS_PER_METRE * metres[1];
}

static GstBuffer *
make_crossing (guint number, gpointer data)
{
  Crossing *self = data;
  g_autoptr (ActFrame) frame = act_simulator_next (self->simulator);
  ActDetection cars[MAX_ACTORS];
  double at[2];

  if (!frame)
    return NULL;
  guint n = frame->n_states;
  for (guint i = 0; i < n; i++) {
    to_pixels (frame->states[i].position, at);
    cars[i] = (ActDetection){ { (float) at[0] - CAR / 2.0F, (float) at[1] - CAR, CAR, CAR },
                              .id = frame->states[i].track->number };
  }
  int width = number < self->smaller_from ? 1920 : 640, height = width * 9 / 16;
  GstBuffer *buffer = self->as_meta ? film_blank (width, height)
                                    : film_copy (studio_render (&self->studio, cars, n));
  for (guint i = 0; self->as_meta && i < n; i++)
    film_add_region (
        buffer,
        act_box_scale (cars[i].box, (float) height / VIEW_HEIGHT, (float) height / VIEW_HEIGHT),
        (int) cars[i].id);
  GST_BUFFER_PTS (buffer) = frame->time;
  return buffer;
}

/* Returns: the events that come through @tail */
static const char *
play_crossing (gboolean as_meta, guint smaller_from, const char *tail)
{
  g_autoptr (ActSimulator) simulator =
      act_simulator_new (&(ActSimulatorSettings){ "t-crossing", .seed = 1 }, NULL);
  Crossing crossing = { simulator, studio_new (VIEW_WIDTH, VIEW_HEIGHT, 3), as_meta, smaller_from };
  ActTestRun *run = film_play (act_test_prepare (FILM "acttrack ! %s" ACT_TEST_OUT, tail),
                               make_crossing, &crossing);

  studio_clear (&crossing.studio);
  return run->text->str;
}

/* Returns: the line that learns into the model @name and then runs @tail */
static const char *
learning (const char *name, const char *tail)
{
  char *line = g_strdup_printf ("actlearn model=%s %s", act_test_path (name), tail);
  g_test_queue_free (line);
  return line;
}

static const ActMap *
load_map (const char *name)
{
  ActModel *model = act_model_load (act_test_path (name), NULL);
  g_test_queue_unref (model);
  return act_model_get_map (model);
}

/* The further of the two ends of @seen from those of @real, in metres. */
static double
distance_between (const ActMapLine *seen, const ActMapLine *real)
{
  double most = 0, at[2];

  for (guint end = 0; end < 2; end++) {
    const double *position = seen->points[end ? seen->n - 1 : 0].position;
    to_pixels (real->points[end ? real->n - 1 : 0].position, at);
    most = fmax (most, hypot (position[0] - at[0], position[1] - at[1]) / PIXELS_PER_METRE);
  }
  return most;
}

static void
test_crossing_gives_the_activities_of_its_tracks (void)
{
  act_test_run ("actsimsrc scene=t-crossing seed=1 ! %s", learning ("tracks", "! fakesink"));
  play_crossing (
      FALSE, 0,
      learning ("video", "! actclassify ! actpredict horizons=1 ! actenc types=track-end"));
  const ActMap *real = load_map ("tracks"), *seen = load_map ("video");

  g_assert_cmpuint (real->n_activities, ==, 3);
  g_assert_cmpuint (seen->n_activities, ==, 3);
  for (guint i = 0; i < 3; i++) {
    double least = INFINITY;
    for (guint j = 0; j < 3; j++)
      least = fmin (least, distance_between (&seen->activities[j].line, &real->activities[i].line));
    g_assert_cmpfloat (least, <, 6);
  }
}

/* Returns: the chains of all the track-ends in @text */
static const char *
list_chains (const char *text)
{
  GPtrArray *ends = act_test_events (text, "track-end");
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < ends->len; i++) {
    g_autofree char *chain =
        json_to_string (json_object_get_member (ends->pdata[i], "chain"), FALSE);
    g_assert_cmpstr (chain, !=, "[]");
    g_string_append (list, chain);
  }
  g_test_queue_free (list->str);
  return g_string_free (list, FALSE);
}

static void
test_same_activities_at_another_resolution (void)
{
  const char *frozen = learning ("model", "frozen=true ! actclassify ! actenc types=track-end");

  play_crossing (TRUE, G_MAXUINT, learning ("model", "! actenc"));
  const char *full = list_chains (play_crossing (TRUE, G_MAXUINT, frozen));
  g_assert_cmpstr (list_chains (play_crossing (TRUE, 400, frozen)), ==, full);
  g_assert_cmpstr (list_chains (play_crossing (TRUE, 0, frozen)), ==, full);
  play_crossing (TRUE, 0, learning ("model", "! actenc"));
  g_assert_cmpuint (load_map ("model")->n_activities, ==, 3);
}

#define ONCE "actenc types=track-start+track-end+model"

static void
test_rate_and_scale_lose_and_double_nothing (void)
{
  static const char *const changes[] = {
    "videorate ! video/x-raw,framerate=3/1", "videorate ! video/x-raw,framerate=25/1",
    "videoscale method=nearest-neighbour ! video/x-raw,width=40,height=84"
  };
  const char *plain = play_crossing (TRUE, 0, "actlearn ! " ONCE);
  guint states = act_test_events (play_crossing (TRUE, 0, "actenc types=state"), NULL)->len;

  g_assert_cmpuint (act_test_events (plain, "track-end")->len, >=, 20);
  for (guint i = 0; i < G_N_ELEMENTS (changes); i++) {
    g_autofree char *tail = g_strdup_printf ("%s ! actlearn ! " ONCE "+state", changes[i]);
    g_autoptr (GRegex) state =
        g_regex_new ("^{\"type\":\"state\".*\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    const char *text = play_crossing (TRUE, 0, tail);
    g_autofree char *once = g_regex_replace_literal (state, text, -1, 0, "", 0, NULL);
    g_assert_cmpstr (once, ==, plain);
    g_assert_true (i == 0 || act_test_events (text, "state")->len == states);
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/video/formats", test_formats);
  g_test_add_func ("/video/stride", test_stride);
  g_test_add_func ("/video/anchor", test_anchor);
  g_test_add_func ("/video/track-outlives-a-change-of-size", test_track_outlives_a_change_of_size);
  g_test_add_func ("/video/crossing-gives-the-activities-of-its-tracks",
                   test_crossing_gives_the_activities_of_its_tracks);
  g_test_add_func ("/video/same-activities-at-another-resolution",
                   test_same_activities_at_another_resolution);
  g_test_add_func ("/video/rate-and-scale-lose-and-double-nothing",
                   test_rate_and_scale_lose_and_double_nothing);
  return g_test_run ();
}
