#include "tests/video/rig.h"

const char *
write_clip (const char *name)
{
  ActTestRun *run = act_test_prepare ("videotestsrc num-buffers=60 " BALL ",format=I420"
                                      " ! x264enc ! mp4mux ! filesink name=file");

  g_object_set (act_test_element (run, "file"), "location", act_test_path (name), NULL);
  act_test_succeeded (act_test_play (run));
  return act_test_path (name);
}

guint
count_pictures (const char *path)
{
  ActTestRun *run = act_test_run ("filesrc location=\"%s\" ! decodebin ! videoconvert ! videoscale"
                                  " ! video/x-raw,format=GRAY8,width=4,height=1" ACT_TEST_OUT,
                                  path);
  return run->text->len / 4;
}

guint
count_events (const char *text, const char *type, const char *key, const char *value)
{
  GPtrArray *events = act_test_events (text, type);
  guint count = 0;

  for (guint i = 0; i < events->len; i++)
    count +=
        g_str_equal (json_object_get_string_member_with_default (events->pdata[i], key, ""), value);
  return count;
}

guint
count_whole_tracks (const char *text)
{
  GPtrArray *events = act_test_events (text, NULL);
  g_autoptr (GHashTable) begun = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) open = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < events->len; i++) {
    const char *type = json_object_get_string_member (events->pdata[i], "type");
    gpointer track =
        GINT_TO_POINTER (json_object_get_int_member_with_default (events->pdata[i], "track", 0));
    if (g_str_equal (type, "track-start"))
      g_assert_true (g_hash_table_add (begun, track) && g_hash_table_add (open, track));
    else if (g_str_equal (type, "track-end"))
      g_assert_true (g_hash_table_remove (open, track));
    else if (g_str_equal (type, "state"))
      g_assert_true (g_hash_table_contains (open, track));
  }
  g_assert_cmpuint (g_hash_table_size (open), ==, 0);
  return g_hash_table_size (begun);
}
