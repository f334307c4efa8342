/* Building a learner outside the tree, as docs/writing-a-learner.md says to. */
#include "tests/support/spawn.h"
#include "tests/swapping/rig.h"

#define FLAGS "$(pkg-config --cflags --libs gst-activity-core)"

/* Runs @script in the test's folder, which is also the search path. */
static void
build_modules (const char *script)
{
  act_test_script (script);
  g_autofree char *search = g_strconcat ("/no/such/folder::", act_test_path (""), NULL);
  g_setenv ("ACT_LEARNER_PATH", search, TRUE);
}

static ActTestRun *
swap_to (const char *method)
{
  ActTestRun *run = act_test_prepare ("%s ! actlearn name=it ! actclassify lag=2 ! actpredict ! "
                                      "actenc types=model" ACT_TEST_OUT,
                                      rig_traffic (60, FALSE));
  rig_set_at (run, 50, "method", method);
  return act_test_succeeded (act_test_play (run));
}

static void
test_example_is_built_and_swapped_in (void)
{
  build_modules ("cp \"$G_TEST_SRCDIR/sdk/example/nearest.c\" .\n"
                 "cc -Wall -Werror -shared -fPIC -o libact-nearest.so nearest.c " FLAGS);
  ActTestRun *run = swap_to ("nearest");
  g_autoptr (ActLearner) learner = rig_learner (run);
  g_assert_cmpstr (act_learner_get_method (learner), ==, "nearest");
  g_assert_cmpuint (rig_swaps (run->text->str, "route")->len, ==, 3);
}

static void
test_unfit_modules_are_refused (void)
{
  act_test_write ("libact-text.so", "not a library");
  act_test_write ("module.c", "#include <core/model/module.h>\n"
                              "const ActModule NAME = { VERSION, g_object_get_type };\n");
  build_modules (
      "build () { cc -shared -fPIC -o libact-$1.so -DNAME=$2 -DVERSION=$3 module.c " FLAGS "; }\n"
      "build future act_module 999\n"
      "build mute other 0\n"
      "build alien act_module ACT_MODULE_VERSION");
  static const char *const cases[][2] = { { "future", "built for version 999" },
                                          { "mute", "does not export act_module" },
                                          { "alien", "not an ActLearner" },
                                          { "text", "libact-text.so" } };
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    const char *error =
        act_test_try ("actsimsrc ! actlearn method=%s ! fakesink", cases[i][0])->error;
    act_assert_contains (error, cases[i][1]);
  }
  ActTestRun *run = swap_to ("future");
  act_assert_contains (run->warnings->str, "built for version 999");
  g_assert_cmpuint (act_test_stat (run, "it", "learned"), ==, 60);
}

static void
test_installed_headers_stand_alone (void)
{
  build_modules (
      "meson install -C \"$G_TEST_BUILDDIR\" --no-rebuild --quiet --destdir \"$PWD\" --tags devel\n"
      "test -n \"$(find . -name gst-activity-core.pc)\"\n"
      "test -n \"$(find . -name gstreamer-act-1.0.pc)\"\n"
      "include=$(find . -path '*/include/gst-activity')\n"
      "flags=$(pkg-config --cflags gstreamer-1.0 json-glib-1.0)\n"
      "for header in $(find $include -name '*.h'); do\n"
      "  cc -Wall -Werror -fsyntax-only -I$include $flags -include $header -xc /dev/null\n"
      "done");
}

int
main (int argc, char **argv)
{
  act_test_init (&argc, &argv);
  g_test_add_func ("/modules/example-is-built-and-swapped-in",
                   test_example_is_built_and_swapped_in);
  g_test_add_func ("/modules/unfit-modules-are-refused", test_unfit_modules_are_refused);
  g_test_add_func ("/modules/installed-headers-stand-alone", test_installed_headers_stand_alone);
  return g_test_run ();
}
