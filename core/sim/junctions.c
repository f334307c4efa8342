/* Three junctions of four arms, with traffic on the right. Each movement is laid out as if it came
 * from the south, and then turned to its own arm. */
#include "core/sim/chance.h"
#include "core/sim/scene.h"

#define LANE_WIDTH 3.5
#define MEDIAN 0.5    /* from the centre line to the first lane */
#define ARM_LENGTH 70 /* from the centre to the edge of the view */
#define STOP_LINE 13  /* from the centre */

#define RING_RADIUS 16 /* of the inner lane */
#define GIVE_WAY 27    /* from the centre */
#define RING_STEP (G_PI / 6)

/* Anticlockwise, so that arm + turn is the arm by which a movement leaves. */
enum {
  SOUTH,
  EAST,
  NORTH,
  WEST,
  N_ARMS
};
enum {
  RIGHT = 1,
  AHEAD,
  LEFT
};

static const char *const arm_names[N_ARMS] = { "south", "east", "north", "west" };

/* Lanes count from the centre line. */
typedef struct {
  guint arm, turn, lane, exit_lane;
  double weight; /* 0 ends a list */
} Movement;

/* One lane for each movement on the main road; one for all three on the side road. */
static const Movement signalled[] = {
  { SOUTH, LEFT, 0, 0, 7 },
  { SOUTH, AHEAD, 1, 1, 22 },
  { SOUTH, RIGHT, 1, 0, 6 },
  { NORTH, LEFT, 0, 0, 5 },
  { NORTH, AHEAD, 1, 1, 18 },
  { NORTH, RIGHT, 1, 0, 8 },
  { EAST, LEFT, 0, 1, 4 },
  { EAST, AHEAD, 0, 0, 10 },
  { EAST, RIGHT, 0, 1, 5 },
  { WEST, LEFT, 0, 1, 3 },
  { WEST, AHEAD, 0, 0, 9 },
  { WEST, RIGHT, 0, 1, 3 },
  { 0 },
};

/* Two lanes each way on the main road, both of which may go ahead. */
static const Movement unsignalled[] = {
  { SOUTH, LEFT, 0, 0, 7 },   { SOUTH, AHEAD, 0, 0, 10 }, { SOUTH, AHEAD, 1, 1, 13 },
  { SOUTH, RIGHT, 1, 0, 6 },  { NORTH, LEFT, 0, 0, 4 },   { NORTH, AHEAD, 0, 0, 9 },
  { NORTH, AHEAD, 1, 1, 11 }, { NORTH, RIGHT, 1, 0, 7 },  { EAST, LEFT, 0, 0, 5 },
  { EAST, AHEAD, 0, 0, 9 },   { EAST, RIGHT, 0, 1, 5 },   { WEST, LEFT, 0, 0, 3 },
  { WEST, AHEAD, 0, 0, 8 },   { WEST, RIGHT, 0, 1, 3 },   { 0 },
};

const ActSceneClass act_road_users[] = {
  { "car", 0.85, 1 },
  { "truck", 0.1, 0.8 },
  { "bus", 0.05, 0.75 },
  { NULL },
};

static double
lane_offset (guint lane)
{
  return MEDIAN + (lane + 0.5) * LANE_WIDTH;
}

/* Adds the corner that is @right of the centre line of @arm, as one drives in, and @out along it.
 */
static ActCorner *
add_on_arm (ActItinerary *itinerary, guint arm, double right, double out, double rounding)
{
  static const double cosines[N_ARMS] = { 1, 0, -1, 0 }, sines[N_ARMS] = { 0, 1, 0, -1 };
  double c = cosines[arm % N_ARMS], s = sines[arm % N_ARMS];

  return act_itinerary_add (itinerary, c * right + s * out, s * right - c * out, rounding);
}

static const char *
name_movement (const Movement *movements, const Movement *movement)
{
  const char *lane = "";

  for (const Movement *other = movements; other->weight > 0; other++)
    if (other != movement && other->arm == movement->arm && other->turn == movement->turn)
      lane = movement->lane ? "-outer" : "-inner";

  g_autofree char *name =
      g_strconcat (arm_names[movement->arm], "-",
                   arm_names[(movement->arm + movement->turn) % N_ARMS], lane, NULL);
  return g_intern_string (name);
}

