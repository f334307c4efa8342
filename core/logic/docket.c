#include "core/logic/docket.h"
#include "core/base/error.h"
#include "core/logic/certainty.h"
#include "core/logic/dormancy.h"
#include "core/logic/neighbours.h"
#include "core/track/course.h"
#include <math.h>

/* Old times are dropped once there are this many, and twice as many as were last kept. */
#define FEWEST_TIMES 64

struct _ActDocket {
  ActRules *rules;
  ActPopulation *population;
  ActOutlet *outlet;
  gboolean for_unseen;
  GHashTable *instances; /* the set of ActInstance, by rule and subjects */
  GArray *times;         /* of the recent frames, for pairs that wake to replay */
  guint kept_times;
  ActRule *rule;           /* that is being enrolled for */
  const ActRule *too_many; /* the rule that passed the limit on instances, or %NULL */
  guint8 atoms[ACT_MAX_NODES + 2];
};

static guint
instance_hash (gconstpointer data)
{
  const ActInstance *key = data;

  return (g_direct_hash (key->rule) * 8191 + g_direct_hash (key->subjects[0])) * 8191
         + g_direct_hash (key->subjects[1]);
}

static gboolean
instance_equal (gconstpointer a, gconstpointer b)
{
  const ActInstance *x = a, *y = b;

  return x->rule == y->rule && x->subjects[0] == y->subjects[0] && x->subjects[1] == y->subjects[1];
}

ActDocket *
act_docket_new (ActRules *rules, ActPopulation *population, ActOutlet *outlet, gboolean for_unseen)
{
  ActDocket *self = g_new (ActDocket, 1);

  *self = (ActDocket){ rules, population, outlet, for_unseen };
  self->instances = g_hash_table_new_full (instance_hash, instance_equal,
                                           (GDestroyNotify) act_instance_free, NULL);
  self->times = g_array_new (FALSE, FALSE, sizeof (gint64));
  return self;
}

void
act_docket_free (ActDocket *self)
{
  g_hash_table_unref (self->instances);
  g_array_unref (self->times);
  g_free (self);
}

/* Times */

static gint64
time_at (const ActDocket *self, guint i)
{
  return g_array_index (self->times, gint64, i);
}

/* Returns: the last frame that is more than @reach before @time, or else the first one kept */
static guint
frame_before (const ActDocket *self, gint64 time, gint64 reach)
{
  guint low = 0;

  for (guint end = self->times->len; low + 1 < end;) {
    guint middle = (low + end) / 2;
    if (time_at (self, middle) < time && (guint64) time - time_at (self, middle) > (guint64) reach)
      low = middle;
    else
      end = middle;
  }
  return low;
}

/* Returns: the first frame that bears on what @rule has yet to say at @time. A verdict may wait as
 * deep into the future as operators nest, and reach as deep into the past. */
static guint
window_start (const ActDocket *self, const ActRule *rule, gint64 time)
{
  guint start = frame_before (self, time, 0);

  if (rule->type == ACT_EVENT_CONSTRAINT)
    return start;
  const ActFormulaNode *root = act_formula_node (&rule->formula, rule->formula.root);
  for (guint n = root->ahead ? 2 * root->depth : root->depth; n > 0; n--)
    start = frame_before (self, time_at (self, start), rule->dormancy.reach);
  return start;
}

static void
forget_times (ActDocket *self)
{
  guint start = self->times->len - 1;
  gint64 oldest = time_at (self, start);

  for (const GList *link = self->population->subjects.head; link; link = link->next)
    oldest = MIN (oldest, ((ActSubject *) link->data)->last_seen);
  for (guint i = 0; i < self->rules->rules->len; i++) {
    const ActRule *rule = self->rules->rules->pdata[i];
    if (rule->dormancy.possible)
      start = MIN (start, window_start (self, rule, oldest));
  }
  self->kept_times = g_array_remove_range (self->times, 0, start)->len;
}

static void
note_time (ActDocket *self, gint64 time)
{
  if (self->times->len > 0 && time <= time_at (self, self->times->len - 1))
    g_array_set_size (self->times, 0);
  g_array_append_val (self->times, time);
  if (self->times->len > MAX (2 * self->kept_times, FEWEST_TIMES))
    forget_times (self);
}

/* Enrolling */

static gboolean
has_class (const ActRule *rule, guint object, const ActSubject *subject)
{
  return !rule->classes[object] || rule->classes[object] == subject->class_name;
}

