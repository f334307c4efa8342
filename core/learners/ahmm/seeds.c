#include "core/learners/ahmm/seeds.h"
#include "core/learners/ahmm/cohorts.h"
#include "core/learners/routes/shape.h"
#include "core/track/vector.h"

/* Strides between states, so that a track is seen in each even if it cuts a corner. */
#define SPACING 2.0

/* A few tracks say little of how wide a way is. A state keeps this variance, in square strides,
 * over the number of its tracks. Less counts towards sharing it, lest young lanes be joined. */
#define DOUBT 8.0
#define DOUBT_IN_SHARING 0.5

/* Two states are one if their difference is below this: about one deviation across, half the
 * spacing along, or 20 degrees. */
#define SAME 0.45
#define TURN_COST 3.0

/* Ways share no fewer states in a row than this, as ways that cross or touch do not merge. */
#define LEAST_SHARED 3

/* The spacing shrinks by this until there are as many states as are wanted. */
#define REFINEMENT 0.8

#define NONE G_MAXUINT

typedef struct {
  const ActSyllabus *syllabus;
  double spacing;
  GArray *seeds;
} Field;

static ActSeed *
seed_at (const Field *field, guint index)
{
  return &g_array_index (field->seeds, ActSeed, index);
}

static void
absorb (ActSeed *self, const ActSeed *other)
{
  act_scatter_merge (&self->scatter, &other->scatter, 1);
  self->tracks += other->tracks;
}

static double
width2 (const Field *field, const ActSeed *seed)
{
  return MAX (act_scatter_across (&seed->scatter, seed->heading, field->syllabus->axes),
              DOUBT_IN_SHARING / seed->tracks);
}

/* Returns: how unlike two states are, or infinity if they are over @reach spacings apart */
static double
difference (const Field *field, const ActSeed *a, const ActSeed *b, double reach)
{
  ActPoint from, to, gap;
  act_scatter_mean (&a->scatter, from);
  act_scatter_mean (&b->scatter, to);
  act_subtract (to, from, gap);
  if (act_squared_length (gap) > pow (reach * field->spacing, 2))
    return INFINITY;

  double along = pow (act_dot (gap, a->heading), 2), across = act_squared_length (gap) - along;
  return along / pow (field->spacing, 2) + across / (width2 (field, a) + width2 (field, b))
         + TURN_COST * act_squared_distance (a->heading, b->heading);
}

/* One cohort */

static void
typical_line (const ActSyllabus *syllabus, guint cohort, ActShape *line)
{
  const GArray *members = g_array_index (syllabus->cohorts, ActCohort, cohort).members;
  act_shape_from_path (line, g_array_index (members, ActMember, 0).path);
  for (guint i = 0; i < ACT_SHAPE_POINTS; i++)
    act_ruler_measure (&syllabus->ruler, line->points[i], line->points[i]);
  line->step /= syllabus->ruler.stride;
}

/* Spaces @row evenly along the typical track of @cohort. Returns: how many there are */
static guint
lay_row (const Field *field, guint cohort, ActSeed *row, ActPoint *centres)
{
  const ActCohort *tracks = &g_array_index (field->syllabus->cohorts, ActCohort, cohort);
  guint most = MIN (ACT_MAX_STATES / field->syllabus->cohorts->len, ACT_MAX_ITINERARY);
  ActShape line;
  typical_line (field->syllabus, cohort, &line);
  guint n = (guint) CLAMP (round (line.step * ACT_SHAPE_LAST / field->spacing), 1, most);

  for (guint i = 0; i < n; i++) {
    ActPoint ends[2];
    row[i] = (ActSeed){ .tracks = tracks->members->len, .cohort = cohort };
    for (guint e = 0; e < 2; e++) {
      act_shape_position (&line, (i + 0.25 + 0.5 * e) * ACT_SHAPE_LAST / n, ends[e]);
      act_scatter_add (&row[i].scatter, ends[e], tracks->weight / tracks->members->len / 4);
    }
    act_direction (ends[0], ends[1], row[i].heading);
    act_scatter_mean (&row[i].scatter, centres[i]);
  }
  return n;
}

/* Gives each step to the nearest of @row. The heading tells the two legs of a U-turn apart. */
static void
fill_row (const Field *field, const ActWalk *walk, ActSeed *row, const ActPoint *centres, guint n)
{
  for (guint t = 0; t < walk->sequence.n; t++) {
    const double *heading = act_walk_step (walk, MIN (MAX (t, 1), walk->sequence.n - 1))->heading;
    double least = INFINITY;
    guint best = 0;
    for (guint i = 0; i < n; i++) {
      double cost = act_squared_distance (walk->sequence.points[t], centres[i])
                    + pow (field->spacing, 2) * act_squared_distance (heading, row[i].heading);
      best = cost < least ? i : best;
      least = MIN (cost, least);
    }
    act_scatter_add (&row[best].scatter, walk->sequence.points[t], walk->sequence.weight);
  }
}

static guint
find_same (const Field *field, const ActSeed *seed)
{
  double least = SAME;
  guint best = NONE;
  for (guint s = 0; s < field->seeds->len; s++) {
    double cost = difference (field, seed_at (field, s), seed, 2);
    best = cost < least ? s : best;
    least = MIN (cost, least);
  }
  return best;
}

/* Whether the state @to is from one to @most after @from, in the row that both were made for. */
static gboolean
follows (const Field *field, guint from, guint to, guint most)
{
  return from != NONE && to != NONE && to > from && to <= from + most
         && seed_at (field, from)->cohort == seed_at (field, to)->cohort;
}

