/* What actrepair joins, merges and swaps back, and what it leaves alone. */
#include "core/repair/repairer.h"
#include "core/track/history.h"
#include "core/track/tracker.h"
#include "tests/repair/table.h"

static ActTestRun *
repair (Table *table, const char *settings)
{
  return act_test_run ("filesrc location=%s ! actparse ! actrepair name=repair %s ! actenc "
                       "types=state+track-start+track-end+repair" ACT_TEST_OUT,
                       table_save (table), settings);
}

/* Ids that are equal modulo 100 are of one object. */
static void
assert_repaired (ActTestRun *run, guint objects, guint repairs)
{
  GPtrArray *events = act_test_events (run->text->str, "repair");

  g_assert_cmpuint (count_events (run, "track-start"), ==, objects);
  g_assert_cmpuint (count_events (run, "track-end"), ==, objects);
  g_assert_cmpuint (events->len, ==, repairs);
  for (guint i = 0; i < events->len; i++)
    g_assert_cmpuint (get_id (events->pdata[i], "id") % 100, ==,
                      get_id (events->pdata[i], "other") % 100);
}

/* Three lanes 25 px apart, with cars 50 px apart, of which three at a time are hidden in each. */
static void
hide_a_platoon (Table *table)
{
  for (guint car = 0; car < 45; car++) {
    double start = 0.5 * floor (car / 3.0), y = 25.0 * (car % 3);
    table_drive (table, car, start, 0, 2.5, 0, y, 100, 0);
    table_drive (table, 100 + car, start, 4, 6.4, 0, y, 100, 0);
  }
  assert_repaired (repair (table, ""), 45, 45);
  g_assert_cmpuint (act_test_stat (repair (table, "max-gap=0.1"), "repair", "joined"), ==, 0);
}

static void
renumber_a_whole_queue (Table *table)
{
  for (guint car = 0; car < 10; car++) {
    double x = 400 - 35.0 * car;
    table_drive (table, car, car, 0, x / 100, 0, 0, 100, 0);
    table_drive (table, car, car + x / 100, 0, 30 - car - x / 100, x, 0, 0, 0);
    table_drive (table, 100 + car, 38, 0, 10 + car, x, 0, 0, 0);
    table_drive (table, 200 + car, 48 + car, 0, 4, x, 0, 100, 0);
  }
  assert_repaired (repair (table, ""), 10, 20);
}

static void
stand_alone (Table *table)
{
  for (guint id = 0; id < 20; id++)
    table_drive (table, 100 * id, 20.0 * id, id % 2, 20, 300, 200, 0, 0);
  assert_repaired (repair (table, ""), 1, 19);
}

static void
keep_the_old_id_a_little (Table *table)
{
  for (guint car = 0; car < 6; car++) {
    table_drive (table, car, car, 0, 3 + car * table->how.step, 0, 0, 100, 0);
    table_drive (table, 100 + car, car, 3, 6, 0, 0, 100, 0);
  }
  assert_repaired (repair (table, ""), 6, 6);
}

static void
leave_where_another_enters (Table *table)
{
  for (guint car = 0; car < 10; car++) {
    table_drive (table, car, 5.0 * car, 0, 4, 0, 0, 100, 0);
    table_drive (table, 50 + car, 5.0 * car + 4.2, 0, 4, 400, 20, -100, 0);
  }
  assert_repaired (repair (table, ""), 20, 0);
}

static double
get_last_y (const ActTestRun *run, guint id)
{
  GPtrArray *states = act_test_events (run->text->str, "state");
  guint i = states->len - 1;

  while (get_id (states->pdata[i], "id") != id)
    i--;
  return json_array_get_double_element (json_object_get_array_member (states->pdata[i], "position"),
                                        1);
}

/* Two objects go east from the heights 0 and @y, closing at @closing, and exchange ids at 3 s. */
static void
assert_swapped_back (Table *table, double y, double closing, double vx)
{
  for (guint half = 0; half < 2; half++) {
    table->class_name = "car";
    table_drive (table, 1 + half, 0, 3.0 * half, 3 + 4.0 * half, 0, 0, 100, 0);
    table->class_name = "bus";
    table_drive (table, 2 - half, 0, 3.0 * half, 3 + 4.0 * half, 300 - 3 * vx, y, vx, -closing);
  }
  ActTestRun *run = repair (table, "");
  g_assert_cmpuint (count_events (run, "track-end"), ==, 2);
  g_assert_cmpuint (count_events (run, "repair"), >=, 2);
  g_assert_cmpfloat_with_epsilon (get_last_y (run, 1) / table->how.unit, 0, 8);
  g_assert_cmpfloat_with_epsilon (get_last_y (run, 2) / table->how.unit, y - 7 * closing, 25);
  for (guint i = 0; i < 2; i++) {
    JsonObject *end = get_event (run, "track-end", i);
    g_assert_cmpstr (json_object_get_string_member (end, "class"), ==,
                     get_id (end, "id") == 1 ? "car" : "bus");
  }
}

