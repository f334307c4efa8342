/* Any text is either refused with its line and column, or is a set of rules that can judge a
 * stream. It is tried as the rules of actreason, and as constraints. */
#include "core/logic/reasoner.h"
#include "core/track/tracker.h"
#include "tests/fuzz/target.h"
#include <math.h>
#include <string.h>

#define N_OBJECTS 3
#define N_FRAMES 16
#define STEP (ACT_SECOND / 2)

void __lsan_disable (void) __attribute__ ((weak)); /* NOLINT(bugprone-reserved-identifier) */
void __lsan_enable (void) __attribute__ ((weak));  /* NOLINT(bugprone-reserved-identifier) */

/* Stands in front of GLib's, which abandons its table on purpose whenever new names fill it. */
const char *
g_intern_string (const char *string)
{
  if (__lsan_disable)
    __lsan_disable ();
  GQuark quark = g_quark_from_string (string);
  if (__lsan_enable)
    __lsan_enable ();
  return g_quark_to_string (quark);
}

static void
assert_says_where (const GError *error)
{
  g_assert_nonnull (strstr (error->message, ", line "));
  g_assert_true (g_utf8_validate (error->message, -1, NULL));
}

/* The objects pass each other. The last is hidden for a while, and the first is lost. */
static void
observe (ActTracker *tracker, guint step)
{
  static const char *const ids[] = { "a", "b", "c" }, *const classes[] = { "person", "car", NULL };
  ActObservation seen[N_OBJECTS];
  guint n = 0;

  for (guint i = step > N_FRAMES / 2; i < N_OBJECTS - (step % 8 > 5); i++)
    seen[n++] = (ActObservation){ .id = ids[i],
                                  .class_name = g_intern_static_string (classes[i]),
                                  .position = { i % 2 ? step : 8.0 - step, i, 100.0 * i },
                                  .fields = { i ? (float) step : NAN, 1 } };
  g_assert_true (act_tracker_step (tracker, (gint64) step * STEP, seen, n, NULL));
}

static gboolean
judge_frame (ActReasoner *reasoner, ActFrame *frame)
{
  g_autoptr (GError) error = NULL;

  if (!act_reasoner_process (reasoner, frame, &error))
    assert_says_where (error);
  for (guint i = 0; frame->certainties && i < frame->certainties->len; i++) {
    double p = g_array_index (frame->certainties, ActCertainty, i).p;
    g_assert_true (isnan (p) || (p >= 0 && p <= 1));
  }
  return !error;
}

static void
judge_stream (ActReasoner *reasoner, ActSpaceKind kind)
{
  g_autoptr (ActSpace) space = act_space_new (
      &(ActSpace){ kind, 3, .n_fields = 2,
                   .fields = { g_intern_string ("load"), g_intern_string ("load_sd") } });
  g_autoptr (ActTracker) tracker = act_tracker_new (space, FALSE, 2);
  gboolean fits = TRUE;

  for (guint step = 0; step < N_FRAMES; step++)
    observe (tracker, step);
  for (ActFrame *frame; (frame = act_tracker_pop (tracker)); act_frame_unref (frame))
    fits = fits && judge_frame (reasoner, frame);
  ActFrame *last = fits ? act_reasoner_finish (reasoner) : NULL;
  g_clear_pointer (&last, act_frame_unref);
}

static void
try_text (const ActRulesSource *source, ActSpaceKind kind)
{
  g_autoptr (GError) error = NULL;
  ActRules *rules = act_rules_parse (source, &error);

  if (!rules) {
    assert_says_where (error);
    return;
  }
  g_autoptr (ActReasoner) reasoner = act_reasoner_new (rules, !source->constraints_only);
  judge_stream (reasoner, kind);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const char *const upstream[] = { "high = P(z > 50); region pad = circle((0,0), 2)", NULL };
  ActRulesSource source = { size ? (const char *) data : "", (gssize) size, "rules",
                            .inherited = upstream };

  try_text (&source, ACT_SPACE_GEOGRAPHIC);
  source.constraints_only = TRUE;
  try_text (&source, ACT_SPACE_PLANE);
  return 0;
}
