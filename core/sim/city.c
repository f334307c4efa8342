/* A square grid of two-way streets, with one habitual trip for every two street segments. */
#include "core/sim/chance.h"
#include "core/sim/scene.h"

#define BLOCK 100.0
#define KERB 2.0 /* from the centre line to the middle of a lane */

/* A trip covers at least this many blocks, if the city has them, and at most this many each way. */
#define SHORTEST 3
#define FURTHEST 4

/* The chance of going on along the same street, while that leads towards the destination. */
#define PERSISTENCE 0.7

static void
choose_ends (int size, GRand *random, int from[2], int to[2])
{
  do {
    for (guint a = 0; a < 2; a++) {
      from[a] = g_rand_int_range (random, 0, size + 1);
      to[a] = g_rand_int_range (random, MAX (from[a] - FURTHEST, 0),
                                MIN (from[a] + FURTHEST, size) + 1);
    }
  } while (ABS (to[0] - from[0]) + ABS (to[1] - from[1]) < MIN (SHORTEST, 2 * size));
}

/* Puts @corner in the right-hand lane for travel along @axis in the direction @sign. */
static void
keep_right (ActCorner *corner, const int at[2], guint axis, int sign)
{
  corner->position[1 - axis] = BLOCK * at[1 - axis] + KERB * (axis ? sign : -sign);
}

static ActCorner *
add_crossing (ActItinerary *itinerary, const int at[2])
{
  return act_itinerary_add (itinerary, BLOCK * at[0], BLOCK * at[1], 10);
}

static void
plan_city (ActPlanning *planning, ActItinerary *itinerary)
{
  guint trip =
      g_rand_int_range (planning->random, 0, (gint32) act_city_segments (planning->size) / 2);
  g_autoptr (GRand) habit = g_rand_new_with_seed (trip);
  g_autofree char *name = g_strdup_printf ("trip-%u", trip);
  guint axis = g_rand_boolean (habit);
  int at[2], to[2];

  itinerary->route = g_intern_string (name);
  choose_ends ((int) planning->size, habit, at, to);
  ActCorner *corner = add_crossing (itinerary, at);
  while (at[0] != to[0] || at[1] != to[1]) {
    if (at[axis] == to[axis] || (at[1 - axis] != to[1 - axis] && !act_chance (habit, PERSISTENCE)))
      axis = 1 - axis;
    int sign = to[axis] > at[axis] ? 1 : -1;
    keep_right (corner, at, axis, sign);
    at[axis] += sign;
    corner = add_crossing (itinerary, at);
    keep_right (corner, at, axis, sign);
  }
}

const ActScene act_scene_city = {
  .name = "city",
  .plan = plan_city,
  .axes = 2,
  .num_tracks = 10,
  .sized = TRUE,
  .tick = 0.5,
  .noise = 0.2,
  .headway = 100,
  .driver = { .speed = 14, .acceleration = 2.5 },
  .pace = 0.1,
  .spread = 0.4,
  .classes = act_road_users,
};