static gboolean
applies (const ActRule *rule, const ActSubject *a, const ActSubject *b)
{
  return has_class (rule, 0, a) && has_class (rule, 1, b);
}

/* Shows a pair that wakes the frames which it spent far apart. */
static void
replay (ActDocket *self, ActInstance *instance)
{
  const ActRule *rule = instance->rule;
  gint64 met = MAX (instance->subjects[0]->first_seen, instance->subjects[1]->first_seen);

  for (guint i = 0; i < rule->atoms->len; i++)
    self->atoms[i] = act_atom_when_far (&g_array_index (rule->atoms, ActAtom, i));
  for (guint i = window_start (self, rule, self->outlet->frame->time); i + 1 < self->times->len;
       i++)
    if (time_at (self, i) >= met)
      act_instance_step (instance, time_at (self, i), self->atoms);
}

static void
enrol (ActDocket *self, ActSubject *a, ActSubject *b)
{
  const ActRule *rule = self->rule;

  if (!applies (rule, a, b))
    return;
  ActInstance *instance = g_hash_table_lookup (self->instances, &(ActInstance){ rule, { a, b } });
  if (!instance && g_hash_table_size (self->instances) == ACT_MAX_INSTANCES) {
    self->too_many = rule;
    return;
  }
  if (!instance) {
    instance = act_instance_new (rule, a, b, self->outlet);
    g_hash_table_add (self->instances, instance);
    g_ptr_array_add (a->leads, instance);
    if (b != a)
      g_ptr_array_add (b->joins, instance);
    if (rule->dormancy.possible && instance->monitor)
      replay (self, instance);
  }
  instance->near = self->outlet->frame->time;
}

static void
enrol_both_ways (gpointer a, gpointer b, gpointer self)
{
  enrol (self, a, b);
  enrol (self, b, a);
}

static ActEnvelope
square_around (ActPoint centre, double half)
{
  return (ActEnvelope){ { centre.x - half, centre.y - half },
                        { centre.x + half, centre.y + half } };
}

/* Two subjects are far apart for the rule unless these boxes overlap. It may be inside out. */
static ActEnvelope
surround (const ActDocket *self, const ActSubject *subject)
{
  gboolean dormant = self->rule->dormancy.possible;
  ActEnvelope bounds = square_around ((ActPoint){ 0 }, dormant ? -DBL_MAX : DBL_MAX);

  for (guint i = 0; i < self->rule->atoms->len && dormant; i++) {
    const ActAtom *atom = &g_array_index (self->rule->atoms, ActAtom, i);
    ActBelief belief;
    if (atom->claim->about != ACT_ABOUT_DISTANCE)
      continue;
    act_subject_believe (subject, self->rules, atom->claim->outlook, &belief);
    for (guint m = 0; m < belief.n; m++) {
      ActEllipse position = act_kinematics_ellipse (&belief.modes[m], 0);
      double margin = act_atom_margin (atom, &position);
      if (margin >= 0)
        bounds = act_envelope_join (bounds, square_around (position.mean, margin));
    }
  }
  return bounds;
}

static void
enrol_for (ActDocket *self, ActRule *rule)
{
  gboolean pairs = rule->n_objects == 2, seen[2] = { FALSE, FALSE };
  g_autofree ActNeighbour *items =
      g_new (ActNeighbour, pairs ? self->population->subjects.length : 0);
  guint n = 0;

  self->rule = rule;
  for (const GList *link = self->population->subjects.head; link; link = link->next) {
    ActSubject *subject = link->data;
    gboolean first = has_class (rule, 0, subject), second = has_class (rule, 1, subject);
    seen[0] |= first;
    seen[1] |= second;
    if (!pairs)
      enrol (self, subject, subject);
    else if (first || second)
      items[n++] = (ActNeighbour){ surround (self, subject), subject };
  }
  rule->met |= seen[0] && seen[1];
  act_neighbours_meet (items, n, enrol_both_ways, self);
}

/* Stepping */

static double
certainty_of (const ActDocket *self, const ActInstance *instance, guint index)
{
  const ActAtom *atom = &g_array_index (instance->rule->atoms, ActAtom, index);
  const ActSubject *subjects[2] = { instance->subjects[atom->objects[0]],
                                    instance->subjects[atom->objects[1]] };
  ActModel *model = self->population->model;

  return act_claim_certainty (atom->claim, self->rules, model ? act_model_get_map (model) : NULL,
                              subjects);
}

