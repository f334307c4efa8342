/* What each element of states adds to a pipeline, on a small and a large city. Arguments choose
 * rows by a part of their name. Video has benchmarks of its own. */
#include "tests/bench/launch.h"
#include "tests/bench/scenes.h"
#include <glib/gstdio.h>

#define MODEL "city.actmodel"

#define PARSED READ_TRACKS " ! actparse"
#define PIXELS PARSED " image-size=4000x4000"
#define CLASSIFIED PARSED " ! actclassify model=" MODEL
#define PREDICTED CLASSIFIED " ! actpredict horizons=3"
#define RULES "constraint near(a, b) = P(distance(a,b) < 5); alert close(a, b) = near for 1s"

typedef struct {
  const char *name;
  const char *before, *element; /* the pipeline without it, and its description */
} Row;

/* Rows that share what comes before them are together, so that it is timed once. */
static const Row rows[] = {
  { "actparse, CSV", READ_TRACKS, "actparse" },
  { "actparse, JSON", "filesrc location=states.jsonl", "actparse" },
  { "actproject", PIXELS,
    "actproject points=\"0,0=0,0; 4000,0=400,0; 4000,4000=400,500; 0,4000=0,500\"" },
  { "actmux", PARSED, "actmux" },
  { "actrepair", PARSED, "actrepair" },
  { "actlearn, gp", PARSED, "actlearn method=gp" },
  { "actlearn, ahmm", PARSED, "actlearn method=ahmm" },
  { "actclassify", PARSED, "actclassify model=" MODEL },
  { "actreason", PARSED, "actreason rules=\"" RULES "\"" },
  { "actenc, states as JSON", PARSED, "actenc types=state" },
  { "actenc, states as CSV", PARSED, "actenc types=state format=csv" },
  { "actpredict", CLASSIFIED, "actpredict horizons=3" },
  { "actcount", CLASSIFIED, "actcount" },
  { "actenc, jsonl", PREDICTED, "actenc" },
  { "actenc, prolog", PREDICTED, "actenc format=prolog" },
  { "actenc, problog", PREDICTED, "actenc format=problog" },
  { "actenc, monpoly", PREDICTED, "actenc format=monpoly" },
  { "actenc, rtec", PREDICTED, "actenc format=rtec" },
};

static gboolean
is_chosen (const char *name, char **words)
{
  for (char **word = words; *word; word++)
    if (strstr (name, *word))
      return TRUE;
  return !*words;
}

static void
time_rows (const char *city, guint states, char **words)
{
  const char *timed = NULL;
  double without = 0;

  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++) {
    if (!is_chosen (row->name, words))
      continue;
    if (g_strcmp0 (row->before, timed) != 0)
      without = launch_time ("%s", timed = row->before);

    double added = launch_time ("%s ! %s", row->before, row->element) - without;
    report ((Figure){ 1e6 * added / states, "us a state", 1e6 * launch_time_idle (),
                      "an idle pipeline" },
            "%s: %s", city, row->name);
  }
}

static void
time_city (const char *city, guint size, guint tracks, char **words)
{
  guint states = scene_write (&(Scene){ .traffic = { "city", size }, .amount = tracks });

  g_unlink (MODEL);
  launch_command ("gst-launch-1.0 -q " PARSED " ! actlearn model=" MODEL " ! actenc types=state"
                  " ! filesink location=states.jsonl");
  if (is_chosen ("actsimsrc", words)) {
    double seconds = launch_time ("actsimsrc scene=city size=%u num-tracks=%u", size, tracks);
    report ((Figure){ 1e6 * seconds / states, "us a state", 1e6 * launch_time_idle (),
                      "an idle pipeline" },
            "%s: actsimsrc", city);
  }
  time_rows (city, states, words);
}

int
main (int argc, char **argv)
{
  launch_init ();
  time_city ("A city of 40 streets", 4, 400, argv + 1);
  time_city ("A city of 840 streets", 20, 2000, argv + 1);
  return report_status ();
}