static void
swap_side_by_side (Table *table)
{
  assert_swapped_back (table, 30, 0, 100);
}

static void
swap_far_apart (Table *table)
{
  assert_swapped_back (table, 250, 0, 100);
}

static void
swap_at_a_crossing (Table *table)
{
  assert_swapped_back (table, 300, 100, 0);
}

static void
swap_at_a_shallow_crossing (Table *table)
{
  assert_swapped_back (table, 120, 40, 100);
}

static void
swap_in_passing (Table *table)
{
  assert_swapped_back (table, 30, 0, -100);
}

/* One from the west turns north as one from the south turns east. Exchanged, both would be all but
 * straight. */
static void
test_turns_side_by_side_are_no_swap (void)
{
  static const double PATHS[2][9][2] = {
    { { -25, -2 },
      { -20, -2 },
      { -15, -2 },
      { -9.5, -2 },
      { -4, -2 },
      { -0.5, 1.2 },
      { 2, 5.5 },
      { 2, 11 },
      { 2, 16 } },
    { { 2, -24 },
      { 2, -19 },
      { 2, -14 },
      { 2, -9 },
      { 2.2, -3.6 },
      { 7, -2 },
      { 12.5, -2 },
      { 17.5, -2 },
      { 22.5, -2 } },
  };
  g_auto (Table) table = table_new (&(Sampling){ 0.5, 0.1, 1 });

  table_drive (&table, 1, 0, 0, 10, -125, -2, 10, 0);
  table_drive (&table, 2, 0, 0, 10, 2, -124, 0, 10);
  for (guint car = 0; car < 2; car++)
    for (guint i = 0; i < G_N_ELEMENTS (PATHS[car]); i++)
      table_add (&table, 10 + i / 2.0, 1 + car, PATHS[car][i][0], PATHS[car][i][1]);
  assert_repaired (repair (&table, ""), 2, 0);
}

/* Both cameras see the first two from the start, and the third is in B's view alone. */
static void
drive_abreast_under_two_cameras (Table *table)
{
  for (guint car = 0; car < 3; car++) {
    table->source = "A";
    table_drive (table, car, 0, 0, car < 2 ? 4 : 0, 0, 35.0 * car, 100, 0);
    table->source = "B";
    table_drive (table, 100 + car, 0, 0, 6, 2, 35.0 * car + 4, 100, 0);
  }
  assert_repaired (repair (table, ""), 3, 2);
}

static void
part_after_a_merge (Table *table)
{
  table_drive (table, 1, 0, 0, 8, 0, 0, 100, 0);
  table->source = "B";
  table_drive (table, 101, 0, 2, 5, 0, 2, 100, 0);
  table_drive (table, 101, 5, 0, 3, 500, 2, 80, 60);

  ActTestRun *run = repair (table, "");
  assert_repaired (run, 2, 1);
  g_assert_cmpuint (act_test_stat (run, "repair", "parted"), ==, 1);
}

static void
test_clean_tracks_pass_unchanged (void)
{
  static const char *const SCENES[] = { "t-crossing", "uav-grid", "city", "junction" };
#define LINE "actsimsrc scene=%s num-tracks=20 ! %s ! actenc types=state+track-start" ACT_TEST_OUT

  for (guint i = 0; i < G_N_ELEMENTS (SCENES); i++)
    g_assert_true (g_string_equal (act_test_run (LINE, SCENES[i], "identity")->text,
                                   act_test_run (LINE, SCENES[i], "actrepair")->text));
}

