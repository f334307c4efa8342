#include "core/base/error.h"
#include "core/base/json-reader.h"
#include "core/base/json-writer.h"
#include <math.h>

static void
free_text (gpointer text)
{
  g_string_free (text, TRUE);
}

static ActJsonWriter
new_writer (void)
{
  GString *text = g_string_new (NULL);
  g_test_queue_destroy (free_text, text);
  return (ActJsonWriter){ .text = text };
}

static JsonNode *
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  JsonNode *node = json_from_string (text, &error);
  g_assert_no_error (error);
  g_test_queue_destroy ((GDestroyNotify) json_node_unref, node);
  return node;
}

static double
random_number (GRand *random)
{
  double mantissa = g_rand_double_range (random, -10, 10);
  return mantissa * pow (10, g_rand_int_range (random, -40, 40));
}

static void
test_layout (void)
{
  ActJsonWriter json = new_writer ();
  act_json_begin_object (&json, NULL, ACT_JSON_SPREAD);
  act_json_put_numbers (&json, "a", (double[]){ 1, 0.1, NAN }, 3);
  act_json_begin_array (&json, "b", ACT_JSON_SPREAD);
  act_json_begin_object (&json, NULL, ACT_JSON_INLINE);
  act_json_put_key (&json, "\"");
  act_json_put_boolean (&json, NULL, TRUE);
  act_json_put_string (&json, "d", NULL);
  act_json_end_object (&json);
  act_json_end_array (&json);
  act_json_begin_array (&json, "e", ACT_JSON_SPREAD);
  act_json_end_array (&json);
  act_json_end_object (&json);
  g_assert_cmpstr (json.text->str, ==,
                   "{\n  \"a\": [1,0.1,null],\n  \"b\": [\n    {\"\\\"\":true,\"d\":null}\n  ],\n  "
                   "\"e\": []\n}");
}

static void
test_brief_numbers (void)
{
  ActJsonWriter json = new_writer ();
  act_json_begin_array (&json, NULL, ACT_JSON_INLINE);
  act_json_put_integer (&json, NULL, G_MININT64);
  act_json_put_decimal (&json, NULL, 1700000000000001, 6);
  act_json_put_decimal (&json, NULL, -50, 4);
  act_json_put_fixed (&json, NULL, -0.0001, 2);
  act_json_put_rounded (&json, NULL, 123456, 2);
  act_json_put_rounded (&json, NULL, 9.9996, 4);
  act_json_put_rounded (&json, NULL, 1.26e-30, 2);
  act_json_put_rounded (&json, NULL, INFINITY, 2);
  act_json_end_array (&json);
  g_assert_cmpstr (json.text->str, ==,
                   "[-9223372036854775808,1700000000.000001,-0.005,0,120000,10,13e-31,null]");
}

static void
test_rounds_as_printf (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (guint i = 0; i < 5000; i++) {
    ActJsonWriter json = new_writer ();
    double value = random_number (random);
    int digits = g_rand_int_range (random, 1, 8);
    g_autofree char *expected = g_strdup_printf ("%.*g", digits, value);
    act_json_put_rounded (&json, NULL, value, digits);
    g_assert_cmpfloat (g_ascii_strtod (json.text->str, NULL), ==, g_ascii_strtod (expected, NULL));
  }
}

static void
test_numbers_return_bit_for_bit (void)
{
  double values[1000] = { -0.0, 1e15, 1e16, 1e22, G_MAXDOUBLE, G_MINDOUBLE }, read[1000];
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  for (guint i = 6; i < G_N_ELEMENTS (values); i++)
    values[i] = random_number (random);
  ActJsonWriter json = new_writer ();
  act_json_begin_object (&json, NULL, ACT_JSON_INLINE);
  act_json_put_numbers (&json, "v", values, G_N_ELEMENTS (values));
  act_json_end_object (&json);

  ActJsonReader reader = { 0 };
  act_json_get_numbers (&reader, json_node_get_object (parse (json.text->str)), "v", -G_MAXDOUBLE,
                        G_MAXDOUBLE, read, G_N_ELEMENTS (read));
  g_assert_no_error (reader.error);
  g_assert_cmpmem (read, sizeof read, values, sizeof values);
}

static void
test_any_text_gives_valid_json (void)
{
  ActJsonWriter json = new_writer ();
  act_json_put_string (&json, NULL, "a\"b\\c\n\x01 vélo \xff\xc3");
  g_assert_cmpstr (json_node_get_string (parse (json.text->str)), ==,
                   "a\"b\\c\n\x01 vélo \uFFFD\uFFFD");
}

static void
test_reader_keeps_first_failure (void)
{
  JsonObject *object =
      json_node_get_object (parse ("{\"n\":7,\"s\":\"x\",\"z\":null,\"a\":[{},1]}"));
  ActJsonReader json = { 0 };
  g_assert_cmpint (act_json_get_integer (&json, object, "n", 0, 9), ==, 7);
  g_assert_true (act_json_get_name (&json, object, "s") == g_intern_string ("x"));
  g_assert_null (act_json_get_name (&json, object, "z"));
  g_assert_nonnull (act_json_get_element (&json, object, "a", 0));
  g_assert_no_error (json.error);

  g_assert_cmpfloat (act_json_get_number (&json, object, "n", 1, 2), ==, 1);
  g_assert_cmpuint (act_json_get_length (&json, object, "a", 9), ==, 0);
  g_assert_null (act_json_get_object (&json, NULL, "missing"));
  g_assert_error (json.error, ACT_ERROR, ACT_ERROR_MODEL);
  g_assert_cmpstr (json.error->message, ==, "\"n\" is out of range");
  g_error_free (json.error);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json/layout", test_layout);
  g_test_add_func ("/json/brief-numbers", test_brief_numbers);
  g_test_add_func ("/json/rounds-as-printf", test_rounds_as_printf);
  g_test_add_func ("/json/numbers-return-bit-for-bit", test_numbers_return_bit_for_bit);
  g_test_add_func ("/json/any-text-gives-valid-json", test_any_text_gives_valid_json);
  g_test_add_func ("/json/reader-keeps-first-failure", test_reader_keeps_first_failure);
  return g_test_run ();
}
