/* An air sector 300 km across, whose airways cross and merge, and descend to an airport. */
#include "core/sim/chance.h"
#include "core/sim/scene.h"

#define KM 1000.0
#define LEVEL_STEP 600.0 /* between the levels flown in one direction */

/* The share of flights that are cleared direct past the second fix of their airway. */
#define DIRECT_SHARE 0.15

/* Kilometres east and north of the fixes A, B, C and so on. */
static const double fixes[][2] = {
  { -150, 40 }, { -70, 55 }, { 0, 10 },   { 80, 25 },    { 150, 5 },   { -140, -90 }, { -60, -15 },
  { -20, 150 }, { 25, 80 },  { 15, -70 }, { -10, -150 }, { 150, 110 }, { 70, -95 },
};

typedef struct {
  const char *fixes;
  double weight;
  double enters, leaves; /* the lowest level in metres; it changes over the last two legs */
} Airway;

static const Airway airways[] = {
  { "ABCDE", 30, 10000, 10000 }, { "FGCDE", 15, 10000, 10000 }, { "HICJK", 20, 10300, 10300 },
  { "LIBA", 15, 9700, 9700 },    { "KJDL", 8, 10600, 10600 },   { "ABCJM", 12, 10000, 1500 },
};

static const ActSceneClass aircraft[] = { { "jet", 0.85, 1 },
                                          { "turboprop", 0.15, 0.65 },
                                          { NULL } };

static void
plan_airways (ActPlanning *planning, ActItinerary *itinerary)
{
  const Airway *airway = airways;
  double total = 0, above = LEVEL_STEP * g_rand_int_range (planning->random, 0, 3);
  gboolean direct = act_chance (planning->random, DIRECT_SHARE);
  char name[ACT_MAX_CORNERS + 1] = "";

  for (guint i = 0; i < G_N_ELEMENTS (airways); i++)
    if (act_chance_takes (planning->random, airways[i].weight, &total))
      airway = &airways[i];

  for (gsize i = 0, n = strlen (airway->fixes); i < n; i += i == 0 && direct ? 2 : 1) {
    const double *fix = fixes[airway->fixes[i] - 'A'];
    double high = (double) MIN (n - 1 - i, 2) / 2;
    double level = airway->leaves + (airway->leaves == airway->enters ? above : 0);
    name[itinerary->n] = airway->fixes[i];
    act_itinerary_add (itinerary, KM * fix[0], KM * fix[1], 8 * KM)->position[2] =
        level + high * (airway->enters + above - level);
  }
  itinerary->route = g_intern_string (name);
}

const ActScene act_scene_airways = {
  .name = "airways",
  .plan = plan_airways,
  .axes = 3,
  .num_tracks = 400,
  .tick = 2,
  .every = 5,
  .slack = 1,
  .noise = 30,
  .cut_share = 0.05,
  .headway = 90,
  .driver = { .speed = 250, .acceleration = 4 },
  .pace = 0.05,
  .spread = 500,
  .classes = aircraft,
};
