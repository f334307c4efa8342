/* Passing over pairs that are far apart must change nothing that is decided. */
#include "core/logic/neighbours.h"
#include "tests/logic/oracle.h"
#include "tests/logic/rig.h"

#define OBJECTS 4
#define FRAMES 250

static int
compare_lines (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
note_verdicts (const ActFrame *frame, GPtrArray *lines)
{
  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    if (event->verdict.name && event->verdict.active != ACT_UNKNOWN)
      g_ptr_array_add (
          lines, g_strdup_printf ("%d at %d, known at %d: %d and %d", event->verdict.active,
                                  (int) (event->time / 1000000), (int) (frame->time / 1000000),
                                  (int) event->track->number, (int) event->verdict.other->number));
  }
}

/* The objects hop between a few places, go unseen, and are lost and replaced. */
static void
fill_frame (ActFrame *frame, GRand *random, ActTrack **tracks, double *places)
{
  frame->states = g_new (ActState, OBJECTS);
  for (guint i = 0; i < OBJECTS; i++) {
    if (g_rand_int_range (random, 0, 150) == 0) {
      ActTrack *lost = tracks[i];
      act_frame_insert_event (frame, -1, ACT_EVENT_TRACK_END, frame->time, lost, NULL);
      tracks[i] = act_track_new (lost->number + OBJECTS, frame->time, NULL, "");
      act_track_unref (lost);
    }
    if (g_rand_int_range (random, 0, 12) == 0)
      places[i] = 10 * g_rand_int_range (random, 0, 8);
    if (i == 0 || g_rand_int_range (random, 0, 5) > 0)
      add_state (frame, tracks[i], places[i], g_rand_double (random),
                 g_rand_int_range (random, 0, 8) ? 0.01 : 40);
  }
}

/* Returns: (transfer full): the decided verdicts of @rules, which it takes, sorted */
static char *
play (ActRules *rules, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  g_autoptr (ActReasoner) reasoner = act_reasoner_new (rules, TRUE);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  ActTrack *tracks[OBJECTS];
  double places[OBJECTS] = { 0, 10, 20, 20 };
  gint64 time = 0;

  for (guint i = 0; i < OBJECTS; i++)
    tracks[i] = act_track_new (i, 0, NULL, "");
  for (guint f = 0; f < FRAMES; f++) {
    time += g_rand_int_range (random, 1, f % 16 ? 3 : 20) * (ACT_SECOND / 1000);
    g_autoptr (ActFrame) frame = act_frame_new (space, f, time);
    fill_frame (frame, random, tracks, places);
    g_assert_true (act_reasoner_process (reasoner, frame, NULL));
    note_verdicts (frame, lines);
  }
  for (guint i = 0; i < OBJECTS; i++)
    act_track_unref (tracks[i]);
  g_ptr_array_sort (lines, compare_lines);
  return g_strjoinv ("\n", (char **) lines->pdata);
}

static void
test_dormant_pairs_lose_no_verdict (void)
{
  static const char *const atoms[] = { "P(distance(a,b) < 3) > 0.05", "P(distance(a,b) > 15)",
                                       "P(a.y - b.y > -0.5)" };
  static const char *const endings[] = { "", "on lost fail", "on lost pass" };
  g_autoptr (GRand) random = g_rand_new_with_seed (3);

  for (guint compared = 0; compared < (g_test_thorough () ? 10000 : 250);) {
    g_autoptr (Tree) tree = tree_new (random, 1 + (int) compared % 4, 8);
    g_autofree char *formula = tree_print (tree, atoms);
    g_autofree char *text =
        g_strdup_printf ("%s f(a, b) = %s %s", compared % 5 < 2 ? "alert" : "require", formula,
                         endings[compared % 3]);
    g_autoptr (ActRules) sparse = rules_of (text);
    if (!last_rule (sparse)->dormancy.possible)
      continue;
    ActRules *dense = rules_of (text);
    last_rule (dense)->dormancy.possible = FALSE;
    g_autofree char *expected = play (dense, compared);
    g_autofree char *found = play (g_steal_pointer (&sparse), compared++);
    if (!g_str_equal (found, expected))
      g_test_message ("%s", text);
    g_assert_cmpstr (found, ==, expected);
  }
}

static void
test_usual_rules_pass_over_far_pairs (void)
{
  g_autoptr (ActRules) rules = rules_of (
      "constraint close(a, b) = P(distance(a,b)@+1s < 2)\n"
      "alert r1(a, b) = close >= 0.8 release 0.5 for 1s\n"
      "alert r2(a, b) = (close and P(a.speed > 3)) for 1s\n"
      "alert r3(a, b) = historically[0,1s] close or eventually[0,2s] close\n"
      "require r4(a, b) = P(distance(a,b) > 5) or P(a.z - b.z > 300)\n"
      "require r5(a, b) = rise(close) implies eventually[0,5s] P(b.speed < 1) on lost fail");

  for (guint i = 0; i < rules->rules->len; i++)
    g_assert_true (((ActRule *) rules->rules->pdata[i])->dormancy.possible);
}

static void
count_meeting (gpointer a, gpointer b, gpointer count)
{
  ++*(guint *) count;
}

static void
test_all_overlaps_are_found_once (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  ActNeighbour items[333];
  guint expected = 0, found = 0;

  for (guint i = 0; i < G_N_ELEMENTS (items); i++) {
    ActPoint low = { g_rand_int_range (random, 0, 50), g_rand_int_range (random, 0, 50) };
    double size = i % 50 ? g_rand_double (random) * 3 : 30;
    ActEnvelope a = items[i].bounds = (ActEnvelope){ low, { low.x + size, low.y + size } };
    for (guint j = 0; j < i; j++) {
      ActEnvelope b = items[j].bounds;
      expected += MAX (a.low.x, b.low.x) <= MIN (a.high.x, b.high.x)
                  && MAX (a.low.y, b.low.y) <= MIN (a.high.y, b.high.y);
    }
  }
  act_neighbours_meet (items, G_N_ELEMENTS (items), count_meeting, &found);
  g_assert_cmpuint (found, ==, expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pairs/dormancy", test_dormant_pairs_lose_no_verdict);
  g_test_add_func ("/pairs/usual-rules", test_usual_rules_pass_over_far_pairs);
  g_test_add_func ("/pairs/overlaps", test_all_overlaps_are_found_once);
  return g_test_run ();
}
