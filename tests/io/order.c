/* Files in any order and packing, clocks that are reset, and late rows on live streams. */
#include "core/base/compare.h"
#include "tests/support/support.h"
#include <gio/gio.h>

#define EVENTS " ! actenc types=state+track-end+source" ACT_TEST_OUT
#define RESET "\"clock-reset\""
#define ROWS_A_CAR 40
#define RATE 10 /* rows a second */

typedef struct {
  guint epoch, tick, car;
  guint id, lot;
} Row;

typedef enum {
  BY_TIME,
  BY_ID,
  BY_CLASS,
  NEWEST_FIRST,
  SHUFFLED,
  N_ORDERS
} Order;

static gboolean
is_truck (const Row *row)
{
  return row->tick % 10 < 3;
}

static gint64
rank (const Row *row, Order order)
{
  gint64 by_time = ((gint64) row->epoch << 48) + ((gint64) row->tick << 16) + row->car;
  const gint64 ranks[] = { by_time, by_time + ((gint64) row->car << 32) - row->car,
                           by_time + ((gint64) is_truck (row) << 40), -by_time, row->lot };
  return ranks[order];
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer order)
{
  gint64 x = rank (a, GPOINTER_TO_INT (order)), y = rank (b, GPOINTER_TO_INT (order));
  return ACT_COMPARE (x, y);
}

/* Adds @cars that enter a second apart from the tick @start, in pairs whose ids, from @id, are
 * swapped. */
static GArray *
add_cars (GArray *rows, guint epoch, guint start, guint cars, guint id)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (epoch);

  if (!rows)
    g_test_queue_destroy ((GDestroyNotify) g_array_unref,
                          rows = g_array_new (FALSE, FALSE, sizeof (Row)));
  for (guint car = 0; car < cars; car++)
    for (guint i = 0; i < ROWS_A_CAR; i++) {
      Row row = { epoch, start + (car ^ 1) * RATE + i, car, id + car, g_rand_int (random) };
      g_array_append_val (rows, row);
    }
  return rows;
}

/* Returns: the rows in @order, until the end of the test. The note is empty in some of them. */
static const char *
format_rows (GArray *rows, Order order)
{
  GString *text = g_string_new ("t,id,lat,lon,class,note\n");

  g_array_sort_with_data (rows, compare_rows, GINT_TO_POINTER (order));
  for (const Row *row = (Row *) rows->data; row < (Row *) rows->data + rows->len; row++)
    g_string_append_printf (text, "%u.%u,%u,50.%06u,8.%04u,%s,%s\n", row->tick / RATE,
                            row->tick % RATE, row->id, 10 * (row->tick - (row->car ^ 1) * RATE),
                            row->car % 3, is_truck (row) ? "truck" : "car",
                            row->car % 2 ? "" : "seen");
  char *whole = g_string_free (text, FALSE);
  g_test_queue_free (whole);
  return whole;
}

static ActTestRun *
read_text (const char *text, const char *line)
{
  return act_test_try ("filesrc location=%s ! %s" EVENTS, act_test_write ("in", text), line);
}

static const char *
events_of (const char *text, const char *line)
{
  return act_test_succeeded (read_text (text, line))->text->str;
}

static guint
count (const char *events, const char *type)
{
  return act_test_events (events, type)->len;
}

static void
test_every_order_gives_the_same_events (void)
{
  GArray *rows = add_cars (NULL, 0, 0, 30, 1);
  const char *expected = events_of (format_rows (rows, BY_TIME), "actparse order=time");

  g_assert_cmpuint (count (expected, "track-end"), ==, 30);
  for (Order order = 0; order < N_ORDERS; order++) {
    g_assert_true (g_str_equal (events_of (format_rows (rows, order), "actparse"), expected));
    g_assert_true (
        g_str_equal (events_of (format_rows (rows, order), "queue ! actparse"), expected));
  }
}

static void
add_to_checksum (GstElement *sink, GstBuffer *buffer, GstPad *pad, GChecksum *sum)
{
  g_autofree gpointer bytes = NULL;
  gsize size;

  gst_buffer_extract_dup (buffer, 0, gst_buffer_get_size (buffer), &bytes, &size);
  g_checksum_update (sum, bytes, (gssize) size);
}

