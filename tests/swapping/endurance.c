/* A thousand swaps of each kind, made by one thread while another streams. These are the tests to
 * run under the thread sanitizer. */
#include "elements/replace.h"
#include "tests/swapping/rig.h"

#define N_SWAPS 1000
#define N_TRACKS 520 /* enough for a buffer to each swap */

typedef struct _Trial Trial;

struct _Trial {
  void (*swap) (Trial *self, GstElement *it, guint index);
  const char *values[2];
  guint period; /* buffers from one swap to the next, less one */
  ActTestRun *run;
  guint buffers;

  GMutex lock;
  GCond changed;
  guint arrived, released, swapped; /* buffers at "source", buffers that may pass, and swaps */
};

static void
advance (Trial *self, guint *counter)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  ++*counter;
  g_cond_broadcast (&self->changed);
}

static void
await (Trial *self, const guint *counter, guint least)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  while (*counter < least)
    g_cond_wait (&self->changed, &self->lock);
}

/* Swap n and buffer n set off together, and race. */
static GstPadProbeReturn
keep_step (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Trial *self = data;
  guint phase = self->buffers++ % (self->period + 1);
  if (phase == 2) /* so that there is time for the swap to be completed */
    await (self, &self->swapped, MIN (self->arrived, N_SWAPS));
  if (phase > 0)
    return GST_PAD_PROBE_OK;
  advance (self, &self->arrived);
  await (self, &self->released, MIN (self->arrived, N_SWAPS + 1));
  return GST_PAD_PROBE_OK;
}

static gpointer
make_swaps (gpointer data)
{
  Trial *self = data;
  for (guint i = 0; i < N_SWAPS; i++) {
    await (self, &self->arrived, i + 1);
    g_autoptr (GstElement) it = gst_bin_get_by_name (GST_BIN (self->run->pipeline), "it");
    g_autoptr (GstStructure) stats = NULL;
    g_object_get (it, "stats", &stats, NULL);
    advance (self, &self->released);
    self->swap (self, it, i);
  }
  advance (self, &self->released);
  return NULL;
}

static ActTestRun *
prepare (const char *middle)
{
  return act_test_prepare ("%s ! identity ! %s ! queue ! actenc" ACT_TEST_OUT,
                           rig_traffic (N_TRACKS, FALSE), middle);
}

/* Returns: the events */
static const char *
endure (Trial *self, ActTestRun *run)
{
  self->run = run;
  g_autoptr (GstPad) pad = gst_element_get_static_pad (act_test_element (run, "source"), "src");
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, keep_step, self, NULL);
  GThread *swapper = g_thread_new ("swapper", make_swaps, self);
  act_test_succeeded (act_test_play (run));
  g_thread_join (swapper);
  g_assert_cmpstr (run->warnings->str, ==, "");
  return run->text->str;
}

static void
note_replaced (GstElement *replacement, const GError *error, gpointer data)
{
  Trial *self = data;
  g_assert_no_error (error);
  advance (self, &self->swapped);
}

static void
replace (Trial *self, GstElement *it, guint index)
{
  g_assert_true (
      gst_act_replace (it, gst_element_factory_make ("actlearn", NULL), note_replaced, self, NULL));
  await (self, &self->swapped, index + 1);
}

static void
test_elements (void)
{
  static const char MIDDLE[] = "actlearn name=it ! actclassify";
  static Trial trial = { replace };
  const char *events = endure (&trial, prepare (MIDDLE));
  rig_assert_whole (events, N_TRACKS);
  g_assert_true (g_str_equal (events, act_test_play (prepare (MIDDLE))->text->str));
}

static void
set_model (Trial *self, GstElement *it, guint index)
{
  g_object_set (it, "model", self->values[index % 2], NULL);
}

