#include "core/learners/ahmm/heritage.h"
#include "core/learners/ahmm/cohorts.h"
#include "core/learners/ahmm/verdict.h"
#include "core/track/vector.h"

/* An old part and a new one are kin if they share this much of the smaller. */
#define KIN_SHARE 0.5

/* The old model is asked for the routes of this many tracks of each cohort. */
#define WITNESSES 8

/* A state lies on an old one within this squared distance, and this cosine of its heading. */
#define NEAR 12.0
#define ALIGNED 0.7

enum {
  OLD,
  NEW
};

typedef struct {
  ActPart of;
  guint n[2];
  const ActPartLabel *olds;
  ActPartLabel *news;
  double *shared;   /* old by new, by rows */
  double *sizes[2]; /* in the same measure */
} Family;

static Family
family_new (ActPart of, const ActPartLabel *olds, gsize n_old, ActPartLabel *news, gsize n_new)
{
  double *shared = g_new0 (double, n_old *n_new + n_old + n_new);
  double *sizes = shared + n_old * n_new;
  return (Family){ of, { n_old, n_new }, olds, news, shared, { sizes, sizes + n_old } };
}

/* Returns: what @index on @side shares with @other on the other side, or 0 if they are no kin */
static double
kinship (const Family *self, guint side, guint index, guint other)
{
  guint old = side == OLD ? index : other, new = side == OLD ? other : index;
  double shared = self->shared[old * self->n[NEW] + new];
  return shared >= KIN_SHARE * MIN (self->sizes[OLD][old], self->sizes[NEW][new]) ? shared : 0;
}

/* Returns: the closest kin of @index on @side, or -1 */
static int
next_of_kin (const Family *self, guint side, guint index)
{
  int best = -1;
  for (guint other = 0; other < self->n[!side]; other++)
    if (kinship (self, side, index, other) > (best < 0 ? 0 : kinship (self, side, index, best)))
      best = (int) other;
  return best;
}

/* Reports each part on @side that has no kin, or several. */
static void
report (const Family *self, guint side, GArray *events)
{
  const ActPartLabel *labels[] = { self->olds, self->news };
  g_autofree guint *kin = g_new (guint, self->n[!side] + 1);
  for (guint i = 0; i < self->n[side]; i++) {
    guint n = 0, id = labels[side][i].id;
    for (guint other = 0; other < self->n[!side]; other++)
      if (kinship (self, side, i, other) > 0)
        kin[n++] = labels[!side][other].id;
    if (n != 1 && side == OLD)
      act_events_add_change (events, n ? ACT_CHANGE_SPLIT : ACT_CHANGE_FORGOTTEN, self->of, &id, 1,
                             kin, n);
    else if (n != 1)
      act_events_add_change (events, n ? ACT_CHANGE_MERGED : ACT_CHANGE_CREATED, self->of, kin, n,
                             &id, 1);
  }
}

/* Two parts that are each other's closest kin are the same. Consumes @self. */
static void
settle (Family *self, guint *last_id, GArray *events)
{
  g_autofree guint *kept = g_new (guint, self->n[NEW]);
  guint n_kept = 0;
  for (guint i = 0; i < self->n[NEW]; i++) {
    ActPartLabel *label = &self->news[i];
    int old = next_of_kin (self, NEW, i);
    gboolean same = old >= 0 && next_of_kin (self, OLD, old) == (int) i;
    label->id = same ? (kept[n_kept++] = self->olds[old].id) : ++*last_id;
    if (!label->name && old >= 0 && (same || self->of == ACT_PART_ACTIVITY))
      label->name = self->olds[old].name;
  }
  report (self, OLD, events);
  report (self, NEW, events);
  if (n_kept > 0)
    act_events_add_change (events, ACT_CHANGE_UPDATED, self->of, kept, n_kept, kept, n_kept);
  g_free (self->shared);
}

static void
call_witnesses (Family *family, const ActHierarchy *earlier, const ActCohort *cohort)
{
  guint n = MIN (cohort->members->len, WITNESSES);
  family->sizes[NEW][cohort->top] += cohort->weight;
  for (guint m = 0; m < n; m++) {
    ActTrackVerdict old =
        act_verdict_reach (earlier, g_array_index (cohort->members, ActMember, m).path);
    if (old.follows)
      family->shared[old.way->top * family->n[NEW] + cohort->top] += cohort->weight / n;
  }
}