static void
test_file_larger_than_memory_is_sorted (void)
{
  GArray *rows = add_cars (NULL, 0, 0, 5000, 1);
  g_autofree char *expected = NULL;

  for (Order order = BY_TIME; order <= SHUFFLED; order += SHUFFLED) {
    g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);
    ActTestRun *run = act_test_prepare ("filesrc location=%s ! actparse ! actenc types=state ! "
                                        "fakesink name=sum signal-handoffs=true",
                                        act_test_write ("in", format_rows (rows, order)));
    g_signal_connect (act_test_element (run, "sum"), "handoff", G_CALLBACK (add_to_checksum), sum);
    act_test_succeeded (act_test_play (run));
    if (!expected)
      expected = g_strdup (g_checksum_get_string (sum));
    g_assert_cmpstr (g_checksum_get_string (sum), ==, expected);
  }
}

static void
test_one_stray_row_is_put_in_its_place (void)
{
  const char *head = "x,t,id,y\n0.5,8,a,0\n0.5,9,b,0\n0.5,9.5,c,0\n", *tail = "1,11,d,0\n";
  static const char *const STRAYS[] = { "9.49", "9.0", "09", "1e0", "-20", "\"9.2\"", "0.99" };

  for (guint i = 0; i < G_N_ELEMENTS (STRAYS); i++) {
    g_autofree char *text = g_strdup_printf ("%s0,%s,e,0\n%s", head, STRAYS[i], tail);
    g_assert_cmpuint (count (events_of (text, "actparse"), "state"), ==, 5);
  }
}

static void
test_reset_is_one_in_any_order (void)
{
  GArray *rows = add_cars (add_cars (NULL, 0, 0, 60, 1), 1, 0, 20, 1);
  const char *expected = events_of (format_rows (rows, BY_TIME), "actparse order=time");

  g_assert_cmpuint (count (expected, "source"), ==, 1);
  g_assert_cmpuint (count (expected, "track-end"), ==, 80);
  act_assert_contains (expected, "\"reason\":\"interrupted\"");
  static const Order ORDERS[] = { BY_TIME, BY_ID, NEWEST_FIRST };
  for (guint i = 0; i < G_N_ELEMENTS (ORDERS); i++)
    g_assert_true (g_str_equal (events_of (format_rows (rows, ORDERS[i]), "actparse"), expected));
}

static void
test_new_ids_from_the_start_are_no_reset (void)
{
  GArray *rows = add_cars (add_cars (NULL, 0, 0, 60, 1), 1, 0, 20, 100);
  const char *events = events_of (format_rows (rows, BY_TIME), "actparse");

  g_assert_cmpuint (count (events, "source"), ==, 0);
  g_assert_cmpuint (count (events, "track-end"), ==, 80);
}

static void
test_one_camera_resets_among_others (void)
{
  g_autoptr (GString) text = g_string_new ("t,camera,id,x,y\n");

  for (guint t = 0; t < 200; t++)
    g_string_append_printf (text, "%u,a,1,%u,0\n%u,b,1,%u,%u\n", t, t, t % 100, t % 100, t / 100);
  const char *events = events_of (text->str, "actparse");
  g_assert_cmpuint (count (events, "state"), ==, 400);
  g_assert_cmpuint (count (events, "track-end"), ==, 3);
  act_assert_contains (events, "\"source\":\"b\",\"change\":" RESET);
}

static void
test_later_rows_settle_dates_and_numbers (void)
{
#define UNSURE "t,id,x,y\n03/04/2024 10:00,1,\"1,021\",0\n"
  act_assert_contains (events_of (UNSURE "03/13/2024 10:00,2,0.5,0", "actparse"),
                       "2024-03-04T10:00:00Z\",\"id\":\"1\",\"track\":1,\"position\":[1021,0]");
  act_assert_contains (events_of (UNSURE "13/04/2024 10:00,2,\"0,5\",0", "actparse"),
                       "2024-04-03T10:00:00Z\",\"id\":\"1\",\"track\":1,\"position\":[1.021,0]");
  const char *text = UNSURE "04/04/2024 10:00,2,0.5,0";
  const char *error = read_text (text, "actparse malformed=skip")->error;
  act_assert_contains (error, "set date-order=day-first or");
  act_assert_contains (events_of (text, "actparse date-order=month-first"), "2024-03-04T10");
}

/* Takes @converter. Returns: the path of a file that holds @size @bytes after it */
static const char *
write_converted (gpointer converter, const char *bytes, gsize size, guint copies)
{
  const char *path = act_test_path ("packed");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) raw = g_file_replace (file, NULL, FALSE, 0, NULL, NULL);
  g_autoptr (GOutputStream) out = g_converter_output_stream_new (G_OUTPUT_STREAM (raw), converter);

  g_object_unref (converter);
  for (guint i = 0; i < copies; i++)
    g_assert_true (g_output_stream_write_all (out, bytes, size, NULL, NULL, NULL));
  return path;
}