/* Finds the state that each of @row shares, with short gaps filled and short runs left out. */
static void
match_row (const Field *field, const ActSeed *row, guint n, guint *same)
{
  for (guint i = 0; i < n; i++)
    same[i] = find_same (field, &row[i]);
  for (guint i = 0; i < n; i++)
    for (guint gap = 2; gap <= LEAST_SHARED && i + gap < n; gap++)
      if (follows (field, same[i], same[i + gap], gap + 1)
          && !follows (field, same[i], same[i + 1], 2))
        same[i + 1] = same[i] + 1;

  for (guint first = 0, end; first < n; first = end + 1) {
    for (end = first; end < n && same[end] != NONE;)
      end++;
    for (guint i = first; end - first < MIN (LEAST_SHARED, n) && i < end; i++)
      same[i] = NONE;
  }
}

static void
visit (ActTopItinerary *way, guint state)
{
  if (way->n < ACT_MAX_ITINERARY && (way->n == 0 || way->states[way->n - 1] != state))
    way->states[way->n++] = state;
}

static ActTopItinerary
sow_cohort (Field *field, guint index, const ActWalk *walks)
{
  const ActCohort *cohort = &g_array_index (field->syllabus->cohorts, ActCohort, index);
  ActTopItinerary way = { cohort->top, cohort->entry, cohort->exit, cohort->weight };
  ActSeed row[ACT_MAX_ITINERARY];
  ActPoint centres[ACT_MAX_ITINERARY];
  guint same[ACT_MAX_ITINERARY], n = lay_row (field, index, row, centres);
  for (guint m = 0; m < cohort->members->len; m++)
    fill_row (field, &walks[m], row, centres, n);
  match_row (field, row, n, same);

  for (guint i = 0; i < n; i++) {
    if (same[i] != NONE) {
      /* Two rows are never quite in step, and a state passed over would look like a branch. */
      if (i > 0 && follows (field, same[i - 1], same[i], 2))
        visit (&way, same[i] - 1);
      absorb (seed_at (field, same[i]), &row[i]);
      visit (&way, same[i]);
    } else if (way.n < ACT_MAX_ITINERARY) {
      visit (&way, field->seeds->len);
      g_array_append_val (field->seeds, row[i]);
    }
  }
  return way;
}

/* All cohorts */

static void
sow (Field *field, ActPlan *plan)
{
  const ActWalk *walks = &g_array_index (field->syllabus->walks, ActWalk, 0);
  g_array_set_size (field->seeds, 0);
  for (guint c = 0; c < plan->n_itineraries; c++) {
    plan->itineraries[c] = sow_cohort (field, c, walks);
    walks += g_array_index (field->syllabus->cohorts, ActCohort, c).members->len;
  }
}

static void
merge_closest (Field *field, ActPlan *plan)
{
  double least = INFINITY;
  guint kept = 0, gone = 1;
  for (guint b = 1; b < field->seeds->len; b++)
    for (guint a = 0; a < b; a++) {
      double cost = difference (field, seed_at (field, a), seed_at (field, b), 4);
      if (cost < least) {
        least = cost;
        kept = a;
        gone = b;
      }
    }
  absorb (seed_at (field, kept), seed_at (field, gone));
  g_array_remove_index (field->seeds, gone);

  for (ActTopItinerary *way = plan->itineraries; way < plan->itineraries + plan->n_itineraries;
       way++) {
    guint n = way->n;
    way->n = 0;
    for (guint i = 0; i < n; i++)
      visit (way, way->states[i] == gone ? kept : way->states[i] - (way->states[i] > gone));
  }
}

/* Starts too coarse, refines until there are enough states, and merges those left over. */
static void
sow_exactly (Field *field, guint wanted, ActPlan *plan)
{
  double finest = field->spacing / ACT_MAX_ITINERARY;
  field->spacing *= 2.0 * field->seeds->len / wanted;
  do {
    sow (field, plan);
    field->spacing *= field->seeds->len < wanted ? REFINEMENT : 1;
  } while (field->seeds->len < wanted && field->spacing > finest
           && !act_syllabus_is_dropped (field->syllabus));
  while (field->seeds->len > wanted && !act_syllabus_is_dropped (field->syllabus))
    merge_closest (field, plan);
}

GArray *
act_seeds_sow (const ActSyllabus *syllabus, guint wanted, ActPlan *plan)
{
  Field field = { syllabus, SPACING, g_array_new (FALSE, FALSE, sizeof (ActSeed)) };
  plan->n_itineraries = syllabus->cohorts->len;
  plan->itineraries = g_new (ActTopItinerary, plan->n_itineraries);
  sow (&field, plan);
  if (wanted > 0)
    sow_exactly (&field, wanted, plan);
  plan->n_states = field.seeds->len;
  return field.seeds;
}

void
act_seed_fit (const ActSeed *seed, const ActSyllabus *syllabus, ActComponent *components, guint n)
{
  double bearing = atan2 (seed->heading[1], seed->heading[0]);
  ActPoint left = { -sin (bearing), cos (bearing) };
  double width = sqrt (act_scatter_along (&seed->scatter, left));
  for (guint m = 0; m < n; m++) {
    components[m].least = DOUBT / seed->tracks;
    act_component_fit (&components[m], &seed->scatter, syllabus->axes);
    for (guint i = 0; i < ACT_MAX_AXES; i++)
      components[m].mean[i] += width * left[i] * (2.0 * m + 1 - n) / n;
  }
}
