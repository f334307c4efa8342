/* gst-inspect-1.0 explains every property of every element. */
#include "tests/support/spawn.h"

#define LEAST_WORDS 4

/* Units, and the ways of saying that a number is a count or a fraction. */
#define UNITS                                                                                      \
  "\\b((milli|nano)?seconds?|minutes|pixels|(mega)?bytes|blocks|servers|how "                      \
  "many|share|probability)\\b"

static gboolean
needs_unit (const GParamSpec *spec)
{
  GType type = spec->value_type;
  return type >= G_TYPE_INT && type <= G_TYPE_DOUBLE && type != G_TYPE_ENUM && type != G_TYPE_FLAGS
         && !g_str_equal (spec->name, "seed");
}

static void
check_property (GParamSpec *spec, const char *manual)
{
  const char *blurb = g_param_spec_get_blurb (spec);
  g_assert_nonnull (blurb);
  g_auto (GStrv) words = g_strsplit (blurb, " ", -1);

  if (g_strv_length (words) < LEAST_WORDS)
    g_test_fail_printf ("%s is not explained", spec->name);
  else if (needs_unit (spec) && !g_regex_match_simple (UNITS, blurb, G_REGEX_CASELESS, 0))
    g_test_fail_printf ("%s has no unit: %s", spec->name, blurb);
  else
    act_assert_contains (manual, blurb);
}

static void
test_properties_are_explained (gconstpointer name)
{
  g_autoptr (GstElement) element = gst_element_factory_make (name, NULL);
  g_autofree char *inspect = g_find_program_in_path ("gst-inspect-1.0");
  const char *manual = act_test_spawn (0, inspect, (const char *[]){ name, NULL }).out;
  guint n;
  g_autofree GParamSpec **specs = g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &n);

  g_assert_nonnull (g_object_class_find_property (G_OBJECT_GET_CLASS (element), "stats"));
  for (guint i = 0; i < n; i++)
    if (act_test_is_ours (specs[i]))
      check_property (specs[i], manual);
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  act_test_use_this_build ();
  act_test_add_for_elements ("/properties/are-explained", test_properties_are_explained);
  return g_test_run ();
}
