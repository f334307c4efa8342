/* The cost of the main job and of each prefix of it, over that of a GStreamer pipeline of the same
 * length that does nothing, with one buffer for each state. Arguments choose scenes by name. */
#include "core/io/event-types.h"
#include "tests/bench/launch.h"
#include "tests/bench/scenes.h"

#define JOB_TARGET 4
#define JSON_TARGET 10

static const char *const judged[] = { "casia", "edinburgh", "grand-central", "roundabout", NULL };
static const char *const others[] = { "uav-grid", "airways", "city", "wanderers", NULL };

static void
measure (const Scene *scene)
{
  g_autofree char *predict = g_strconcat ("actpredict horizons=", scene->horizon, NULL);
  g_autofree char *encode =
      g_strdup_printf ("actenc types=%u", ACT_EVENTS_DEFAULT | ACT_EVENT_STATE);
  const struct {
    const char *element, *what;
    double most;
  } stages[] = {
    { "actparse", "up to actparse" },
    { "actlearn", "up to actlearn" },
    { "actclassify", "up to actclassify" },
    { predict, "the main job", JOB_TARGET },
    { encode, "with every event as JSON", JSON_TARGET },
  };
  g_autoptr (GString) job = g_string_new (READ_TRACKS);
  guint states = scene_write (scene);

  if (states == 0) {
    report_skipped (scene->name, "the recording is absent");
    return;
  }
  for (guint i = 0; i < G_N_ELEMENTS (stages); i++) {
    double idle = launch_time_idle ();

    g_string_append_printf (job, " ! %s", stages[i].element);
    report ((Figure){ 1e6 * launch_time ("%s", job->str) / states, "us a state", 1e6 * idle,
                      "an idle pipeline",
                      .most = g_strv_contains (judged, scene->name) ? stages[i].most : 0 },
            "%s, %u states: %s", scene->name, states, stages[i].what);
  }
}

static void
measure_all (const char *const *names)
{
  for (; *names; names++)
    measure (scene_find (*names));
}

int
main (int argc, char **argv)
{
  launch_init ();
  measure_all (argc > 1 ? (const char *const *) argv + 1 : judged);
  if (argc == 1)
    measure_all (others);
  return report_status ();
}