static void
test_files (gconstpointer element)
{
  gboolean learns = g_str_equal (element, "actlearn");
  Trial trial = { set_model, { act_test_path ("gp"), act_test_path ("nearest") } };
  for (guint i = 0; i < 2; i++)
    act_test_run ("%s ! actlearn model=%s method=%s options=%s ! fakesink", rig_traffic (3, FALSE),
                  trial.values[i], i ? "nearest" : "gp", i ? "," : "max-paths=16");
  g_autofree char *middle = g_strdup_printf ("%s name=it model=%s%s", (const char *) element,
                                             trial.values[1], learns ? " ! actclassify" : "");
  const char *events = endure (&trial, prepare (middle));
  rig_assert_whole (events, N_TRACKS);
  act_assert_contains (events, "\"swapped\"");
  if (!learns)
    return;

  guint64 tracks = 0;
  for (guint i = 0; i < 2; i++) {
    g_autoptr (ActLearner) saved = act_learner_open (trial.values[i], NULL, NULL, NULL);
    g_autoptr (ActModel) model = act_learner_get_model (saved);
    tracks += act_model_get_map (model)->tracks;
  }
  g_assert_cmpuint (tracks, ==, 2 * 3 + N_TRACKS);
}

/* The example remembers little, which keeps the lessons short. */
static void
set_method (Trial *self, GstElement *it, guint index)
{
  static const char *const methods[] = { "nearest", "gp", "nearest", "ahmm", "gp" };
  g_autoptr (ActLearner) learner = rig_learner (self->run);
  g_assert_cmpstr (act_learner_get_method (learner), ==, methods[(index + 4) % 5]);
  g_object_set (it, "method", methods[index % 5], NULL);
  advance (self, &self->swapped);
}

static void
assert_ids_are_new (const char *events)
{
  GPtrArray *swaps = rig_swaps (events, "route");
  g_assert_cmpuint (swaps->len, >=, N_SWAPS);
  gint64 highest_old = 0;
  for (guint i = 0; i < swaps->len; i++) {
    JsonArray *olds = json_object_get_array_member (swaps->pdata[i], "old");
    JsonArray *heirs = json_object_get_array_member (swaps->pdata[i], "new");
    if (json_array_get_length (olds) > 0)
      highest_old = MAX (highest_old, json_array_get_int_element (olds, 0));
    for (guint k = 0; k < json_array_get_length (heirs); k++)
      g_assert_cmpint (json_array_get_int_element (heirs, k), >, highest_old);
  }
}

static void
test_methods (void)
{
  Trial trial = { set_method, .period = 103 }; /* just longer than a hand-over takes */
  ActTestRun *run = act_test_prepare (
      "actsimsrc name=source scene=uav-grid num-tracks=-1 num-buffers=%u ! actlearn name=it "
      "model=%s save-interval=0.2 ! actclassify ! queue ! "
      "actenc types=model+track-start+track-end" ACT_TEST_OUT,
      (N_SWAPS + 1) * (trial.period + 1), act_test_path ("model"));
  const char *events = endure (&trial, run);
  assert_ids_are_new (events);
  g_assert_cmpuint (act_test_stat (run, "it", "learned"), ==,
                    act_test_events (events, "track-end")->len);
}

#ifdef __SANITIZE_THREAD__
static gpointer
count_under_own_lock (gpointer count)
{
  GMutex lock = { 0 };
  g_mutex_lock (&lock);
  ++*(int *) count;
  g_mutex_unlock (&lock);
  return NULL;
}

static void
test_a_race_would_be_found (void)
{
  if (g_test_subprocess ()) {
    static int count;
    GThread *other = g_thread_new ("other", count_under_own_lock, &count);
    g_usleep (G_USEC_PER_SEC / 10);
    count_under_own_lock (&count);
    g_thread_join (other);
    return;
  }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_stderr ("*data race*count_under_own_lock*");
}
#endif

int
main (int argc, char **argv)
{
  rig_init (&argc, &argv);
#ifdef __SANITIZE_THREAD__
  g_test_add_func ("/endurance/a-race-would-be-found", test_a_race_would_be_found);
#endif
  g_test_add_func ("/endurance/elements", test_elements);
  g_test_add_data_func ("/endurance/files/learn", "actlearn", test_files);
  g_test_add_data_func ("/endurance/files/classify", "actclassify", test_files);
  g_test_add_func ("/endurance/methods", test_methods);
  return g_test_run ();
}
