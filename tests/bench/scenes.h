/* The inputs that the benchmarks know by name: recordings, simulations and generated traffic. */
#pragma once
#include "tests/bench/traffic.h"

/* The file that scene_write() makes, and the element that reads it. */
#define TRACKS "tracks.csv"
#define READ_TRACKS "filesrc location=" TRACKS

typedef struct {
  const char *name;
  const char *horizon;
  TrafficSettings traffic; /* with no scene for a recording; none at once for the scene's timing */
  guint amount;            /* of generated states, or else of tracks; 0 for the scene's own */
} Scene;

/* Ends the program if there is no scene @name. */
const Scene *scene_find (const char *name);

/* Writes %TRACKS. Returns: the number of states, or 0 if it is a recording that is absent */
guint scene_write (const Scene *scene);