/* The motion detector loses the ball where it slows down and turns. */
static void
test_video_passes_with_its_states (void)
{
#define BALL                                                                                       \
  "videotestsrc pattern=ball num-buffers=90 ! video/x-raw,width=160,height=120 ! acttrack"
  ActTestRun *plain = act_test_run (BALL " ! actenc types=state+track-end" ACT_TEST_OUT);
  ActTestRun *repaired =
      act_test_run (BALL " ! actrepair ! videoconvert ! actenc types=state+track-end" ACT_TEST_OUT);

  g_assert_cmpuint (count_events (plain, "track-end"), >=, count_events (repaired, "track-end"));
  g_assert_cmpuint (count_events (repaired, "state"), >, 0.8 * count_events (plain, "state"));
}

static void
test_a_reset_clock_parts_tracks (void)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2 });
  g_autoptr (ActTracker) tracker = act_tracker_new (space, FALSE, 0);
  g_autoptr (ActRepairer) repairer = act_repairer_new (0);

  for (guint i = 0; i < 200; i++) {
    ActObservation seen = { .id = i < 100 ? "a" : "b", .position = { i } };
    act_tracker_step (tracker, i % 100 * ACT_SECOND / 10, &seen, 1, NULL);
    for (ActFrame *frame; (frame = act_tracker_pop (tracker)); act_frame_unref (frame))
      g_assert_true (act_repairer_process (repairer, frame, NULL));
  }
  g_assert_cmpuint (act_repairer_get_stats (repairer).tracks, ==, 2);
  g_assert_cmpuint (act_repairer_get_stats (repairer).open, ==, 1);
}

/* 5,000 objects on a grid all get new ids at once, twice. */
static void
test_a_crowd_is_renumbered_at_once (void)
{
  g_auto (Table) table = table_new (&(Sampling){ 0.1, 0.5, 1 });

  for (guint i = 0; i < 3 * 5000; i++) {
    guint object = i % 5000, part = i / 5000;
    table_drive (&table, i, 0, part, part + 1, 40.0 * (object % 100), 30 * floor (object / 100.0),
                 100, 0);
  }
  ActTestRun *run = act_test_run (
      "filesrc location=%s ! actparse ! actrepair name=repair ! actenc types=repair" ACT_TEST_OUT,
      table_save (&table));
  GPtrArray *events = act_test_events (run->text->str, "repair");
  g_assert_cmpuint (act_test_stat (run, "repair", "tracks"), ==, 5000);
  g_assert_cmpuint (act_test_stat (run, "repair", "open"), ==, 0);
  for (guint i = 0; i < events->len; i++)
    g_assert_cmpuint (get_id (events->pdata[i], "other") % 5000, ==,
                      get_id (events->pdata[i], "id"));
}

typedef struct {
  guint id;
  double position[2], velocity[2];
} Walker;

/* Now and then it is renumbered, takes another's id, leaps, turns back or stops. */
static void
misbehave (Walker *self, Walker *other, GRand *random)
{
  int chance = g_rand_int_range (random, 0, 200);
  guint id = self->id;

  self->id = chance < 6 ? g_rand_int (random) % 50 : chance < 12 ? other->id : id;
  other->id = self->id == other->id ? id : other->id;
  for (guint a = 0; a < 2; a++) {
    self->velocity[a] *= chance == 12 ? -1 : chance == 13 ? 0 : 1;
    self->velocity[a] += chance > 190 ? 3 * act_random_normal (random) : 0;
    self->position[a] =
        fmod (self->position[a] + self->velocity[a] + 600, 200) + 1e4 * (chance == 14);
  }
}

/* @open holds the number of each open track, with that of the last frame to have its state. */
static void
check_life_cycles (const ActFrame *frame, GHashTable *open)
{
  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
    gpointer number = event->track ? GSIZE_TO_POINTER (event->track->number) : NULL;
    if (event->type == ACT_EVENT_TRACK_START)
      g_assert_true (g_hash_table_insert (open, number, NULL));
    else if (event->type == ACT_EVENT_TRACK_END)
      g_assert_true (g_hash_table_remove (open, number));
  }
  for (const ActState *state = frame->states; state < frame->states + frame->n_states; state++) {
    gpointer number = GSIZE_TO_POINTER (state->track->number),
             now = GSIZE_TO_POINTER (frame->number + 1);
    const ActSample *samples = act_history_get_samples (&state->history);
    g_assert_true (g_hash_table_lookup (open, number) != now);
    g_assert_false (g_hash_table_insert (open, number, now));
    g_assert_true (isfinite (state->position[0] + state->velocity[0] + state->cov[0][0]));
    g_assert_cmpfloat (samples[state->history.n - 1].t, ==, state->observed.t);
    for (guint i = 1; i < state->history.n; i++)
      g_assert_cmpfloat (samples[i - 1].t, <, samples[i].t);
  }
}

