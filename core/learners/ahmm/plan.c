#include "core/learners/ahmm/plan.h"
#include <math.h>

/* An itinerary that begins or ends this near to a cut makes no other. */
#define SLACK 2

/* A step may pass over a state, so an activity can be entered from this many before it. */
#define REACH 2

/* At first, passing over a state is this likely beside staying or going to the next. */
#define SKIP 0.1

/* Loops over each `way`. */
#define FOR_EACH_ITINERARY()                                                                       \
  for (const ActTopItinerary *way = self->itineraries;                                             \
       way < self->itineraries + self->n_itineraries; way++)

void
act_plan_clear (ActPlan *self)
{
  g_free (self->itineraries);
  g_free (self->activity_of);
  g_free (self->first_state);
}

void
act_plan_set_activities (ActPlan *self, const guint8 *begins)
{
  self->activity_of = g_new (guint, self->n_states);
  self->first_state = g_new (guint, self->n_states + 1);
  for (guint s = 0; s < self->n_states; s++) {
    if (s == 0 || begins[s])
      self->first_state[self->n_activities++] = s;
    self->activity_of[s] = self->n_activities - 1;
  }
  self->first_state[self->n_activities] = self->n_states;
}

/* Adds to @urge, by state, the traffic that calls for a cut before it. Where none passes from the
 * state before, the urge is infinite. */
static void
urge_at_branches (const ActPlan *self, double *urge)
{
  g_autofree guint8 *passed = g_new0 (guint8, self->n_states + 1);
  FOR_EACH_ITINERARY ()
    for (guint i = 1; i < way->n; i++) {
      guint from = way->states[i - 1], to = way->states[i];
      passed[to] |= to == from + 1;
      urge[from + 1] += to == from + 1 ? 0 : way->weight;
      urge[to] += to == from + 1 ? 0 : way->weight;
    }
  for (guint s = 0; s <= self->n_states; s++)
    urge[s] = passed[s] ? urge[s] : INFINITY;
}

static void
urge_unless_near (const ActPlan *self, double *urge, guint before, double weight)
{
  for (guint s = MAX (before, SLACK) - SLACK; s <= MIN (before + SLACK, self->n_states); s++)
    if (urge[s] > 0)
      return;
  urge[before] = weight;
}

/* Returns: the state with the strongest urge that begins no activity yet, or 0 */
static guint
most_urgent (const ActPlan *self, const double *urge, const guint8 *begins)
{
  guint best = 0;
  for (guint s = 1; s < self->n_states; s++)
    if (!begins[s] && urge[s] > (best ? urge[best] : 0))
      best = s;
  return best;
}

/* Returns: the state in the middle of the longest activity, or 0 if each has only one */
static guint
middle_of_longest (const ActPlan *self, const guint8 *begins)
{
  guint best = 0, longest = 1;
  for (guint s = 1, first = 0; s <= self->n_states; s++) {
    if (s < self->n_states && !begins[s])
      continue;
    if (s - first > longest) {
      longest = s - first;
      best = first + longest / 2;
    }
    first = s;
  }
  return best;
}

void
act_plan_cut (ActPlan *self, guint wanted)
{
  g_autofree double *urge = g_new0 (double, self->n_states + 1);
  g_autofree guint8 *begins = g_new0 (guint8, self->n_states);
  urge_at_branches (self, urge);
  FOR_EACH_ITINERARY () {
    urge_unless_near (self, urge, way->states[0], way->weight);
    urge_unless_near (self, urge, way->states[way->n - 1] + 1, way->weight);
  }

  guint n = 1;
  for (guint s;
       (s = most_urgent (self, urge, begins)) && (!wanted || n < wanted || isinf (urge[s])); n++)
    begins[s] = TRUE;
  for (guint s; n < wanted && (s = middle_of_longest (self, begins)); n++)
    begins[s] = TRUE;
  act_plan_set_activities (self, begins);
}

/* The block that takes @way to its state at index @i. */
static gsize
block_at (const ActPlan *self, const ActDbnShape *shape, const ActTopItinerary *way, guint i)
{
  return shape->two_levels ? self->activity_of[way->states[i]] : way->top;
}

static guint
find_slot (const ActDbn *dbn, const ActBlock *block, guint state)
{
  guint i = 0;
  while (dbn->state_of[block->cell + i] != state)
    i++;
  return i;
}

static void
prefer_itineraries (const ActPlan *self, ActDbn *dbn)
{
  ActTables counts = act_dbn_new_tables (dbn);
  FOR_EACH_ITINERARY ()
    for (guint i = 0; i < way->n; i++) {
      const ActBlock *block = &dbn->blocks[block_at (self, &dbn->shape, way, i)];
      guint to = find_slot (dbn, block, way->states[i]);
      for (guint back = 0; back <= MIN (i, REACH); back++) {
        guint from = find_slot (dbn, block, way->states[i - back]);
        counts.move[block->move + from * block->n_states + to] += back > 1 ? SKIP : 1;
      }
    }
  act_dbn_estimate (dbn, &counts);
  g_free (counts.all);
}

ActDbn *
act_plan_build (const ActPlan *self, guint axes, const ActSizes *sizes)
{
  gboolean two_levels = sizes->levels == 2;
  gsize n_blocks = two_levels ? self->n_activities : self->n_tops;
  ActDbnShape shape = { axes,     self->n_tops, self->n_states,   sizes->mixtures,
                        n_blocks, two_levels,   sizes->fixed != 0 };
  g_autofree guint8 *calls = g_new0 (guint8, n_blocks * self->n_tops);
  g_autofree guint8 *applies = g_new0 (guint8, n_blocks * self->n_states);

  FOR_EACH_ITINERARY ()
    for (guint i = 0; i < way->n; i++) {
      gsize block = block_at (self, &shape, way, i);
      calls[block * self->n_tops + way->top] = TRUE;
      for (guint back = 0; back <= MIN (i, REACH); back++)
        applies[block * self->n_states + way->states[i - back]] = TRUE;
    }
  ActDbn *dbn = act_dbn_new (&shape, calls, applies);
  prefer_itineraries (self, dbn);
  return dbn;
}
