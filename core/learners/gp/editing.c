#include "core/learners/gp/editing.h"
#include "core/base/error.h"

#define MAX_BONDS 100000

/* Lines go the same way above this cosine, and run side by side within this many stations. */
#define ALIGNED 0.85
#define ABREAST 8.0

/* Lanes lie about one deviation from the middle of their bond, and the next lane out three. */
#define BOND_DEVIATIONS 2.0

/* Whether the station @row is beside @line and goes its way. If so, sets @place. */
static gboolean
is_beside (const ActLine *line, const double *row, ActProjection *place)
{
  guint nearest = 0;
  double least = INFINITY, forwards[ACT_MAX_AXES];
  for (guint i = 0; i < line->n; i++) {
    double square =
        act_squared_distance (act_line_row (line, i) + ACT_POSITION, row + ACT_POSITION);
    nearest = square < least ? i : nearest;
    least = MIN (least, square);
  }
  act_line_tangent (line, nearest, forwards);
  if (least > pow (ABREAST * line->spacing, 2)
      || act_dot (forwards, row + ACT_HEADING)
             < ALIGNED * sqrt (act_squared_length (row + ACT_HEADING)))
    return FALSE;
  *place = act_line_project (line, row + ACT_POSITION, nearest);
  return place->at > -0.5 && place->at < line->n - 0.5;
}

/* Whether @place is within so many @deviations of @line. */
static gboolean
is_within (const ActLine *line, ActProjection place, double deviations)
{
  const double *row = act_line_nearest (line, place.at);
  return place.distance2
         < deviations * deviations * act_line_expected_variance (line, row, ACT_QUANTITY_POSITION);
}

static gboolean
is_on (const ActLine *line, const double *row, double deviations, ActProjection *place)
{
  return is_beside (line, row, place) && is_within (line, *place, deviations);
}

static const ActLine *
line_of (const ActGraph *graph, guint id)
{
  return g_array_index (graph->nodes, ActNode, act_graph_find (graph, id)).activity->measured;
}

/* Removing */

/* Whether half of the shorter of the two is shared. */
static gboolean
runs_along (const ActLine *way, const ActLine *activity)
{
  ActProjection place;
  double shared = 0;
  for (guint i = 0; i < way->n; i++)
    shared += is_on (activity, act_line_row (way, i), ACT_SAME_ACTIVITY, &place) * way->spacing;
  return 2 * shared > MIN (way->n * way->spacing, activity->n * activity->spacing);
}

/* A way has no chain if the graph has gaps along it, or has yet to be revised for it. */
static gboolean
passes (const ActGraph *graph, const ActWay *way, guint id)
{
  gboolean chained = FALSE;
  for (guint w = 0; w < graph->ways->len; w++) {
    const ActWay *woven = &g_array_index (graph->ways, ActWay, w);
    for (guint i = 0; woven->key == way->key && i < woven->chain->len; i++, chained = TRUE)
      if (g_array_index (graph->nodes, ActNode, g_array_index (woven->chain, guint, i)).id == id)
        return TRUE;
  }
  return !chained && runs_along (way->line, line_of (graph, id));
}

GArray *
act_graph_find_groups (const ActGraph *graph, const ActGrouping *grouping, ActPart part,
                       const guint *ids, guint n, const ActDimensions *dimensions)
{
  g_autoptr (GArray) ways = act_ways_from_groups (grouping, graph->ways, dimensions);
  GArray *keys = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint w = 0; w < ways->len; w++) {
    const ActWay *way = &g_array_index (ways, ActWay, w);
    for (guint i = 0; i < n; i++)
      if (part == ACT_PART_ROUTE ? way->journey.route == ids[i] : passes (graph, way, ids[i]))
        g_array_append_val (keys, way->key);
  }
  return keys;
}

/* Merging */

/* Returns: (transfer full): a line at the stations of @like that has seen no tracks */
static ActLine *
blank (const ActLine *like, const ActDimensions *dimensions)
{
  ActLine *line = act_line_new (like->n, dimensions, like->spacing);
  for (guint i = 0; i < like->n; i++)
    memcpy (act_line_row (line, i) + ACT_POSITION, act_line_row (like, i) + ACT_POSITION,
            sizeof (double[ACT_MAX_AXES]));
  return line;
}