static void
drain (ActTracker *tracker, ActRepairer *repairer, GHashTable *open)
{
  for (ActFrame *frame; (frame = act_tracker_pop (tracker)); act_frame_unref (frame)) {
    g_assert_true (act_repairer_process (repairer, frame, NULL));
    check_life_cycles (frame, open);
  }
}

static void
run_chaos (guint seed)
{
  g_autoptr (ActSpace) space = act_space_new (&(ActSpace){ .axes = 2, .n_fields = 1 });
  g_autoptr (ActTracker) tracker = act_tracker_new (space, FALSE, seed % 3 == 0 ? 0.25 : 0);
  g_autoptr (ActRepairer) repairer = act_repairer_new (0);
  g_autoptr (GHashTable) open = g_hash_table_new (NULL, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Walker walkers[8] = { 0 };

  for (guint i = 0; i < 30000; i++) {
    Walker *walker = &walkers[i / 2 % 8];
    char id[8];
    if (i % 2 == 0)
      misbehave (walker, &walkers[g_rand_int_range (random, 0, 8)], random);
    g_snprintf (id, sizeof id, "%u", walker->id);
    ActObservation seen = {
      i / 16 * ACT_SECOND / 10, id, g_intern_string (i % 2 && seed % 2 ? "B" : "A"),
      .position = { walker->position[0] + 0.1 * (seed % 4) * act_random_normal (random),
                    walker->position[1] }
    };
    if (g_rand_int_range (random, 0, 10) > 0)
      g_assert_true (act_tracker_observe (tracker, &seen, NULL));
    drain (tracker, repairer, open);
  }
  act_tracker_finish (tracker, ACT_END_OF_STREAM);
  drain (tracker, repairer, open);
  g_autoptr (ActFrame) last = act_repairer_finish (repairer);
  if (last)
    check_life_cycles (last, open);
  g_assert_cmpuint (g_hash_table_size (open), ==, 0);
}

static void
test_every_track_starts_and_ends_once_in_chaos (void)
{
  for (guint seed = 0; seed < 24; seed++)
    run_chaos (seed);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_data_func ("/repairer/a-hidden-platoon-keeps-its-order", hide_a_platoon,
                        test_every_way);
  g_test_add_data_func ("/repairer/a-whole-queue-is-renumbered", renumber_a_whole_queue,
                        test_every_way);
  g_test_add_data_func ("/repairer/one-that-enters-is-not-one-that-left",
                        leave_where_another_enters, test_every_way);
  g_test_add_data_func ("/repairer/a-lone-box-is-one-object", stand_alone, test_every_way);
  g_test_add_data_func ("/repairer/old-and-new-ids-may-overlap", keep_the_old_id_a_little,
                        test_every_way);
  g_test_add_data_func ("/repairer/a-swap-side-by-side", swap_side_by_side, test_every_way);
  g_test_add_data_func ("/repairer/a-swap-far-apart", swap_far_apart, test_every_way);
  g_test_add_data_func ("/repairer/a-swap-at-a-crossing", swap_at_a_crossing, test_every_way);
  g_test_add_data_func ("/repairer/a-swap-at-a-shallow-crossing", swap_at_a_shallow_crossing,
                        test_every_way);
  g_test_add_data_func ("/repairer/a-swap-in-passing", swap_in_passing, test_every_way);
  g_test_add_data_func ("/repairer/cars-abreast-stay-apart", drive_abreast_under_two_cameras,
                        test_every_way);
  g_test_add_data_func ("/repairer/a-wrong-merge-is-undone", part_after_a_merge, test_every_way);
  g_test_add_func ("/repairer/turns-side-by-side-are-no-swap", test_turns_side_by_side_are_no_swap);
  g_test_add_func ("/repairer/clean-tracks-pass-unchanged", test_clean_tracks_pass_unchanged);
  g_test_add_func ("/repairer/video-passes-with-its-states", test_video_passes_with_its_states);
  g_test_add_func ("/repairer/a-reset-clock-parts-tracks", test_a_reset_clock_parts_tracks);
  g_test_add_func ("/repairer/a-crowd-is-renumbered-at-once", test_a_crowd_is_renumbered_at_once);
  g_test_add_func ("/repairer/every-track-starts-and-ends-once-in-chaos",
                   test_every_track_starts_and_ends_once_in_chaos);
  return g_test_run ();
}