/* Routes are kin by the tracks that they share, unless their names say otherwise. */
static void
trace_routes (ActHierarchy *self, const ActHierarchy *earlier, const ActSyllabus *syllabus,
              GArray *events)
{
  Family family = family_new (ACT_PART_ROUTE, earlier->routes, earlier->plan.n_tops, self->routes,
                              self->plan.n_tops);
  for (guint c = 0; c < syllabus->cohorts->len && !act_syllabus_is_dropped (syllabus); c++) {
    const ActCohort *cohort = &g_array_index (syllabus->cohorts, ActCohort, c);
    call_witnesses (&family, earlier, cohort);
    self->routes[cohort->top].count += cohort->count;
    if (cohort->name)
      self->routes[cohort->top].name = cohort->name;
  }
  for (guint old = 0; old < family.n[OLD]; old++)
    for (guint new = 0; new < family.n[NEW]; new ++) {
      double *shared = &family.shared[old * family.n[NEW] + new];
      family.sizes[OLD][old] += *shared;
      if (family.olds[old].name && family.news[new].name)
        *shared = family.olds[old].name == family.news[new].name ? INFINITY : 0;
    }
  settle (&family, &self->last_route, events);
}

/* Returns: the state of @earlier that the point of @site of @self lies in, or -1 */
static int
find_old_state (const ActHierarchy *self, const ActSite *site, const ActHierarchy *earlier)
{
  ActPoint point;
  for (guint i = 0; i < ACT_MAX_AXES; i++)
    point[i] = self->ruler.origin[i] + site->centre[i] * self->ruler.stride;
  act_ruler_measure (&earlier->ruler, point, point);

  double least = NEAR;
  int best = -1;
  for (guint c = 0; c < earlier->dbn->n_components; c++) {
    guint s = c / earlier->sizes.mixtures;
    double distance = act_component_distance (&earlier->dbn->components[c], point);
    if (distance < least && act_dot (site->heading, earlier->sites[s].heading) > ALIGNED) {
      least = distance;
      best = (int) s;
    }
  }
  return best;
}

/* Activities are kin by the length that they share. */
static void
trace_activities (ActHierarchy *self, const ActHierarchy *earlier, GArray *events)
{
  Family family = family_new (ACT_PART_ACTIVITY, earlier->activities, earlier->plan.n_activities,
                              self->activities, self->plan.n_activities);
  for (guint s = 0; s < earlier->plan.n_states; s++)
    family.sizes[OLD][earlier->plan.activity_of[s]] +=
        earlier->sites[s].length * earlier->ruler.stride;
  for (guint s = 0; earlier->dbn && s < self->plan.n_states; s++) {
    double length = self->sites[s].length * self->ruler.stride;
    guint activity = self->plan.activity_of[s];
    int old = find_old_state (self, &self->sites[s], earlier);
    family.sizes[NEW][activity] += length;
    if (old >= 0)
      family.shared[earlier->plan.activity_of[old] * family.n[NEW] + activity] += length;
  }
  settle (&family, &self->last_activity, events);
}

/* Reports as @change each zone of @map that @other lacks. The sketch keeps their ids. */
static void
report_zones (const ActMap *map, const ActMap *other, ActChange change, GArray *events)
{
  gboolean created = change == ACT_CHANGE_CREATED;
  for (guint z = 0; z < map->n_zones; z++) {
    guint id = map->zones[z].id, at = 0;
    while (at < other->n_zones && other->zones[at].id != id)
      at++;
    if (at == other->n_zones)
      act_events_add_change (events, change, ACT_PART_ZONE, &id, !created, &id, created);
  }
}

void
act_heritage_trace (ActHierarchy *self, const ActHierarchy *earlier, const ActSyllabus *syllabus,
                    GArray *events)
{
  self->routes = ACT_HIERARCHY_NEW (self, ActPartLabel, self->plan.n_tops);
  self->activities = ACT_HIERARCHY_NEW (self, ActPartLabel, self->plan.n_activities);
  self->last_route = earlier->last_route;
  self->last_activity = earlier->last_activity;
  trace_activities (self, earlier, events);
  trace_routes (self, earlier, syllabus, events);
  report_zones (&earlier->map, &self->map, ACT_CHANGE_FORGOTTEN, events);
  report_zones (&self->map, &earlier->map, ACT_CHANGE_CREATED, events);
}
