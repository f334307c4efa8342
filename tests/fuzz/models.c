/* Any bytes, as a model file, are refused with an error in UTF-8, or else make a model that can be
 * used, taught, saved and opened again. */
#include "core/base/json-parse.h"
#include "core/model/classifier.h"
#include "core/model/learner.h"
#include "core/sim/simulator.h"
#include "tests/fuzz/target.h"
#include <glib/gstdio.h>
#include <string.h>

/* A damaged model may imitate tracks of any length. */
#define MAX_FRAMES 40

/* Finishing may train the whole model again, which takes ten times as long as the rest. */
#define FINISH_EVERY 16

/* As a predictor would ask, which takes too long to rehearse. */
static void
foresee (const ActFrame *frame)
{
  ActModel *model = ACT_MODEL (frame->model);
  for (guint i = 0; frame->recognitions && i < frame->n_states; i++) {
    ActGuess guesses[ACT_MAX_GUESSES];
    ActRanking next, exits;
    act_model_foresee (model, &frame->recognitions[i], frame->states[i].position, 2, guesses);
    act_model_look_ahead (model, &frame->recognitions[i], &next, &exits);
  }
}

static void
play (ActLearner *learner, ActSimulatorSettings traffic)
{
  static const ActClassifierSettings settings = { .top_k = 3,
                                                  .false_alarm_rate = 0.01,
                                                  .lag = 0.3 };
  g_autoptr (ActSimulator) simulator = act_simulator_new (&traffic, NULL);
  g_autoptr (ActClassifier) classifier = act_classifier_new ();
  for (guint i = 0; simulator && i < MAX_FRAMES; i++) {
    g_autoptr (ActFrame) frame = act_simulator_next (simulator);
    if (!frame || !act_learner_process (learner, frame, FALSE, NULL))
      return;
    g_assert_true (act_classifier_process (classifier, &settings, frame, NULL));
    foresee (frame);
  }
}

static void
use (ActLearner *learner, const char *path, gboolean finish)
{
  g_autoptr (ActModel) model = act_learner_get_model (learner);
  const GPtrArray *paths = act_model_get_paths (model);
  for (guint i = 0; i < paths->len; i++)
    act_model_conclude (model, paths->pdata[i]);
  play (learner, (ActSimulatorSettings){ .model = model, .num_tracks = 2 });
  play (learner, (ActSimulatorSettings){ "uav-grid", .num_tracks = 1 });
  if (finish)
    act_learner_finish (learner, NULL);

  g_autoptr (GError) error = NULL;
  act_learner_save (learner, &error);
  g_assert_no_error (error);
  g_autoptr (ActModel) saved = act_model_load (path, &error);
  g_assert_no_error (error);
}

/* NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier): not our names */
void __lsan_disable (void) __attribute__ ((weak));
void __lsan_enable (void) __attribute__ ((weak));
size_t LLVMFuzzerMutate (uint8_t *data, size_t size, size_t max_size) __attribute__ ((weak));
size_t LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t max_size, unsigned seed);
/* NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier) */

/* Puts another number for the first that follows a random member's name, or a random comma. */
static void
change_number (GString *text, GRand *random)
{
  static const char *const numbers[] = { "0",      "1",     "2",     "3",          "7",
                                         "-1",     "0.5",   "1e-9",  "1e9",        "-1e15",
                                         "1e-300", "1e300", "65536", "2147483647", "4294967295" };
  char mark = g_rand_boolean (random) ? ':' : ',';
  const char *found = NULL;
  gint32 seen = 0;
  for (const char *at = text->str; (at = strchr (at, mark)); at++)
    found = g_rand_int_range (random, 0, ++seen) == 0 ? at : found;
  if (!found)
    return;
  gsize at = found - text->str + strcspn (found, "-0123456789");
  g_string_erase (text, (gssize) at, (gssize) strspn (text->str + at, "0123456789.-+e"));
  g_string_insert (text, (gssize) at,
                   numbers[g_rand_int_range (random, 0, G_N_ELEMENTS (numbers))]);
}

/* Drops or doubles a line, which is mostly one element of an array. */
static void
change_line (GString *text, GRand *random)
{
  const char *start =
      strchr (text->str + g_rand_int_range (random, 0, (gint32) text->len + 1), '\n');
  if (!start)
    return;
  g_autofree char *line = g_strndup (start, 1 + strcspn (start + 1, "\n"));
  if (g_rand_boolean (random))
    g_string_erase (text, start - text->str, (gssize) strlen (line));
  else
    g_string_insert (text, start - text->str, line);
}

/* libFuzzer's own changes seldom leave JSON that parses. */
size_t
LLVMFuzzerCustomMutator (uint8_t *data, size_t size, size_t max_size, unsigned seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) text = g_string_new_len ((const char *) data, (gssize) size);
  gint32 choice = g_rand_int_range (random, 0, 8);
  if (choice == 0)
    return LLVMFuzzerMutate (data, size, max_size);
  (choice == 1 ? change_line : change_number) (text, random);
  memcpy (data, text->str, MIN (text->len, max_size));
  return MIN (text->len, max_size);
}

static void
open_and_use (const uint8_t *data, size_t size)
{
  g_autofree char *path = NULL;
  g_close (g_file_open_tmp ("act-fuzz-XXXXXX", &path, NULL), NULL);
  g_assert_true (g_file_set_contents_full (path, (const char *) data, (gssize) size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));

  g_autoptr (GError) error = NULL;
  g_autoptr (ActLearner) learner = act_learner_open (path, NULL, NULL, &error);
  if (learner)
    use (learner, path, size % FINISH_EVERY == 0);
  g_assert_true (learner || g_utf8_validate (error->message, -1, NULL));
  g_unlink (path);
}

/* json-glib leaks what it had built when it meets a syntax error. */
int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  if (__lsan_disable)
    __lsan_disable ();
  g_autoptr (JsonObject) object = act_json_parse_object ((const char *) data, size, NULL);
  if (!object)
    open_and_use (data, size);
  if (__lsan_enable)
    __lsan_enable ();
  if (object)
    open_and_use (data, size);
  return 0;
}