static const char *
write_gzip (const char *bytes, gsize size, guint copies)
{
  return write_converted (g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1), bytes, size,
                          copies);
}

static void
test_gzip_and_utf16 (void)
{
  GArray *rows = add_cars (NULL, 0, 0, 100, 1);
  const char *expected = events_of (format_rows (rows, BY_TIME), "actparse");
  const char *text = format_rows (rows, BY_ID);
  gsize size;
  g_autofree char *wide = g_convert (text, -1, "UTF-16", "UTF-8", NULL, &size, NULL);

  for (guint i = 0; i < 3; i++) {
    const char *path = i == 0 ? write_gzip (text, strlen (text), 1)
                       : i == 1
                           ? write_gzip (wide, size, 1)
                           : write_converted (g_charset_converter_new ("UTF-16", "UTF-8", NULL),
                                              text, strlen (text), 1);
    g_assert_true (g_str_equal (
        act_test_run ("filesrc location=%s ! actparse" EVENTS, path)->text->str, expected));
  }
  text = format_rows (rows, BY_TIME);
  ActTestRun *run = act_test_run ("filesrc blocksize=1 location=%s ! actparse order=time" EVENTS,
                                  write_gzip (text, strlen (text), 1));
  g_assert_true (g_str_equal (run->text->str, expected));
}

static void
test_gzip_bomb_is_refused (void)
{
  g_autoptr (GString) text = g_string_new ("t,id,x,y\n0,1,0,0");
  g_autofree char *empty = g_strnfill (1 << 20, '\n');

  g_string_append (text, empty);
  const char *error = act_test_try ("filesrc location=%s ! actparse malformed=skip" EVENTS,
                                    write_gzip (text->str, text->len, 20))
                          ->error;
  act_assert_contains (error, "the gzip data unpacks to over 250 times its size");
}

/* Sends each of @messages in a buffer of its own. */
static ActTestRun *
send (const char *const *messages, const char *source, const char *settings)
{
  ActTestRun *run =
      act_test_prepare ("appsrc name=in %s ! actparse name=parse %s" EVENTS, source, settings);
  GstFlowReturn flow;

  gst_element_set_state (run->pipeline, GST_STATE_PLAYING);
  for (; *messages; messages++) {
    g_autoptr (GstBuffer) buffer = gst_buffer_new_memdup (*messages, strlen (*messages));
    g_signal_emit_by_name (act_test_element (run, "in"), "push-buffer", buffer, &flow);
  }
  g_signal_emit_by_name (act_test_element (run, "in"), "end-of-stream", &flow);
  return act_test_play (run);
}

/* The wall clock has no say on such a stream, so a busy machine changes nothing. */
#define LIVE "is-live=true caps=application/x-ndjson,paced=true"

static void
test_pipe_is_sorted_only_on_request (void)
{
  GArray *rows = add_cars (NULL, 0, 0, 4, 1);
  const char *messages[] = { format_rows (rows, BY_ID), NULL };
  const char *error = send (messages, "", "")->error;

  act_assert_contains (error, "line 42: time goes back");
  act_assert_contains (error, "order=any");
  g_assert_cmpstr (send (messages, "", "order=any")->text->str, ==,
                   events_of (*messages, "actparse"));
}

static void
test_late_rows_wait_or_are_counted (void)
{
  g_autoptr (GString) text = g_string_new ("t,id,x,y\n");

  /* The second object is half a second behind, and one row of the third two seconds. */
  for (guint i = 5; i < 100; i++)
    g_string_append_printf (text, "%ue-1,1,%u,0\n%ue-1,2,%u,9\n%s", i, i, i - 5, i,
                            i == 80 ? "6,3,0,0\n" : "");
  const char *messages[] = { text->str, NULL };

  ActTestRun *run = act_test_succeeded (send (messages, LIVE, ""));
  g_assert_cmpuint (act_test_stat (run, "parse", "observations"), ==, 190);
  g_assert_cmpuint (act_test_stat (run, "parse", "late"), ==, 1);
  act_assert_contains (run->warnings->str, "set reorder");
  g_assert_cmpstr (send (messages, LIVE, "reorder=2")->text->str, ==,
                   events_of (text->str, "actparse"));
  g_assert_cmpuint (act_test_stat (send (messages, LIVE, "reorder=0"), "parse", "late"), ==, 96);
}

static void
test_absurd_time_does_not_shut_out_a_live_stream (void)
{
  g_autoptr (GString) text = g_string_new ("t,id,x,y\n0,1,0,0\n4e9,2,0,0\n");

  for (guint t = 1; t < 20; t++)
    g_string_append_printf (text, "%u,1,%u,0\n", t, t);
  ActTestRun *run = send ((const char *[]){ text->str, NULL }, LIVE, "");
  g_assert_cmpuint (act_test_stat (run, "parse", "observations"), ==, 21);
}

