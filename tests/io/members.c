#include "core/io/members.h"
#include "core/base/json-writer.h"

#define AWKWARD "a\"b\\u0041,]}\n\x01\xc3\xa9"

static void
test_what_was_written_is_found (void)
{
  g_autoptr (GString) text =
      g_string_new ("{\"t\":1.5,\"track\":7,\"none\":null,\"empty\":[],"
                    "\"cov\":[[1,2],[3,4]],\"exits\":[{\"p\":0.5},{\"p\":2e-3}],"
                    "\"fields\":{\"a\":1,\"a.b\":true},\"id\":");
  ActMembers *members = act_members_new ();

  act_json_put_string (&(ActJsonWriter){ .text = text }, NULL, AWKWARD);
  g_string_append_c (text, '}');

  const ActEventMember *event = act_members_read (members, text->str, text->len);
  g_assert_cmpstr (act_member_find_text (event, "id"), ==, AWKWARD);
  g_assert_cmpfloat (act_member_get_number (act_member_find (event, "track")), ==, 7);
  g_assert_cmpfloat (act_member_get_number (act_member_find (event, "cov.1.0")), ==, 3);
  g_assert_cmpfloat (act_member_get_number (act_member_find (event, "exits.1.p")), ==, 2e-3);
  g_assert_true (act_member_is_true (act_member_find (event, "fields.a.b")));
  g_assert_cmpmem (act_member_find (event, "cov")->json, act_member_find (event, "cov")->length,
                   "[[1,2],[3,4]]", strlen ("[[1,2],[3,4]]"));
  g_assert_null (act_member_find (event, "none"));
  g_assert_null (act_member_find (event, "empty.0"));
  g_assert_null (act_member_find (event, "cov.2.0"));
  g_assert_null (act_member_find (event, "tr"));
  g_assert_null (act_member_find_text (event, "t"));
  act_members_free (members);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/members/found", test_what_was_written_is_found);
  return g_test_run ();
}
