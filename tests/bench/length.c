/* The main job on one junction, in a process of its own, and on a stream ten times as long. */
#include "tests/bench/launch.h"
#include "tests/bench/scenes.h"

#define STATES 400000
#define LONGER 10
#define MOST_MEGABYTES 64

/* Time and memory vary by about this factor where nothing has changed. */
#define SAME 1.1

static Usage
run_junction (guint states)
{
  traffic_write (&(TrafficSettings){ "junction", .tick = 0.1, .at_once = 20 }, states, TRACKS);
  return launch_command ("gst-launch-1.0 -q " READ_TRACKS " ! " MAIN_JOB " ! fakesink", "", "3");
}

int
main (void)
{
  launch_init ();
  Usage brief = run_junction (STATES), full = run_junction (LONGER * STATES);

  report ((Figure){ full.seconds, "s", brief.seconds, "for a tenth of it", .most = SAME * LONGER },
          "A junction of %d states: time", LONGER * STATES);
  report ((Figure){ full.megabytes, "MB", brief.megabytes, "for a tenth of it", .most = SAME },
          "A junction of %d states: peak memory", LONGER * STATES);
  report ((Figure){ full.megabytes, "MB", .most = MOST_MEGABYTES }, "The same, against its limit");
  return report_status ();
}
