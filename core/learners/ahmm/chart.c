/* A hierarchy in the terms of core/model/map.h. */
#include "core/learners/ahmm/hierarchy.h"
#include "core/track/vector.h"

/* The point @along lengths of @site from its centre. */
static ActMapPoint
point_at (const ActHierarchy *self, const ActSite *site, double along)
{
  ActMapPoint point = { .width = site->width * self->ruler.stride };
  for (guint i = 0; i < ACT_MAX_AXES; i++)
    point.position[i] =
        self->ruler.origin[i]
        + (site->centre[i] + along * site->length * site->heading[i]) * self->ruler.stride;
  return point;
}

static ActMapLine
draw_line (ActHierarchy *self, const guint *states, gsize n)
{
  ActMapPoint *points = ACT_HIERARCHY_NEW (self, ActMapPoint, 2 * n + 1);
  ActMapLine line = { 2 * n + 1, points };
  for (gsize i = 0; i < n; i++) {
    const ActSite *site = &self->sites[states[i]];
    ActMapPoint edge = point_at (self, site, -0.5), *before = &points[2 * i];
    if (i > 0)
      act_blend (edge.position, before->position, 0.5, ACT_MAX_AXES, edge.position);
    before[0] = edge;
    before[1] = point_at (self, site, 0);
    before[1].stops = site->stops;
    before[1].dwell = site->dwell;
    before[2] = point_at (self, site, 0.5);
    line.pace_deviation += site->deviation / (double) n;
  }
  for (guint i = 1; i < line.n; i++) {
    double length = act_distance (points[i - 1].position, points[i].position);
    double seconds = exp (self->sites[states[(i - 1) / 2]].log_seconds);
    points[i].time = points[i - 1].time + length / self->ruler.stride * seconds;
    line.length += length;
  }
  return line;
}

static ActMapActivity *
chart_activities (ActHierarchy *self)
{
  const ActPlan *plan = &self->plan;
  ActMapActivity *activities = ACT_HIERARCHY_NEW (self, ActMapActivity, plan->n_activities);
  g_autofree guint *states = g_new (guint, plan->n_states);
  for (guint s = 0; s < plan->n_states; s++)
    states[s] = s;

  self->rank = ACT_HIERARCHY_NEW (self, guint, plan->n_activities);
  for (guint a = 0; a < plan->n_activities; a++) {
    guint first = plan->first_state[a], n = plan->first_state[a + 1] - first;
    for (guint other = 0; other < plan->n_activities; other++)
      self->rank[a] += self->activities[other].id < self->activities[a].id;
    activities[self->rank[a]] = (ActMapActivity){ self->activities[a].id, self->activities[a].name,
                                                  .line = draw_line (self, states + first, n) };
  }
  self->map.activities = activities;
  self->map.n_activities = plan->n_activities;
  return activities;
}

/* Also adds the traffic of the itinerary at @index to @activities and @transitions. */
static ActMapRoute
chart_route (ActHierarchy *self, guint index, ActMapActivity *activities, GArray *transitions)
{
  const ActTopItinerary *way = &self->plan.itineraries[index];
  const ActPartLabel *label = &self->routes[way->top];
  guint *chain = ACT_HIERARCHY_NEW (self, guint, way->n), n = 0;
  for (guint i = 0; i < way->n; i++) {
    guint activity = self->rank[self->plan.activity_of[way->states[i]]];
    if (n > 0 && chain[n - 1] == activity)
      continue;
    if (n > 0)
      g_array_append_vals (transitions, &(ActMapTransition){ chain[n - 1], activity, way->weight },
                           1);
    activities[activity].evidence += way->weight;
    chain[n++] = activity;
  }
  activities[chain[0]].starts += way->weight;
  activities[chain[n - 1]].ends += way->weight;

  self->lines[index] = draw_line (self, way->states, way->n);
  ActMapRoute route = { ACT_NO_ID, label->name, way->weight, way->entry, way->exit, n, chain };
  if (self->leaders[way->top] == index) {
    route.id = label->id;
    route.count = label->count;
    route.line = self->lines[index];
  }
  return route;
}

static int
compare_transitions (gconstpointer a, gconstpointer b)
{
  const ActMapTransition *x = a, *y = b;
  return x->from != y->from ? (int) x->from - (int) y->from : (int) x->to - (int) y->to;
}

static void
chart_transitions (ActHierarchy *self, GArray *taken)
{
  ActMapTransition *transitions = ACT_HIERARCHY_NEW (self, ActMapTransition, taken->len);
  guint n = 0;
  g_array_sort (taken, compare_transitions);
  for (guint i = 0; i < taken->len; i++) {
    const ActMapTransition *next = &g_array_index (taken, ActMapTransition, i);
    if (n > 0 && compare_transitions (&transitions[n - 1], next) == 0)
      transitions[n - 1].evidence += next->evidence;
    else
      transitions[n++] = *next;
  }
  self->map.transitions = transitions;
  self->map.n_transitions = n;
}

static ActStation
find_station (const ActPlan *plan, guint top, guint state)
{
  for (guint w = 0; w < plan->n_itineraries; w++)
    for (guint i = 0; plan->itineraries[w].top == top && i < plan->itineraries[w].n; i++)
      if (plan->itineraries[w].states[i] == state)
        return (ActStation){ w, i };
  return (ActStation){ plan->n_itineraries };
}

void
act_hierarchy_chart (ActHierarchy *self)
{
  const ActPlan *plan = &self->plan;
  const ActDbn *dbn = self->dbn;
  self->leaders = ACT_HIERARCHY_NEW (self, guint, plan->n_tops);
  for (guint w = plan->n_itineraries; w-- > 0;)
    self->leaders[plan->itineraries[w].top] = w;
  self->stations = ACT_HIERARCHY_NEW (self, ActStation, dbn->n_pairs);
  for (guint j = 0; j < dbn->n_cells; j++)
    self->stations[dbn->pair_of[j]] = find_station (plan, dbn->cells[j].top, dbn->state_of[j]);

  ActMapActivity *activities = chart_activities (self);
  ActMapRoute *routes = ACT_HIERARCHY_NEW (self, ActMapRoute, plan->n_itineraries);
  g_autoptr (GArray) transitions = g_array_new (FALSE, FALSE, sizeof (ActMapTransition));
  self->lines = ACT_HIERARCHY_NEW (self, ActMapLine, plan->n_itineraries);
  for (guint w = 0; w < plan->n_itineraries; w++)
    routes[w] = chart_route (self, w, activities, transitions);
  self->map.routes = routes;
  self->map.n_routes = plan->n_itineraries;
  chart_transitions (self, transitions);
}
