/* Lines, topics, addresses and the queue, with no broker. */
#include "core/outbox/outbox.h"
#include "core/base/error.h"
#include "core/outbox/broker.h"
#include "core/outbox/topic.h"
#include "tests/support/support.h"

static const ActProtocol PROTOCOL = { "mqtt", "mqtts", 1883, 8883 };

static void
append_messages (GString *text, ActMessage *message)
{
  for (ActMessage *next; message; message = next) {
    g_string_append_printf (text, "<%s>", message->text);
    next = message->next;
    g_free (message);
  }
}

static void
assert_cut (ActTextKind kind, const char *text, const char *expected)
{
  for (gsize length = strlen (text), chunk = 1; chunk <= length; chunk++) {
    g_autoptr (GString) rest = g_string_new (NULL), found = g_string_new (NULL);
    ActCutter cutter = { rest };
    for (gsize at = 0; at < length; at += chunk)
      append_messages (found, act_cutter_cut (&cutter, kind, text + at, MIN (chunk, length - at)));
    append_messages (found, act_cutter_finish (&cutter));
    g_assert_cmpstr (found->str, ==, expected);
  }
}

static void
test_lines_are_the_same_however_they_are_packed (void)
{
  assert_cut (ACT_TEXT_JSON, "a\"\n\nbc\r\n\r\ndef", "<a\"><bc><def>");
  assert_cut (ACT_TEXT_CSV, "id,t\n\"a\n\"\"b\",1\nc,2\n", "<id,t><\"a\n\"\"b\",1><c,2>");
}

static void
assert_topic (ActTopic *topic, const char *line, const char *expected)
{
  g_autofree ActMessage *message = act_message_new (ACT_MESSAGE_LINE, line, strlen (line));
  g_assert_cmpstr (act_topic_get (topic, message, ACT_TEXT_JSON), ==, expected);
}

static void
test_topic_names_the_events_own_members (void)
{
  ActTopic *topic = act_topic_new ("a/{source}/{type}");
  assert_topic (topic, "{\"type\":\"source\",\"t\":1,\"source\":\"Väst-1\"}", "a/Väst-1/source");
  assert_topic (topic, "{\"type\":\"tick\",\"other_source\":\"b\"}", "a/_/tick");
  assert_topic (topic, "{\"id\":\"\\\",\\\"source\\\":\\\"x\",\"type\":\"state\"}", "a/_/state");
  assert_topic (topic, "{\"f\": {\"type\": \"x\"}, \"source\" : 7, \"type\": \"y\"}", "a/7/y");
  assert_topic (topic, "{\"type\":\"{source}\",\"source\":\"\\u0041/#\"}",
                "a/A%2F%23/%7Bsource%7D");
  assert_topic (topic, "{\"source\":null,\"type\":\"cut\\", "a/_/%22cut%5C");
  assert_topic (topic, "no event", "a/_/_");
  act_topic_free (topic);
}

static void
test_distinct_names_stay_distinct_text (void)
{
  g_autoptr (GHashTable) levels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *long_name = g_strnfill (5000, '/'), *longer_name = g_strnfill (5001, '/');
  const char *names[] = { NULL,  "",     "_",     "%",      "%5F",     "a.b",      "a/b", "a b",
                          "a_b", "a-b",  "a%20b", "$SYS",   "*",       ">",        "+",   "#",
                          "\n",  "\xff", "ÿ",     "\uffff", long_name, longer_name };
  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    char *level = act_topic_escape (names[i]);
    g_assert_true (g_regex_match_simple ("^[\\w%~-]{1,128}$", level, 0, 0));
    g_assert_true (g_hash_table_add (levels, level));
  }
}

static void
test_unusable_topics_are_refused (void)
{
  const ActTopicSyntax syntax = { '.', "*> " };
  g_autofree char *too_long = g_strnfill (ACT_MAX_TOPIC + 1, 'a');
  const char *topics[] = { "",      "a..b",          "a.",     ".a",
                           "a.*",   "a b",           "$JS",    "a.{class}",
                           "a\r\n", "{type}.{type}", too_long, "a.{type}-{source}" };
  for (guint i = 0; i < G_N_ELEMENTS (topics); i++) {
    g_autoptr (GError) error = NULL;
    g_assert_false (act_topic_check ("topic", topics[i], TRUE, &syntax, &error));
    g_assert_error (error, ACT_ERROR, ACT_ERROR_SETTING);
  }
  g_assert_true (act_topic_check ("topic", "väg.cam-{source}.{type}", TRUE, &syntax, NULL));
  g_assert_false (act_topic_check ("status-topic", "a.{source}", FALSE, &syntax, NULL));
}