/* Chooses a movement, and takes it as far as the line that is @line from the centre. */
static const Movement *
approach (const Movement *movements, double line, GRand *random, ActItinerary *itinerary)
{
  const Movement *chosen = movements;
  double total = 0;

  for (const Movement *movement = movements; movement->weight > 0; movement++)
    if (act_chance_takes (random, movement->weight, &total))
      chosen = movement;
  itinerary->route = name_movement (movements, chosen);
  itinerary->lane = 1 + 2 * chosen->arm + chosen->lane;
  add_on_arm (itinerary, chosen->arm, lane_offset (chosen->lane), ARM_LENGTH, 0);
  add_on_arm (itinerary, chosen->arm, lane_offset (chosen->lane), line, 0);
  return chosen;
}

static void
leave (const Movement *movement, double line, ActItinerary *itinerary)
{
  double right = -lane_offset (movement->exit_lane);

  add_on_arm (itinerary, movement->arm + movement->turn, right, line, 4);
  add_on_arm (itinerary, movement->arm + movement->turn, right, ARM_LENGTH, 0);
}

static void
cross (const Movement *movement, ActItinerary *itinerary)
{
  double across = lane_offset (movement->exit_lane);

  if (movement->turn != AHEAD)
    add_on_arm (itinerary, movement->arm, lane_offset (movement->lane),
                movement->turn == RIGHT ? across : -across, STOP_LINE);
  leave (movement, 2 * STOP_LINE, itinerary);
}

/* In from any side, by two places near the middle, and out anywhere. */
static void
stray (GRand *random, ActItinerary *itinerary)
{
  guint arm = g_rand_int_range (random, 0, N_ARMS);

  for (guint i = 0; i < 4; i++) {
    double right = g_rand_double_range (random, -2 * STOP_LINE, 2 * STOP_LINE);
    double out = i % 3 ? g_rand_double_range (random, 0, 2 * STOP_LINE) : ARM_LENGTH;
    add_on_arm (itinerary, arm, right, out, STOP_LINE);
    arm += i == 1 ? g_rand_int_range (random, 1, N_ARMS) : 0;
  }
}

static void
plan_junction (ActPlanning *planning, ActItinerary *itinerary)
{
  if (act_chance (planning->random, 0.03)) {
    stray (planning->random, itinerary);
    return;
  }

  const Movement *movement = approach (signalled, STOP_LINE, planning->random, itinerary);
  gboolean main_road = movement->arm == SOUTH || movement->arm == NORTH;
  itinerary->corners[1].signal.cycle = 50;
  itinerary->corners[1].signal.offset = main_road ? 0 : 29;
  itinerary->corners[1].signal.length = main_road ? 25 : 17;
  cross (movement, itinerary);
}

static void
plan_stop_junction (ActPlanning *planning, ActItinerary *itinerary)
{
  const Movement *movement = approach (unsignalled, STOP_LINE, planning->random, itinerary);

  itinerary->corners[1].wait = 0.5 + act_chance_interval (planning->random, 3);
  cross (movement, itinerary);
}

static void
plan_roundabout (ActPlanning *planning, ActItinerary *itinerary)
{
  const Movement *movement = approach (unsignalled, GIVE_WAY, planning->random, itinerary);
  double radius = RING_RADIUS + movement->lane * LANE_WIDTH;

  itinerary->corners[1].speed = 6;
  if (act_chance (planning->random, 0.5))
    itinerary->corners[1].wait = act_chance_interval (planning->random, 7);
  for (guint i = 1; i < 3 * movement->turn; i++)
    add_on_arm (itinerary, movement->arm, radius * sin (i * RING_STEP),
                radius * cos (i * RING_STEP), radius);
  leave (movement, GIVE_WAY, itinerary);
}

#define ROAD_SCENE                                                                                 \
  .axes = 2, .tick = 0.1, .noise = 0.1, .driver = { .speed = 13, .acceleration = 2.5, .room = 7 }, \
  .pace = 0.1, .spread = 0.35, .classes = act_road_users

const ActScene act_scene_junction = {
  .name = "junction",
  .plan = plan_junction,
  .num_tracks = 600,
  .headway = 2.5,
  ROAD_SCENE,
};

const ActScene act_scene_stop_junction = {
  .name = "stop-junction",
  .plan = plan_stop_junction,
  .num_tracks = 600,
  .headway = 1.8,
  .cut_share = 0.15,
  ROAD_SCENE,
};

const ActScene act_scene_roundabout = {
  .name = "roundabout",
  .plan = plan_roundabout,
  .num_tracks = 600,
  .headway = 1.6,
  .cut_share = 0.15,
  ROAD_SCENE,
};
