#include "core/learners/ahmm/cohorts.h"
#include "core/learners/routes/shape.h"
#include "core/math/statistics.h"
#include "core/track/vector.h"

/* Tracks are compared at this many points, evenly spaced along them. */
#define MARKS 8

#define TWO_MEANS_ROUNDS 4

/* Nothing moves this many times the extent of a usual track between two observations. */
#define WILD 4.0

/* The mean shape of some tracks. Start it zeroed. */
typedef struct {
  double weight;
  double marks[MARKS * ACT_MAX_AXES];
} Outline;

static ActCohort *
cohort_at (const GArray *cohorts, guint index)
{
  return &g_array_index (cohorts, ActCohort, index);
}

static void
outline_add (Outline *self, const Outline *other)
{
  self->weight += other->weight;
  act_blend (self->marks, other->marks, other->weight / self->weight, G_N_ELEMENTS (self->marks),
             self->marks);
}

static double
outline_distance (const Outline *a, const Outline *b)
{
  double sum = 0;
  for (gsize i = 0; i < MARKS; i++)
    sum += act_squared_distance (a->marks + i * ACT_MAX_AXES, b->marks + i * ACT_MAX_AXES);
  return sum;
}

/* Ward's criterion: by how much joining the two raises the sum of squares. */
static double
joining_cost (const Outline *a, const Outline *b)
{
  return a->weight * b->weight / (a->weight + b->weight) * outline_distance (a, b);
}

/* Returns: (transfer full): the outline of each member, which are also added to @mean */
static Outline *
outline_members (const GArray *members, Outline *mean)
{
  Outline *outlines = g_new (Outline, members->len);
  for (guint m = 0; m < members->len; m++) {
    const ActMember *member = &g_array_index (members, ActMember, m);
    ActShape shape;
    act_shape_from_path (&shape, member->path);
    outlines[m].weight = member->weight;
    for (gsize i = 0; i < MARKS; i++)
      act_shape_position (&shape, (double) i * ACT_SHAPE_LAST / (MARKS - 1),
                          outlines[m].marks + i * ACT_MAX_AXES);
    outline_add (mean, &outlines[m]);
  }
  return outlines;
}

/* Taking groups */

static void
cohort_clear (gpointer cohort)
{
  g_array_unref (((ActCohort *) cohort)->members);
}

static double
usual_extent (const GPtrArray *paths)
{
  g_autofree double *extents = g_new (double, paths->len);
  for (guint i = 0; i < paths->len; i++)
    extents[i] = act_path_extent (paths->pdata[i]);
  return paths->len > 0 ? act_median (extents, paths->len) : 0;
}

/* Whether one leap makes most of @path and dwarfs the @usual extent. Strides long enough for it
 * would pass over all other tracks. */
static gboolean
has_wild_fix (const ActPath *path, double usual)
{
  double limit = MAX (WILD * usual, act_path_extent (path) / 2);
  for (const ActSample *s = path->samples; s + 1 < path->samples + path->n; s++)
    if (act_distance (s[0].position, s[1].position) * path->period > limit * (s[1].t - s[0].t))
      return TRUE;
  return FALSE;
}

/* Returns: (transfer full): the members that are fit to learn from, with their shares of the weight
 */
static GArray *
take_members (const ActGroup *group, double usual)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (ActMember));
  double total = 0;
  for (guint m = 0; m < group->n_members; m++)
    total += group->members[m].weight;
  for (guint m = 0; m < group->n_members; m++) {
    ActMember member = { group->members[m].path, group->members[m].weight / total * group->weight };
    if (!has_wild_fix (member.path, usual))
      g_array_append_val (members, member);
  }
  return members;
}

static void
take_group (GArray *cohorts, const ActGroup *group, double usual, guint *n_tops)
{
  g_autoptr (GArray) members = take_members (group, usual);
  if (members->len == 0 || cohorts->len == ACT_MAX_COHORTS)
    return;
  ActCohort cohort = { *n_tops,     group->name,   group->entry,
                       group->exit, group->weight, g_steal_pointer (&members),
                       group->count };
  for (guint i = 0; group->name && i < cohorts->len; i++)
    if (cohort_at (cohorts, i)->name == group->name)
      cohort.top = cohort_at (cohorts, i)->top;
  *n_tops += cohort.top == *n_tops;
  g_array_append_val (cohorts, cohort);
}

/* Joining */

typedef struct {
  Outline outline;
  const char *name;
} Top;

/* Returns: whether two of the @n @tops may be joined; the cheapest are @pair, in rising order */
static gboolean
find_cheapest (const Top *tops, guint n, guint pair[2])
{
  double least = INFINITY;
  for (guint b = 1; b < n; b++)
    for (guint a = 0; a < b; a++) {
      double cost = joining_cost (&tops[a].outline, &tops[b].outline);
      if (cost < least && !(tops[a].name && tops[b].name)) {
        least = cost;
        pair[0] = a;
        pair[1] = b;
      }
    }
  return least < INFINITY;
}

