/* A hierarchy in the model file. The network's layout is not stored: it follows from the
 * itineraries and activities, and then says how many probabilities there must be. */
#include "core/learners/ahmm/cohorts.h"
#include "core/learners/ahmm/hierarchy.h"
#include "core/model/zone.h"
#include <math.h>

/* Records of doubles alone are stored as plain arrays. */
#define NUMBERS(type, n) ((n) * (guint) (sizeof (type) / (sizeof (double))))

/* No number is so large that its square, or a product of a few, overflows. */
#define HUGE_NUMBER 1e50

#define MAX_ZONES 1000000

static void
write_label (ActJsonWriter *json, const ActPartLabel *label)
{
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_integer (json, "id", label->id);
  act_json_put_string (json, "name", label->name);
}

static void
write_labels (const ActHierarchy *self, ActJsonWriter *json)
{
  act_json_put_integer (json, "last-route", self->last_route);
  act_json_put_integer (json, "last-activity", self->last_activity);
  act_json_begin_array (json, "routes", ACT_JSON_SPREAD);
  for (guint k = 0; k < self->plan.n_tops; k++) {
    write_label (json, &self->routes[k]);
    act_json_put_integer (json, "count", (gint64) self->routes[k].count);
    act_json_end_object (json);
  }
  act_json_end_array (json);
  act_json_begin_array (json, "activities", ACT_JSON_SPREAD);
  for (guint a = 0; a < self->plan.n_activities; a++) {
    write_label (json, &self->activities[a]);
    act_json_put_integer (json, "states",
                          self->plan.first_state[a + 1] - self->plan.first_state[a]);
    act_json_end_object (json);
  }
  act_json_end_array (json);
}

static void
write_itinerary (ActJsonWriter *json, const ActTopItinerary *way)
{
  act_json_begin_object (json, NULL, ACT_JSON_INLINE);
  act_json_put_integer (json, "behaviour", way->top);
  act_json_put_integer (json, "entry", way->entry);
  act_json_put_integer (json, "exit", way->exit);
  act_json_put_number (json, "evidence", way->weight);
  act_json_begin_array (json, "states", ACT_JSON_INLINE);
  for (guint i = 0; i < way->n; i++)
    act_json_put_integer (json, NULL, way->states[i]);
  act_json_end_array (json);
  act_json_end_object (json);
}

void
act_hierarchy_write (const ActHierarchy *self, ActJsonWriter *json, const char *key)
{
  const ActDbn *dbn = self->dbn;
  act_json_begin_object (json, key, ACT_JSON_SPREAD);
  act_json_put_integer (json, "levels", self->sizes.levels);
  act_json_put_integer (json, "mixtures", self->sizes.mixtures);
  act_json_put_boolean (json, "fixed", self->sizes.fixed != 0);
  act_json_put_numbers (json, "origin", self->ruler.origin, ACT_MAX_AXES);
  act_json_put_number (json, "stride", self->ruler.stride);
  act_json_put_number (json, "period", self->map.period);
  act_json_put_number (json, "noise", self->map.noise);
  write_labels (self, json);
  act_json_begin_array (json, "itineraries", ACT_JSON_SPREAD);
  for (guint w = 0; w < self->plan.n_itineraries; w++)
    write_itinerary (json, &self->plan.itineraries[w]);
  act_json_end_array (json);
  act_json_begin_array (json, "zones", ACT_JSON_SPREAD);
  for (guint z = 0; z < self->map.n_zones; z++)
    act_zone_write (&self->map.zones[z], json);
  act_json_end_array (json);
  act_json_put_numbers (json, "sites", (double *) self->sites,
                        NUMBERS (ActSite, self->plan.n_states));
  act_json_put_numbers (json, "gates", (double *) self->gates,
                        NUMBERS (ActGates, self->plan.n_itineraries));
  act_json_put_numbers (json, "components", (double *) dbn->components,
                        NUMBERS (ActComponent, dbn->n_components));
  act_json_put_numbers (json, "probabilities", dbn->p.all, dbn->n_entries);
  act_json_end_object (json);
}

/* Returns: the array @key of at most @max labels, of which there are @n */
static ActPartLabel *
read_labels (ActHierarchy *self, ActJsonReader *json, JsonObject *object, const char *key,
             guint last_id, guint max, guint *n)
{
  *n = act_json_get_length (json, object, key, max);
  ActPartLabel *labels = ACT_HIERARCHY_NEW (self, ActPartLabel, *n);
  for (guint i = 0; i < *n; i++) {
    JsonObject *element = act_json_get_element (json, object, key, i);
    labels[i].id = act_json_get_integer (json, element, "id", 1, last_id);
    labels[i].name = act_json_get_name (json, element, "name");
    if (element && json_object_has_member (element, "count"))
      labels[i].count = act_json_get_integer (json, element, "count", 0, G_MAXINT64);
    for (guint other = 0; other < i; other++)
      act_json_require (json, labels[other].id != labels[i].id, "an id is used twice");
  }
  return labels;
}

static void
read_activities (ActHierarchy *self, ActJsonReader *json, JsonObject *object)
{
  guint8 begins[ACT_MAX_STATES + 1] = { 0 };
  guint n, *n_states = &self->plan.n_states;
  self->last_activity = act_json_get_integer (json, object, "last-activity", 1, G_MAXINT);
  self->activities =
      read_labels (self, json, object, "activities", self->last_activity, ACT_MAX_STATES, &n);
  for (guint a = 0; a < n && !json->error; a++) {
    begins[*n_states] = TRUE;
    *n_states += act_json_get_integer (json, act_json_get_element (json, object, "activities", a),
                                       "states", 1, ACT_MAX_STATES - *n_states);
  }
  if (act_json_require (json, n > 0, "it has no activities"))
    act_plan_set_activities (&self->plan, begins);
}

