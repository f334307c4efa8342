/* The main job's time for each state with many activities or many objects, beside that with few.
 * An argument, `activities` or `objects`, chooses one of the two. */
#include "tests/bench/launch.h"
#include "tests/bench/scenes.h"

#define TARGET 2
#define FEW_OBJECTS 50
#define MANY_OBJECTS 5000

/* Cities of about 100 and 10,000 streets, and ten tracks for each trip through the larger. */
#define SMALL_CITY 7
#define LARGE_CITY 70
#define STATES 4500000

/* The default holds a model to under 3,000 activities of the larger. */
#define LEARNING "name=learn options=max-paths=20000"

typedef struct {
  double microseconds;
  guint64 activities;
} Cost;

static Cost
time_city (guint size, guint at_once)
{
  guint states = traffic_write (&(TrafficSettings){ "city", size, 0.5, at_once }, STATES, TRACKS);
  g_autoptr (GstElement) pipeline = launch_prepare (READ_TRACKS " ! " MAIN_JOB, LEARNING, "3");
  double seconds = launch_play (pipeline);

  return (Cost){ 1e6 * seconds / states, launch_get_stat (pipeline, "learn", "activities") };
}

static void
compare (Cost many, guint64 many_count, Cost few, guint64 few_count, const char *things)
{
  g_autofree char *beside = g_strdup_printf ("with %" G_GUINT64_FORMAT, few_count);

  report ((Figure){ many.microseconds, "us a state", few.microseconds, beside, .most = TARGET },
          "The main job with %" G_GUINT64_FORMAT " %s", many_count, things);
}

int
main (int argc, char **argv)
{
  launch_init ();
  Cost few = time_city (SMALL_CITY, FEW_OBJECTS);

  if (g_strcmp0 (argv[1], "objects") != 0) {
    Cost many = time_city (LARGE_CITY, FEW_OBJECTS);
    compare (many, many.activities, few, few.activities, "activities");
  }
  if (g_strcmp0 (argv[1], "activities") != 0)
    compare (time_city (SMALL_CITY, MANY_OBJECTS), MANY_OBJECTS, few, FEW_OBJECTS,
             "objects at once");
  return report_status ();
}