/* Combines @row into @station of @line, straight across @guide. The neighbours in @line may be a
 * lane away by now, so they would give the wrong direction. */
static void
combine (ActLine *line, const ActLine *guide, guint station, const double *row, guint axes)
{
  g_autoptr (ActLine) three = act_line_slice (line, 0, 3);
  gsize size = line->n_columns * sizeof (double);
  memset (act_line_row (three, 0), 0, size);
  memcpy (act_line_row (three, 1), act_line_row (line, station), size);
  act_line_tangent (guide, station, act_line_row (three, 2) + ACT_POSITION);
  act_line_combine (three, 1, row, axes);
  memcpy (act_line_row (line, station), act_line_row (three, 1), size);
}

/* Combines @lane into @bond, which has the stations of @guide, with a weight of 1 however busy it
 * is. Returns: the length that they are side by side */
static double
add_lane (ActLine *bond, const ActLine *guide, const ActLine *lane, guint axes)
{
  double shared = 0, row[ACT_MAX_COLUMNS];
  ActProjection place;
  for (guint i = 0; i < guide->n; i++) {
    if (!is_beside (lane, act_line_row (guide, i), &place))
      continue;
    act_line_read (lane, place.at, 0, lane->n_columns, row);
    row[ACT_WEIGHT] = 1;
    combine (bond, guide, i, row, axes);
    shared += guide->spacing;
  }
  return shared;
}

/* Returns: (transfer full) (nullable): the stretch of @bond that has more than one lane */
static ActLine *
crop (const ActLine *bond)
{
  guint first = 0, end = bond->n;
  while (first < end && act_line_row (bond, first)[ACT_WEIGHT] < 2)
    first++;
  while (first < end && act_line_row (bond, end - 1)[ACT_WEIGHT] < 2)
    end--;
  return end - first >= ACT_SHORTEST ? act_line_slice (bond, first, end - first) : NULL;
}

static double
length_of (const ActLine *line)
{
  return line->n * line->spacing;
}

ActLine *
act_bond_new (const ActGraph *graph, const guint *ids, guint n, const ActDimensions *dimensions,
              GError **error)
{
  const ActLine *guide = line_of (graph, ids[0]);
  for (guint i = 1; i < n; i++)
    if (length_of (line_of (graph, ids[i])) > length_of (guide))
      guide = line_of (graph, ids[i]);

  g_autoptr (ActLine) whole = blank (guide, dimensions);
  gboolean abreast = guide->n >= ACT_SHORTEST;
  for (guint i = 0; i < n && abreast; i++) {
    const ActLine *lane = line_of (graph, ids[i]);
    abreast &= 2 * add_lane (whole, guide, lane, dimensions->axes) > length_of (lane);
  }
  ActLine *bond = abreast ? crop (whole) : NULL;
  if (bond)
    act_line_round (bond);
  else
    g_set_error (error, ACT_ERROR, ACT_ERROR_SETTING,
                 "only activities that run side by side, the same way, can be merged. An activity "
                 "ends wherever ways part or meet, so give a row of them one name instead");
  return bond;
}

/* A station of a way that is in a bond. */
typedef struct {
  guint way, station;
  double at;
} Tie;

static gboolean
is_near (const ActLine *a, const ActLine *b)
{
  double reach = length_of (a) + length_of (b);
  return act_squared_distance (a->rows + ACT_POSITION, b->rows + ACT_POSITION) < reach * reach;
}