/* Returns: whether the instance is still needed. A pair that parts gets one last certainty. */
static gboolean
step_constraint (ActDocket *self, ActInstance *instance)
{
  const ActRule *rule = instance->rule;
  ActSubject *a = instance->subjects[0], *b = instance->subjects[1];
  ActFrame *frame = self->outlet->frame;

  if (!self->for_unseen && a->unseen > 0 && b->unseen > 0)
    return TRUE;
  double p = certainty_of (self, instance, 0);
  gboolean parted = rule->dormancy.possible && p == 0;
  if (!parted || instance->last == ACT_VERDICT_TRUE) {
    act_frame_add_certainty (
        frame,
        &(ActCertainty){ rule->name, { a->track, a != b ? b->track : NULL }, a->class_name, p });
    self->outlet->stats.certainties++;
    self->outlet->stats.unknown += isnan (p) != 0;
  }
  instance->last = parted ? ACT_VERDICT_FALSE : ACT_VERDICT_TRUE;
  return !parted || instance->near == frame->time;
}

/* Returns: whether the instance is still needed */
static gboolean
step_rule (ActDocket *self, ActInstance *instance)
{
  const ActRule *rule = instance->rule;
  gint64 now = self->outlet->frame->time;

  for (guint i = 0; i < rule->atoms->len; i++)
    self->atoms[i] =
        act_atom_judge (&g_array_index (rule->atoms, ActAtom, i), certainty_of (self, instance, i));
  act_instance_step (instance, now, self->atoms);
  return instance->near == now || rule->dormancy.wakes_for_good
         || instance->stepped <= instance->near
         || time_at (self, window_start (self, rule, instance->stepped)) <= instance->near;
}

/* Frees @instance, which its first subject no longer lists. */
static void
discharge (ActDocket *self, ActInstance *instance)
{
  if (instance->subjects[1] != instance->subjects[0])
    g_ptr_array_remove (instance->subjects[1]->joins, instance);
  g_hash_table_remove (self->instances, instance);
}

static void
step_subject (ActDocket *self, const ActSubject *subject)
{
  guint kept = 0;

  for (guint i = 0; i < subject->leads->len; i++) {
    ActInstance *instance = subject->leads->pdata[i];
    gboolean fits = applies (instance->rule, subject, instance->subjects[1]);
    if (!fits)
      act_instance_end (instance, (ActEnding){ "class-changed" });
    if (fits && (instance->monitor ? step_rule : step_constraint) (self, instance))
      subject->leads->pdata[kept++] = instance;
    else
      discharge (self, instance);
  }
  g_ptr_array_set_size (subject->leads, (int) kept);
}

gboolean
act_docket_step (ActDocket *self, GError **error)
{
  gint64 now = self->outlet->frame->time;

  note_time (self, now);
  for (const GList *link = self->population->subjects.head; link; link = link->next) {
    ActSubject *subject = link->data;
    subject->unseen = act_seconds_between (subject->last_seen, now);
  }
  for (guint i = 0; i < self->rules->rules->len && !self->too_many; i++)
    enrol_for (self, self->rules->rules->pdata[i]);
  if (self->too_many) {
    g_autofree char *message =
        act_rules_remark (self->rules, self->too_many->spot,
                          "there are over %d instances of rules; give '%s' classes or a distance",
                          ACT_MAX_INSTANCES, self->too_many->name);
    g_set_error_literal (error, ACT_ERROR, ACT_ERROR_INPUT, message);
    return FALSE;
  }
  for (const GList *link = self->population->subjects.head; link; link = link->next)
    step_subject (self, link->data);
  self->outlet->stats.instances = g_hash_table_size (self->instances);
  return TRUE;
}

void
act_docket_dismiss (ActDocket *self, ActSubject *subject, ActEnding ending)
{
  for (guint i = 0; i < subject->joins->len; i++) {
    ActInstance *instance = subject->joins->pdata[i];
    act_instance_end (instance, ending);
    g_ptr_array_remove (instance->subjects[0]->leads, instance);
    g_hash_table_remove (self->instances, instance);
  }
  for (guint i = 0; i < subject->leads->len; i++) {
    act_instance_end (subject->leads->pdata[i], ending);
    discharge (self, subject->leads->pdata[i]);
  }
  g_ptr_array_set_size (subject->joins, 0);
  g_ptr_array_set_size (subject->leads, 0);
  self->outlet->stats.instances = g_hash_table_size (self->instances);
}