static ActTopItinerary
read_itinerary (const ActPlan *plan, ActJsonReader *json, JsonObject *object)
{
  ActTopItinerary way = { 0 };
  double states[ACT_MAX_ITINERARY];
  way.top = act_json_get_integer (json, object, "behaviour", 0, (gint64) plan->n_tops - 1);
  way.entry = act_json_get_integer (json, object, "entry", 0, G_MAXINT);
  way.exit = act_json_get_integer (json, object, "exit", 0, G_MAXINT);
  way.weight = act_json_get_number (json, object, "evidence", 0, HUGE_NUMBER);
  way.n = act_json_get_length (json, object, "states", ACT_MAX_ITINERARY);
  act_json_get_numbers (json, object, "states", 0, plan->n_states - 1.0, states, way.n);
  for (guint i = 0; i < way.n && !json->error; i++)
    way.states[i] = (guint) states[i];
  act_json_require (json, way.n > 0, "an itinerary has no states");
  return way;
}

static void
read_itineraries (ActPlan *plan, ActJsonReader *json, JsonObject *object)
{
  guint8 tops[ACT_MAX_COHORTS] = { 0 }, states[ACT_MAX_STATES] = { 0 };
  plan->n_itineraries = act_json_get_length (json, object, "itineraries", ACT_MAX_COHORTS);
  plan->itineraries = g_new0 (ActTopItinerary, plan->n_itineraries);
  for (guint w = 0; w < plan->n_itineraries && !json->error; w++) {
    ActTopItinerary *way = &plan->itineraries[w];
    *way = read_itinerary (plan, json, act_json_get_element (json, object, "itineraries", w));
    tops[way->top] = TRUE;
    for (guint i = 0; i < way->n; i++)
      states[way->states[i]] = TRUE;
  }
  if (!json->error)
    act_json_require (json, !memchr (tops, 0, plan->n_tops) && !memchr (states, 0, plan->n_states),
                      "a route or a state is on no itinerary");
}

static void
read_scene (ActHierarchy *self, ActJsonReader *json, JsonObject *object)
{
  act_json_get_numbers (json, object, "origin", -HUGE_NUMBER, HUGE_NUMBER, self->ruler.origin,
                        ACT_MAX_AXES);
  self->ruler.stride = act_json_get_number (json, object, "stride", DBL_MIN, HUGE_NUMBER);
  self->map.period = act_json_get_number (json, object, "period", 0, HUGE_NUMBER);
  self->map.noise = act_json_get_number (json, object, "noise", 0, HUGE_NUMBER);
  self->map.n_zones = act_json_get_length (json, object, "zones", MAX_ZONES);
  ActMapZone *zones = ACT_HIERARCHY_NEW (self, ActMapZone, self->map.n_zones);
  for (guint z = 0; z < self->map.n_zones; z++)
    zones[z] = act_zone_read (json, act_json_get_element (json, object, "zones", z), G_MAXINT,
                              HUGE_NUMBER);
  self->map.zones = zones;
}

static void
read_network (ActHierarchy *self, ActJsonReader *json, JsonObject *object)
{
  ActDbn *dbn = self->dbn = act_plan_build (&self->plan, self->map.axes, &self->sizes);
  act_json_get_numbers (json, object, "components", -HUGE_NUMBER, HUGE_NUMBER,
                        (double *) dbn->components, NUMBERS (ActComponent, dbn->n_components));
  act_json_get_numbers (json, object, "probabilities", 1 / HUGE_NUMBER, 1, dbn->p.all,
                        dbn->n_entries);
  act_dbn_prepare (dbn);
}

static void
read_sites (ActHierarchy *self, ActJsonReader *json, JsonObject *object)
{
  self->gates = ACT_HIERARCHY_NEW (self, ActGates, self->plan.n_itineraries);
  act_json_get_numbers (json, object, "gates", -HUGE_NUMBER, HUGE_NUMBER, (double *) self->gates,
                        NUMBERS (ActGates, self->plan.n_itineraries));
  self->sites = ACT_HIERARCHY_NEW (self, ActSite, self->plan.n_states);
  act_json_get_numbers (json, object, "sites", -HUGE_NUMBER, HUGE_NUMBER, (double *) self->sites,
                        NUMBERS (ActSite, self->plan.n_states));
  for (const ActSite *site = self->sites; site < self->sites + self->plan.n_states; site++)
    act_json_require (json,
                      site->length > 0 && site->width >= 0 && site->deviation > 0
                          && fabs (site->log_seconds) < log (HUGE_NUMBER) && site->stops >= 0
                          && site->stops <= 1 && site->dwell >= 0,
                      "a state's measures are out of range");
}

ActHierarchy *
act_hierarchy_read (ActJsonReader *json, JsonObject *object, guint axes)
{
  g_autoptr (ActHierarchy) self = act_hierarchy_new ();
  self->map.axes = axes;
  self->sizes.levels = act_json_get_integer (json, object, "levels", 1, 2);
  self->sizes.mixtures = act_json_get_integer (json, object, "mixtures", 1, ACT_MAX_MIXTURES);
  self->sizes.fixed = act_json_get_boolean (json, object, "fixed");
  self->last_route = act_json_get_integer (json, object, "last-route", 1, G_MAXINT);
  self->routes = read_labels (self, json, object, "routes", self->last_route, ACT_MAX_COHORTS,
                              &self->plan.n_tops);
  read_scene (self, json, object);
  read_activities (self, json, object);
  read_itineraries (&self->plan, json, object);
  read_sites (self, json, object);
  if (!json->error)
    read_network (self, json, object);
  if (json->error)
    return NULL;
  act_hierarchy_chart (self);
  return g_steal_pointer (&self);
}