static void
test_credentials_are_taken_out_of_the_uri (void)
{
  const char *cases[][3] = {
    { "mqtt://ann:p%40ss@a", "mqtt://a", "p@ss" },
    { "mqtt://ann:p@s/s,#?%@a:1/", "mqtt://a:1/", "p@s/s,#?%" },
    { "mqtt://ann:x@a, mqtt://ann:x@[::1]:2,c:3", "mqtt://a,mqtt://[::1]:2,mqtt://c:3", "x" },
  };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (ActBroker) broker =
        act_broker_new (&(ActAccess){ (char *) cases[i][0] }, &PROTOCOL, NULL);
    g_assert_cmpstr (broker->name, ==, cases[i][1]);
    g_assert_cmpstr (broker->username, ==, "ann");
    g_assert_cmpstr (broker->password, ==, cases[i][2]);
  }
}

static void
test_a_malformed_uri_is_not_repeated (void)
{
  const char *uris[] = { "ann:secret@a",
                         "mqtt://ann:secret",
                         "mqtt://a?password=secret",
                         "mqtt://a/secret",
                         "mqtt:/ann:secret@a",
                         "http://ann:secret@a",
                         "mqtt://ann:secret@",
                         "mqtt://a:0",
                         "mqtt://a,",
                         "" };
  for (guint i = 0; i < G_N_ELEMENTS (uris); i++) {
    g_autoptr (GError) error = NULL;
    g_autofree char *shown = act_broker_hide_credentials (uris[i]);
    g_assert_null (act_broker_new (&(ActAccess){ (char *) uris[i] }, &PROTOCOL, &error));
    g_assert_null (strstr (error->message, "secret"));
    g_assert_null (strstr (shown, "secret"));
  }
}

static void
put_event (ActOutbox *outbox, guint t, const char *source)
{
  g_autofree char *line = g_strdup_printf ("{\"t\":%u,\"source\":\"%s\"}", t, source);
  act_outbox_put (outbox, act_message_new (ACT_MESSAGE_LINE, line, strlen (line)), ACT_TEXT_JSON,
                  TRUE);
}

static const char *
send_all (ActOutbox *outbox)
{
  g_autoptr (GPtrArray) batch = g_ptr_array_new ();
  GString *text = g_string_new (NULL);
  while (act_outbox_take (outbox, batch, 0), batch->len > 0) {
    for (guint i = 0; i < batch->len; i++) {
      ActMessage *message = batch->pdata[i];
      g_string_append_printf (text, "%s\n", message->text);
      message->fate = ACT_FATE_SENT;
    }
    act_outbox_settle (outbox, batch);
  }
  g_test_queue_free (text->str);
  return g_string_free (text, FALSE);
}

static void
test_each_source_is_told_of_its_loss (void)
{
  enum {
    LIMIT = 10000,
    N = 100000,
    SOURCES = 5000
  };
  g_autoptr (ActOutbox) outbox = act_outbox_new (LIMIT);
  for (guint t = 0; t < N; t++) {
    g_autofree char *source = g_strdup_printf ("%u", t % 2 ? t % SOURCES : 0);
    put_event (outbox, t, source);
    g_assert_cmpuint (act_outbox_get_stats (outbox).bytes, <=, LIMIT);
  }
  GPtrArray *notices = act_test_events (send_all (outbox), NULL);
  ActOutboxStats stats = act_outbox_get_stats (outbox);
  g_assert_cmpuint (stats.sent + stats.lost, ==, N);
  g_assert_cmpuint (stats.bytes + stats.queued, ==, 0);
  g_assert_cmpuint (notices->len - stats.sent, <, SOURCES / 2);

  guint64 told = 0;
  for (guint i = 0; i < notices->len - stats.sent; i++) {
    guint64 lost = json_object_get_int_member (notices->pdata[i], "lost");
    if (g_str_equal (json_object_get_string_member_with_default (notices->pdata[i], "source", ""),
                     "0"))
      g_assert_cmpuint (lost, ==, (stats.lost + 1) / 2);
    told += lost;
  }
  g_assert_cmpuint (told, ==, stats.lost);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/outbox/lines", test_lines_are_the_same_however_they_are_packed);
  g_test_add_func ("/outbox/topics", test_topic_names_the_events_own_members);
  g_test_add_func ("/outbox/names", test_distinct_names_stay_distinct_text);
  g_test_add_func ("/outbox/bad-topics", test_unusable_topics_are_refused);
  g_test_add_func ("/outbox/credentials", test_credentials_are_taken_out_of_the_uri);
  g_test_add_func ("/outbox/bad-uris", test_a_malformed_uri_is_not_repeated);
  g_test_add_func ("/outbox/loss", test_each_source_is_told_of_its_loss);
  return g_test_run ();
}