static void
join (GArray *cohorts, guint wanted, guint *n_tops)
{
  g_autofree Top *tops = g_new0 (Top, *n_tops);
  for (guint i = 0; i < cohorts->len; i++) {
    const ActCohort *cohort = cohort_at (cohorts, i);
    g_free (outline_members (cohort->members, &tops[cohort->top].outline));
    tops[cohort->top].name = cohort->name;
  }
  for (guint pair[2] = { 0 }; *n_tops > wanted && find_cheapest (tops, *n_tops, pair);) {
    Top *kept = &tops[pair[0]], *gone = &tops[pair[1]];
    outline_add (&kept->outline, &gone->outline);
    kept->name = kept->name ? kept->name : gone->name;
    *gone = tops[--*n_tops];
    for (guint i = 0; i < cohorts->len; i++) {
      guint *top = &cohort_at (cohorts, i)->top;
      *top = *top == pair[1] ? pair[0] : *top == *n_tops ? pair[1] : *top;
    }
  }
}

/* Dividing */

typedef struct {
  double gain;
  Outline halves[2];
} Division;

static guint
side_of (const Outline halves[2], const Outline *outline)
{
  return outline_distance (&halves[1], outline) < outline_distance (&halves[0], outline);
}

static Outline
farthest (const Outline *outlines, guint n, const Outline *from)
{
  guint best = 0;
  for (guint m = 1; m < n; m++)
    if (outline_distance (&outlines[m], from) > outline_distance (&outlines[best], from))
      best = m;
  return outlines[best];
}

/* Two-means, from two members that are far apart. */
static Division
plan_division (const ActCohort *cohort)
{
  guint n = cohort->members->len;
  Outline mean = { 0 };
  g_autofree Outline *outlines = outline_members (cohort->members, &mean);
  Division division = { .halves = { farthest (outlines, n, &mean) } };
  division.halves[1] = farthest (outlines, n, &division.halves[0]);

  for (guint round = 0; !cohort->name && round < TWO_MEANS_ROUNDS; round++) {
    Outline halves[2] = { 0 };
    for (guint m = 0; m < n; m++)
      outline_add (&halves[side_of (division.halves, &outlines[m])], &outlines[m]);
    division.gain = joining_cost (&halves[0], &halves[1]);
    if (round + 1 < TWO_MEANS_ROUNDS)
      memcpy (division.halves, halves, sizeof halves);
  }
  return division;
}

/* Returns: the members of @whole on @side, with the one nearest to its mean first */
static ActCohort
take_half (const ActCohort *whole, const Division *division, guint side)
{
  Outline mean = { 0 };
  g_autofree Outline *outlines = outline_members (whole->members, &mean);
  ActCohort half = { whole->top,  NULL, whole->entry,
                     whole->exit, 0,    g_array_new (FALSE, FALSE, sizeof (ActMember)) };
  double least = INFINITY;
  for (guint m = 0; m < whole->members->len; m++) {
    const ActMember *member = &g_array_index (whole->members, ActMember, m);
    if (side_of (division->halves, &outlines[m]) != side)
      continue;
    double distance = outline_distance (&division->halves[side], &outlines[m]);
    g_array_insert_vals (half.members, distance < least ? 0 : half.members->len, member, 1);
    least = MIN (least, distance);
    half.weight += member->weight;
  }
  half.count = (guint64) rint ((double) whole->count * half.weight / whole->weight);
  return half;
}

static void
divide (GArray *cohorts, guint wanted, guint *n_tops)
{
  g_autofree Division *divisions = g_new0 (Division, ACT_MAX_COHORTS);
  for (guint i = 0; i < cohorts->len; i++)
    divisions[i] = plan_division (cohort_at (cohorts, i));

  while (*n_tops < wanted && cohorts->len < ACT_MAX_COHORTS) {
    guint best = 0;
    for (guint i = 1; i < cohorts->len; i++)
      best = divisions[i].gain > divisions[best].gain ? i : best;
    if (!(divisions[best].gain > 0))
      return;
    ActCohort whole = *cohort_at (cohorts, best), second = take_half (&whole, &divisions[best], 1);
    second.top = (*n_tops)++;
    *cohort_at (cohorts, best) = take_half (&whole, &divisions[best], 0);
    cohort_clear (&whole);
    divisions[best] = plan_division (cohort_at (cohorts, best));
    divisions[cohorts->len] = plan_division (&second);
    g_array_append_val (cohorts, second);
  }
}

static int
heaviest_first (gconstpointer a, gconstpointer b)
{
  double x = ((const ActCohort *) a)->weight, y = ((const ActCohort *) b)->weight;
  return (x < y) - (x > y);
}

GArray *
act_cohorts_find (const ActGrouping *grouping, guint wanted, guint *n_tops)
{
  GArray *cohorts = g_array_new (FALSE, FALSE, sizeof (ActCohort));
  const ActGroup *groups = grouping->groups;
  double usual = usual_extent (grouping->paths);
  g_array_set_clear_func (cohorts, cohort_clear);
  *n_tops = 0;

  for (guint g = 0; g < grouping->n_groups; g++)
    if (groups[g].route != ACT_NO_ID)
      take_group (cohorts, &groups[g], usual, n_tops);
  if (wanted > 0 && *n_tops > wanted)
    join (cohorts, wanted, n_tops);
  /* A way taken seldom is a better guess at a missing behaviour than half of a route. */
  for (guint g = 0; g < grouping->n_groups && *n_tops < MAX (wanted, 1); g++)
    if (groups[g].route == ACT_NO_ID)
      take_group (cohorts, &groups[g], usual, n_tops);
  if (*n_tops < wanted)
    divide (cohorts, wanted, n_tops);
  g_array_sort (cohorts, heaviest_first);
  return cohorts;
}
