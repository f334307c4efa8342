#include "core/learners/gp/way.h"
#include "core/base/compare.h"
#include "core/learners/gp/strand.h"
#include <stdlib.h>

/* Fewer members than this do not make a kind of their own. */
#define MIN_KIND 3

/* A group's lines are measured again when it has taken this share more tracks, or this many. */
#define REMEASURE_SHARE 0.2
#define REMEASURE_TRACKS 64

/* Values fall into two kinds when their means are this many deviations apart. Halving one bell
 * curve gives 2.7, and a flat one 3.5. */
#define KINDS_APART 6

/* Routes with less than this share of the heaviest's tracks are woven after the rest. */
#define MINOR_SHARE 0.1

typedef struct {
  const ActGroup *group;
  const ActDimensions *dimensions;
  double spacing;
  GArray *ways;
} Builder;

static void
way_clear (gpointer data)
{
  ActWay *way = data;
  g_clear_pointer (&way->line, act_line_unref);
  g_clear_pointer (&way->chain, g_array_unref);
}

GArray *
act_ways_new (void)
{
  GArray *ways = g_array_new (FALSE, TRUE, sizeof (ActWay));
  g_array_set_clear_func (ways, way_clear);
  return ways;
}

/* Takes the line of @way, and fills in all that follows from its group. */
static void
add_way (const Builder *builder, ActWay way)
{
  const ActGroup *group = builder->group;
  way.key = group->key;
  way.journey = (ActJourney){ group->route, group->entry, group->exit, group->name };
  way.evidence = way.share * group->weight;
  way.chain = g_array_new (FALSE, FALSE, sizeof (guint));
  g_array_append_val (builder->ways, way);
}

static double
total_weight (const ActMember *members, guint n)
{
  double total = 0;
  for (guint m = 0; m < n; m++)
    total += members[m].weight;
  return total;
}

static void
measure_kind (const Builder *builder, const ActMember *members, guint n, const char *class_name)
{
  const ActGroup *group = builder->group;
  ActLine *line = act_strand_measure (group->members[0].path, members, n, builder->spacing,
                                      builder->dimensions);
  if (!line)
    return;
  if (group->route != ACT_NO_ID)
    act_line_round (line);
  double share = total_weight (members, n) / total_weight (group->members, group->n_members);
  add_way (
      builder,
      (ActWay){ .count = group->count, .class_name = class_name, .share = share, .line = line });
}

typedef struct {
  double value;
  ActMember member;
} Ranked;

static int
compare_ranked (const void *a, const void *b)
{
  double x = ((const Ranked *) a)->value, y = ((const Ranked *) b)->value;
  return ACT_COMPARE (x, y);
}

/* The mean of a scalar @quantity along the path of @member. */
static double
mean_along (const ActMember *member, guint quantity, const ActDimensions *dimensions)
{
  g_autoptr (ActLine) line = act_strand_measure (member->path, member, 1, 0, dimensions);
  double sum = 0;
  for (guint i = 0; line && i < line->n; i++)
    sum += act_line_row (line, i)[act_quantity (quantity).column] / line->n;
  return sum;
}

static double
scatter (const Ranked *ranked, guint n, double *mean)
{
  double sum = 0;
  *mean = 0;
  for (guint i = 0; i < n; i++)
    *mean += ranked[i].value / n;
  for (guint i = 0; i < n; i++)
    sum += (ranked[i].value - *mean) * (ranked[i].value - *mean);
  return sum;
}

/* Returns: how many of @members, which it sorts, form a lower kind by @quantity; or 0 */
static guint
find_lower_kind (ActMember *members, guint n, guint quantity, const ActDimensions *dimensions)
{
  g_autofree Ranked *ranked = g_new (Ranked, n);
  for (guint m = 0; m < n; m++)
    ranked[m] = (Ranked){ mean_along (&members[m], quantity, dimensions), members[m] };
  qsort (ranked, n, sizeof *ranked, compare_ranked);
  for (guint m = 0; m < n; m++)
    members[m] = ranked[m].member;

  for (guint lower = MIN_KIND; lower + MIN_KIND <= n; lower++) {
    double low, high,
        within = scatter (ranked, lower, &low) + scatter (ranked + lower, n - lower, &high);
    if (high - low > KINDS_APART * sqrt (within / (n - 2)) + 0.01 * fabs (high))
      return lower;
  }
  return 0;
}

