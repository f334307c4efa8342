/* The ledger alone, on streams far longer than it can list. */
#include "core/model/ledger.h"
#include "core/base/json-parse.h"
#include "tests/support/support.h"

#define LONG 100000

/* Track i of a stream lasts from second i to i + 3. Its places depend on @seed, but from track
 * @join to @fork they are those of seed 1. Those from @from to @to are shown to @ledger.
 *
 * Returns: how many were new */
static guint
show_forking (ActLedger *ledger, guint seed, guint join, guint fork, guint from, guint to)
{
  static guint streams;
  ActSpace space = { ACT_SPACE_PLANE, 2 };
  g_autoptr (ActPath) path = act_path_new (4, 2, 0);
  ActReceipt receipt = { ++streams };
  guint entered = 0;
  for (guint i = from; i < to; i++) {
    for (guint k = 0; k < path->n; k++)
      path->samples[k] = (ActSample){ k, { k + i % 7, i >= join && i < fork ? 1 : seed } };
    receipt.id = i;
    receipt.start = i * ACT_SECOND;
    receipt.time = (i + 5) * ACT_SECOND;
    entered += act_ledger_admit (ledger, path, &space, &receipt) == ACT_LEDGER_NEW;
  }
  return entered;
}

static guint
show (ActLedger *ledger, guint seed, guint from, guint to)
{
  return show_forking (ledger, seed, 0, 0, from, to);
}

/* Passes *@ledger through a file. Returns: its size */
static gsize
reload (ActLedger **ledger)
{
  g_autoptr (GString) text = g_string_new (NULL);
  ActJsonWriter writer = { text };
  act_json_begin_object (&writer, NULL, ACT_JSON_SPREAD);
  act_ledger_write (*ledger, &writer);
  act_json_end_object (&writer);

  g_autoptr (JsonObject) file = act_json_parse_object (text->str, text->len, NULL);
  ActJsonReader reader = { 0 };
  act_ledger_free (*ledger);
  *ledger = act_ledger_new ();
  act_ledger_read (*ledger, &reader, file);
  g_assert_no_error (reader.error);
  return text->len;
}

static ActLedger *
ledger_of (guint n_tracks)
{
  ActLedger *ledger = act_ledger_new ();
  g_assert_cmpuint (show (ledger, 1, 0, n_tracks), ==, n_tracks);
  g_assert_cmpuint (reload (&ledger), <, 80000);
  return ledger;
}

static void
test_a_long_file_is_known_from_its_first_track (void)
{
  g_autoptr (ActLedger) ledger = ledger_of (10 * LONG);
  g_assert_cmpuint (show (ledger, 1, 0, 10 * LONG), ==, 0);
}

static void
test_a_file_that_has_grown_adds_only_its_end (void)
{
  g_autoptr (ActLedger) ledger = ledger_of (5000);
  for (guint end = 5100; end < 8000; end += 100) {
    g_assert_cmpuint (show (ledger, 1, 0, end), ==, 100);
    reload (&ledger);
  }
}

static void
test_other_long_files_are_new_and_then_known (void)
{
  g_autoptr (ActLedger) ledger = ledger_of (LONG / 10);
  for (guint seed = 2; seed <= 50; seed++)
    g_assert_cmpuint (show (ledger, seed, 0, LONG / 10), ==, LONG / 10);
  reload (&ledger);
  for (guint seed = 1; seed <= 50; seed++)
    g_assert_cmpuint (show (ledger, seed, 0, LONG / 10), ==, 0);
}

static void
test_little_of_a_long_overlap_is_doubled (void)
{
  for (guint overlap = 10; overlap < LONG; overlap *= 3) {
    g_autoptr (ActLedger) ledger = ledger_of (LONG);
    guint doubled = show (ledger, 1, LONG - overlap, LONG + 1000) - 1000;
    g_test_message ("%u of %u", doubled, overlap);
    g_assert_cmpuint (doubled, <=, overlap < 100 ? 0 : overlap / 50);
  }
}

static void
test_a_file_that_only_begins_alike_is_learned (void)
{
  g_autoptr (ActLedger) ledger = ledger_of (LONG);
  g_assert_cmpuint (show_forking (ledger, 2, 0, 2, 0, LONG), ==, LONG - 2);
  g_assert_cmpuint (show_forking (ledger, 3, 0, LONG / 2, 0, LONG), >, LONG / 2 - LONG / 40);
}

/* As when a detector sees the same ghost at the start of each day's video. */
static void
test_one_track_in_common_hides_no_other (void)
{
  g_autoptr (ActLedger) ledger = ledger_of (LONG);
  g_assert_cmpuint (show_forking (ledger, 2, 3, 4, 0, 1000), ==, 999);
}

static void
test_many_short_streams_stay_small (void)
{
  g_autoptr (ActLedger) ledger = act_ledger_new ();
  for (guint i = 0; i < 10000; i++)
    g_assert_cmpuint (show (ledger, 1, 10 * i, 10 * i + 1), ==, 1);
  g_assert_cmpuint (reload (&ledger), <, 160000);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ledger/a-long-file-is-known-from-its-first-track",
                   test_a_long_file_is_known_from_its_first_track);
  g_test_add_func ("/ledger/a-file-that-has-grown-adds-only-its-end",
                   test_a_file_that_has_grown_adds_only_its_end);
  g_test_add_func ("/ledger/other-long-files-are-new-and-then-known",
                   test_other_long_files_are_new_and_then_known);
  g_test_add_func ("/ledger/little-of-a-long-overlap-is-doubled",
                   test_little_of_a_long_overlap_is_doubled);
  g_test_add_func ("/ledger/a-file-that-only-begins-alike-is-learned",
                   test_a_file_that_only_begins_alike_is_learned);
  g_test_add_func ("/ledger/one-track-in-common-hides-no-other",
                   test_one_track_in_common_hides_no_other);
  g_test_add_func ("/ledger/many-short-streams-stay-small", test_many_short_streams_stay_small);
  return g_test_run ();
}
