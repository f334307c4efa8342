#include "tests/track/rig.h"

static void
test_ranking_adds_orders_and_drops (void)
{
  ActRanking ranking = { 0 };

  for (guint id = 1; id <= ACT_MAX_RANKED + 2; id++)
    act_ranking_add (&ranking, id, id, 10);
  act_ranking_add (&ranking, 99, 0.5, 0);
  act_ranking_add (&ranking, 5, 15, 2);

  g_assert_cmpuint (ranking.n, ==, ACT_MAX_RANKED);
  g_assert_cmpuint (ranking.items[0].id, ==, 5);
  g_assert_cmpfloat (ranking.items[0].p, ==, 20);
  g_assert_cmpfloat (ranking.items[0].value, ==, 4);
  g_assert_cmpuint (ranking.items[ACT_MAX_RANKED - 1].id, ==, 3);
}

static void
test_copies_only_when_shared (void)
{
  g_auto (Rig) rig = rig_new (0, 0);
  guint id = 7;

  rig_step (&rig, 0, 1, 2);
  g_autoptr (ActFrame) copy = act_frame_make_writable (act_frame_ref (rig.last));
  g_assert_true (copy != rig.last);
  g_assert_true (act_frame_make_writable (copy) == copy);

  copy->states[0].position[0] = 9;
  act_events_add_change (copy->events, ACT_CHANGE_CREATED, ACT_PART_ROUTE, NULL, 0, &id, 1);
  act_frame_insert_event (copy, 0, ACT_EVENT_ABNORMAL_START, 0, copy->states[0].track, NULL);
  g_assert_cmpfloat (rig.last->states[0].position[0], ==, 1);
  g_assert_cmpuint (rig.last->events->len, ==, 1);

  g_autoptr (ActFrame) events = act_frame_split_events (copy);
  g_assert_cmpint (g_array_index (events->events, ActEvent, 0).type, ==, ACT_EVENT_ABNORMAL_START);
  g_assert_cmpuint (events->events->len, ==, 3);
  g_assert_null (act_frame_split_events (copy));
}

/* Seen from a quarter turn further east, near the pole, what was north is east. */
static void
test_converts_origin_and_fields (void)
{
  const char *a = g_intern_string ("a"), *b = g_intern_string ("b"), *c = g_intern_string ("c");
  g_autoptr (ActSpace) from =
      act_space_new (&(ActSpace){ ACT_SPACE_GEOGRAPHIC, 2, 89.9, 0, 2, { a, b } });
  g_autoptr (ActSpace) to =
      act_space_new (&(ActSpace){ ACT_SPACE_GEOGRAPHIC, 2, 89.9, 90, 2, { b, c } });
  g_autoptr (ActTracker) tracker = act_tracker_new (from, FALSE, 0);
  ActObservation north = { .id = "1",
                           .filtered = TRUE,
                           .velocity = { 0, 3 },
                           .fields = { 1, 2 },
                           .cov = { { 1 }, { 0, 4 } } };
  double expected[2];

  g_assert_true (act_tracker_observe (tracker, &north, NULL));
  act_tracker_advance (tracker, 0);
  g_autoptr (ActFrame) frame = act_tracker_pop (tracker);
  g_assert_true (act_frame_convert (frame, to, NULL));

  const ActState *state = frame->states;
  g_autoptr (ActPath) path = act_history_to_path (&state->history, to);
  act_space_project (to, 89.9, 0, expected);
  g_assert_cmpfloat_with_epsilon (state->position[0], expected[0], 1e-6);
  g_assert_cmpfloat_with_epsilon (path->samples[0].position[1], expected[1], 1e-6);
  g_assert_cmpfloat_with_epsilon (state->velocity[0], 3, 1e-3);
  g_assert_cmpfloat_with_epsilon (state->cov[0][0], 4, 1e-3);
  g_assert_true (state->fields[0] == 2 && isnan (state->fields[1]));
  g_assert_true (path->fields[0] == 2 && isnan (path->fields[1]));
}

static gpointer
read_histories (gpointer frames)
{
  for (;;) {
    g_autoptr (ActFrame) frame = g_async_queue_pop (frames);
    if (frame->n_states == 0)
      return NULL;

    g_autoptr (ActPath) path = act_history_to_path (&frame->states->history, frame->space);
    g_assert_cmpuint (path->n, <=, ACT_MAX_HISTORY);
    g_assert_cmpmem (&path->samples[path->n - 1], sizeof (ActSample), &frame->states->observed,
                     sizeof (ActSample));
    for (guint i = 1; i < path->n; i++)
      g_assert_cmpfloat (path->samples[i].t, >, path->samples[i - 1].t);
  }
}

static void
test_histories_hold_still_for_another_thread (void)
{
  g_auto (Rig) rig = rig_new (0.1, 0);
  g_autoptr (GAsyncQueue) frames = g_async_queue_new ();
  GThread *reader = g_thread_new ("reader", read_histories, frames);

  for (guint i = 0; i < 5000; i++) {
    rig_step (&rig, i / 10.0, 50 * cos (i / 200.0), 50 * sin (i / 200.0));
    g_async_queue_push (frames, act_frame_ref (rig.last));
  }
  g_async_queue_push (frames, act_frame_new (rig.space, 0, 0));
  g_thread_join (reader);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/frame/ranking-adds-orders-and-drops", test_ranking_adds_orders_and_drops);
  g_test_add_func ("/frame/copies-only-when-shared", test_copies_only_when_shared);
  g_test_add_func ("/frame/converts-origin-and-fields", test_converts_origin_and_fields);
  g_test_add_func ("/frame/histories-hold-still-for-another-thread",
                   test_histories_hold_still_for_another_thread);
  return g_test_run ();
}
