/* The two case studies of Tiger's thesis, chapter 6. */
#include "core/sim/chance.h"
#include "core/sim/scene.h"
#include "core/sim/uav-grid.h"

/* Section 6.1. Each hundred tracks hold exactly fifty of each kind. */
#define T_BATCH 100

static void
plan_t_crossing (ActPlanning *planning, ActItinerary *itinerary)
{
  guint done = planning->number % T_BATCH;

  if (done == 0)
    planning->tally = T_BATCH / 2;
  gboolean turns = act_chance (planning->random, (double) planning->tally / (T_BATCH - done));

  planning->tally -= turns;
  itinerary->route = g_intern_static_string (turns ? "left" : "straight");
  act_itinerary_add (itinerary, 0, -70, 0);
  if (turns) {
    act_itinerary_add (itinerary, 0, 0, 12)->speed = 4;
    act_itinerary_add (itinerary, -50, 0, 0);
  } else {
    act_itinerary_add (itinerary, 0, 0, 12);
    act_itinerary_add (itinerary, 0, 50, 0);
  }
}

const ActScene act_scene_t_crossing = {
  .name = "t-crossing",
  .plan = plan_t_crossing,
  .axes = 2,
  .num_tracks = T_BATCH,
  .tick = 0.1,
  .noise = 0.1,
  .headway = 6,
  .driver = { .speed = 12, .acceleration = 2 },
  .pace = 0.05,
  .spread = 0.4,
};

/* Section 6.2. */
const ActUavEdge act_uav_edges[ACT_UAV_N_EDGES] = {
  { 0, 1, 1 },   { 1, 2, 0.65 }, { 1, 4, 0.35 }, { 2, 5, 1 }, { 5, 4, 0.4 }, { 5, 8, 0.6 },
  { 4, 3, 0.3 }, { 4, 7, 0.7 },  { 8, 7, 1 },    { 7, 6, 1 }, { 6, 3, 1 },
};

/* The share of flights that hover at each node, and for how many seconds. */
static const double hover_shares[] = { [2] = 0.5, [4] = 0.3, [6] = 0.8, [8] = 0 };
#define HOVER 3.0

void
act_uav_node_position (guint node, double position[2])
{
  guint row = node / 3, column = node % 3;

  position[0] = 2.0 * column;
  position[1] = 4 - 2.0 * row;
}

static guint
choose_next_node (guint node, GRand *random)
{
  guint next = ACT_UAV_EXIT;
  double total = 0;

  for (guint i = 0; i < ACT_UAV_N_EDGES; i++)
    if (act_uav_edges[i].from == node && act_chance_takes (random, act_uav_edges[i].odds, &total))
      next = act_uav_edges[i].to;
  return next;
}

static void
plan_uav_grid (ActPlanning *planning, ActItinerary *itinerary)
{
  char name[ACT_MAX_CORNERS + 1] = "";

  for (guint node = ACT_UAV_ENTRY;; node = choose_next_node (node, planning->random)) {
    name[itinerary->n] = (char) ('0' + node);
    ActCorner *corner = act_itinerary_add (itinerary, 0, 0, 0.2);
    act_uav_node_position (node, corner->position);
    if (act_chance (planning->random, hover_shares[node]))
      corner->wait = act_chance_wait (planning->random, HOVER);
    if (node == ACT_UAV_EXIT)
      break;
  }
  itinerary->route = g_intern_string (name);
}

/* The pause between flights outlasts the tracker's time-out, so each is learned before the next. */
const ActScene act_scene_uav_grid = {
  .name = "uav-grid",
  .plan = plan_uav_grid,
  .axes = 2,
  .num_tracks = 72,
  .tick = 0.1,
  .noise = 0.01,
  .headway = 8,
  .in_turn = TRUE,
  .driver = { .speed = 0.5, .acceleration = 0.4 },
  .pace = 0.04,
  .spread = 0.04,
};