/* Combines the way at @index into @pooled where it is in @bond, and appends its @ties. */
static void
pool_way (ActLine *pooled, const ActLine *bond, const GArray *ways, guint index, GArray *ties,
          guint axes)
{
  const ActWay *way = &g_array_index (ways, ActWay, index);
  double row[ACT_MAX_COLUMNS];
  ActProjection place;
  guint before = ties->len;
  for (guint i = 0; i < way->line->n; i++)
    if (is_on (bond, act_line_row (way->line, i), BOND_DEVIATIONS, &place))
      g_array_append_vals (ties, &(Tie){ index, i, place.at }, 1);

  for (guint i = 0; ties->len > before && i < bond->n; i++) {
    if (!is_beside (way->line, act_line_row (bond, i), &place)
        || !is_within (bond, (ActProjection){ i, place.distance2 }, BOND_DEVIATIONS))
      continue;
    act_line_read (way->line, place.at, 0, bond->n_columns, row);
    row[ACT_WEIGHT] *= way->evidence;
    combine (pooled, bond, i, row, axes);
  }
}

/* Moves @row across the road to @pooled, and gives it the moments there. */
static void
pull (double *row, const ActLine *pooled, double at)
{
  guint segment = act_line_segment (pooled, at);
  const double *from = act_line_row (pooled, segment), *to = from + pooled->n_columns;
  if (!(from[ACT_WEIGHT] > 0 && to[ACT_WEIGHT] > 0))
    return;
  act_line_read (pooled, at, ACT_POSITION, pooled->n_columns - ACT_POSITION, row + ACT_POSITION);
  act_blend (from + ACT_POSITION, to + ACT_POSITION, at - segment, ACT_MAX_AXES,
             row + ACT_POSITION);
}

static void
apply_bond (const ActLine *bond, GArray *ways, const ActDimensions *dimensions)
{
  g_autoptr (ActLine) pooled = blank (bond, dimensions);
  g_autoptr (GArray) ties = g_array_new (FALSE, FALSE, sizeof (Tie));
  for (guint w = 0; w < ways->len; w++)
    if (is_near (bond, g_array_index (ways, ActWay, w).line))
      pool_way (pooled, bond, ways, w, ties, dimensions->axes);
  for (guint t = 0; t < ties->len; t++) {
    const Tie *tie = &g_array_index (ties, Tie, t);
    pull (act_line_row (g_array_index (ways, ActWay, tie->way).line, tie->station), pooled,
          tie->at);
  }
}

GPtrArray *
act_bonds_apply (const GPtrArray *bonds, GArray *ways, const ActDimensions *dimensions)
{
  if (bonds->len == 0)
    return NULL;
  GPtrArray *own = g_ptr_array_new ();
  for (guint w = 0; w < ways->len; w++) {
    ActWay *way = &g_array_index (ways, ActWay, w);
    g_ptr_array_add (own, way->line);
    way->line = act_line_slice (way->line, 0, way->line->n);
  }
  for (guint b = 0; b < bonds->len; b++)
    apply_bond (bonds->pdata[b], ways, dimensions);
  return own;
}

void
act_bonds_release (GPtrArray *own, GArray *ways)
{
  g_autoptr (GPtrArray) lines = own;
  for (guint w = 0; lines && w < ways->len; w++) {
    act_line_unref (g_array_index (ways, ActWay, w).line);
    g_array_index (ways, ActWay, w).line = lines->pdata[w];
  }
}

void
act_bonds_write (const GPtrArray *bonds, ActJsonWriter *json)
{
  if (bonds->len == 0)
    return;
  act_json_begin_array (json, "bonds", ACT_JSON_SPREAD);
  for (guint b = 0; b < bonds->len; b++)
    act_line_write (bonds->pdata[b], json, NULL);
  act_json_end_array (json);
}

void
act_bonds_read (GPtrArray *bonds, ActJsonReader *json, JsonObject *object,
                const ActDimensions *dimensions)
{
  if (!json_object_has_member (object, "bonds"))
    return;
  guint n = act_json_get_length (json, object, "bonds", MAX_BONDS);
  for (guint b = 0; b < n && !json->error; b++) {
    ActLine *bond =
        act_line_load (json, act_json_get_element (json, object, "bonds", b), dimensions);
    if (bond)
      g_ptr_array_add (bonds, bond);
    act_json_require (json, bond && bond->n >= ACT_SHORTEST, "a bond is too short");
  }
}