/* Parts members that share a path but differ clearly in a chosen dimension. */
static void
measure_kinds (const Builder *builder, ActMember *members, guint n, const char *class_name)
{
  const ActDimensions *dimensions = builder->dimensions;
  guint first = dimensions->speed ? ACT_QUANTITY_SPEED : ACT_QUANTITY_FIELDS;
  for (guint q = first; q < ACT_QUANTITY_FIELDS + dimensions->n_fields; q++) {
    guint lower = find_lower_kind (members, n, q, dimensions);
    if (lower > 0) {
      measure_kinds (builder, members, lower, class_name);
      measure_kinds (builder, members + lower, n - lower, class_name);
      return;
    }
  }
  measure_kind (builder, members, n, class_name);
}

/* Moves the members of @class_name to the front. Returns: how many there are */
static guint
gather_class (ActMember *members, guint n, const char *class_name)
{
  guint found = 0;
  for (guint m = 0; m < n; m++) {
    ActMember member = members[m];
    if (member.path->class_name == class_name) {
      members[m] = members[found];
      members[found++] = member;
    }
  }
  return found;
}

/* Each class with enough members is measured alone, and the rest together. If those are too few as
 * well, they go with the last class. */
static void
measure_group (const Builder *builder)
{
  const ActGroup *group = builder->group;
  g_autofree ActMember *members = g_memdup2 (group->members, group->n_members * sizeof *members);
  guint done = 0;
  for (guint m = 0; m < group->n_members; m++) {
    const char *class_name = group->members[m].path->class_name;
    guint left = group->n_members - done;
    guint n = class_name ? gather_class (members + done, left, class_name) : 0;
    if (n >= MIN (MIN_KIND, group->n_members)) {
      n = left - n < MIN_KIND ? left : n;
      measure_kinds (builder, members + done, n, class_name);
      done += n;
    }
  }
  if (done < group->n_members)
    measure_kinds (builder, members + done, group->n_members - done, NULL);
}

/* Takes over the lines that the group had, from @way up to @end, if they still hold. */
static gboolean
keep_group (const Builder *builder, const ActWay *way, const ActWay *end)
{
  const ActGroup *group = builder->group;
  if (!way || !way->line || group->route == ACT_NO_ID)
    return FALSE;
  double gained = (double) group->count - (double) way->count;
  if (gained < 0 || gained >= MIN (REMEASURE_SHARE * (double) way->count, REMEASURE_TRACKS))
    return FALSE;

  for (; way < end && way->key == group->key && way->line; way++) {
    act_line_ref (way->line);
    add_way (builder, *way);
  }
  return TRUE;
}

static int
compare_groups (const void *a, const void *b, void *heaviest)
{
  const ActGroup *pair[] = { a, b };
  double rank[2];
  for (guint i = 0; i < 2; i++)
    rank[i] = pair[i]->route == ACT_NO_ID ? 3
              : pair[i]->count < 2        ? 2
                                          : pair[i]->weight < MINOR_SHARE * *(double *) heaviest;
  if (rank[0] != rank[1])
    return rank[0] < rank[1] ? -1 : 1;
  return ACT_COMPARE (pair[0]->key, pair[1]->key);
}

/* That of the group of an average track. */
static double
usual_weight (const ActGrouping *grouping)
{
  double sum = 0, squares = 0;
  for (const ActGroup *group = grouping->groups; group < grouping->groups + grouping->n_groups;
       group++) {
    sum += group->weight;
    squares += group->weight * group->weight;
  }
  return sum > 0 ? squares / sum : 0;
}

GArray *
act_ways_from_groups (const ActGrouping *grouping, const GArray *earlier,
                      const ActDimensions *dimensions)
{
  g_autoptr (GHashTable) first_ways = g_hash_table_new (g_int_hash, g_int_equal);
  for (guint w = earlier->len; w-- > 0;)
    g_hash_table_insert (first_ways, &g_array_index (earlier, ActWay, w).key,
                         &g_array_index (earlier, ActWay, w));

  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (ActGroup));
  double heaviest = grouping->n_groups > 0 ? grouping->groups[0].weight : 0;
  g_array_append_vals (groups, grouping->groups, grouping->n_groups);
  g_array_sort_with_data (groups, compare_groups, &heaviest);

  double least = ACT_STRAY_SHARE * usual_weight (grouping);
  Builder builder = { NULL, dimensions, act_strand_usual_spacing (grouping), act_ways_new () };
  for (guint g = 0; g < groups->len; g++) {
    builder.group = &g_array_index (groups, ActGroup, g);
    const ActWay *way = g_hash_table_lookup (first_ways, &builder.group->key);
    if (builder.group->route == ACT_NO_ID && builder.group->weight < least)
      continue;
    if (!keep_group (&builder, way, way ? &g_array_index (earlier, ActWay, earlier->len) : NULL))
      measure_group (&builder);
  }
  return builder.ways;
}