#define STATE(t, utc, camera, x)                                                                   \
  "{\"type\":\"state\",\"t\":" t ",\"utc\":\"2024-03-15T10:00:" utc "Z\",\"id\":\"1\","            \
  "\"track\":1,\"source\":\"" camera "\",\"position\":[" x ",0],\"velocity\":[1,0],"               \
  "\"cov\":[[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]}"

static void
test_own_states_of_several_cameras (void)
{
  static const char *const MESSAGES[] = {
    "{\"type\":\"tick\",\"t\":0}",
    STATE ("1", "01", "a", "0"),
    STATE ("500", "00.5", "b", "0"),
    "{\"type\":\"track-end\",\"t\":1,\"id\":\"9\"}",
    STATE ("2", "02", "a", "1"),
    "{\"type\":\"source\",\"t\":2,\"source\":\"c\",\"change\":\"lost\"}",
    STATE ("501", "01.5", "b", "1"),
    NULL,
  };
  ActTestRun *run = act_test_succeeded (send (MESSAGES, LIVE, ""));

  g_assert_cmpuint (count (run->text->str, "state"), ==, 4);
  g_assert_cmpuint (count (run->text->str, "track-end"), ==, 2);
  act_assert_contains (run->text->str,
                       "\"t\":1.5,\"utc\":\"2024-03-15T10:00:01.500000Z\",\"id\":\"1\","
                       "\"track\":1,\"source\":\"b\",\"position\":[1,0]");
}

static void
test_ticks_and_news_of_the_source (void)
{
  static const char *const CASES[][2] = {
    { "{\"type\":\"tick\",\"t\":30}", "\"available\":30" },
    { "{\"type\":\"source\",\"t\":3,\"change\":\"lost\"}", "\"change\":\"restored\"" },
    { "{\"type\":\"source\",\"change\":\"gap\",\"lost\":7}", "\"reason\":\"interrupted\"" },
    { "{\"type\":\"source\",\"t\":0,\"change\":\"clock-reset\"}", RESET },
  };

  for (guint i = 0; i < G_N_ELEMENTS (CASES); i++) {
    const char *messages[] = { STATE ("1", "01", "a", "0"), STATE ("2", "02", "a", "1"),
                               CASES[i][0],
                               i == 3 ? STATE ("0", "50", "a", "5") : STATE ("50", "50", "a", "5"),
                               NULL };
    g_autofree char *file = g_strjoinv ("\n", (char **) messages);
    const char *events = act_test_succeeded (send (messages, LIVE, "timeout=10"))->text->str;
    act_assert_contains (events, CASES[i][1]);
    g_assert_cmpuint (count (events, "track-end"), ==, 2);
    g_assert_cmpstr (events_of (file, "actparse timeout=10"), ==, events);
  }
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/order/every-order-gives-the-same-events",
                   test_every_order_gives_the_same_events);
  g_test_add_func ("/order/file-larger-than-memory-is-sorted",
                   test_file_larger_than_memory_is_sorted);
  g_test_add_func ("/order/one-stray-row-is-put-in-its-place",
                   test_one_stray_row_is_put_in_its_place);
  g_test_add_func ("/order/reset-is-one-in-any-order", test_reset_is_one_in_any_order);
  g_test_add_func ("/order/new-ids-from-the-start-are-no-reset",
                   test_new_ids_from_the_start_are_no_reset);
  g_test_add_func ("/order/one-camera-resets-among-others", test_one_camera_resets_among_others);
  g_test_add_func ("/order/later-rows-settle-dates-and-numbers",
                   test_later_rows_settle_dates_and_numbers);
  g_test_add_func ("/order/gzip-and-utf16", test_gzip_and_utf16);
  g_test_add_func ("/order/gzip-bomb-is-refused", test_gzip_bomb_is_refused);
  g_test_add_func ("/order/pipe-is-sorted-only-on-request", test_pipe_is_sorted_only_on_request);
  g_test_add_func ("/order/late-rows-wait-or-are-counted", test_late_rows_wait_or_are_counted);
  g_test_add_func ("/order/absurd-time-does-not-shut-out-a-live-stream",
                   test_absurd_time_does_not_shut_out_a_live_stream);
  g_test_add_func ("/order/own-states-of-several-cameras", test_own_states_of_several_cameras);
  g_test_add_func ("/order/ticks-and-news-of-the-source", test_ticks_and_news_of_the_source);
  return g_test_run ();
}
