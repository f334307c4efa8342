#include "core/learners/ahmm/hierarchy.h"
#include "core/learners/gp/vector.h"

/* A step goes against a state if the cosine between their headings is below this. */
#define AGAINST (-0.5)

static void
hierarchy_clear (gpointer data)
{
  ActHierarchy *self = data;
  act_plan_clear (&self->plan);
  g_clear_pointer (&self->dbn, act_dbn_free);
  g_ptr_array_unref (self->memory);
}

ActHierarchy *
act_hierarchy_new (void)
{
  ActHierarchy *self = g_atomic_rc_box_new0 (ActHierarchy);
  self->memory = g_ptr_array_new_with_free_func (g_free);
  return self;
}

ActHierarchy *
act_hierarchy_ref (ActHierarchy *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
act_hierarchy_unref (ActHierarchy *self)
{
  g_atomic_rc_box_release_full (self, hierarchy_clear);
}

gpointer
act_hierarchy_allocate (ActHierarchy *self, gsize n, gsize size)
{
  gpointer elements = g_malloc0_n (n + 1, size);
  g_ptr_array_add (self->memory, elements);
  return elements;
}

double
act_hierarchy_explains (const ActHierarchy *self, guint state, double emission,
                        const ActPoint heading)
{
  return act_dot (heading, self->sites[state].heading) < AGAINST ? 0
                                                                 : 1 - ACT_BACKGROUND / emission;
}

guint
act_hierarchy_identify (const ActHierarchy *self, const ActPath *path)
{
  const ActDbn *dbn = self->dbn;
  g_auto (ActWalk) walk = act_walk_path (&self->ruler, path);
  if (walk.sequence.n < 2)
    return ACT_UNOBSERVED;

  g_autoptr (ActTrellis) trellis = act_trellis_new (dbn);
  g_autofree double *steps = g_new0 (double, dbn->shape.n_tops);
  double explained = 0;
  act_trellis_smooth (trellis, &walk.sequence, NULL, NULL);
  for (guint t = 0; t < walk.sequence.n; t++) {
    const double *cells = act_trellis_cells (trellis, t), *states = act_trellis_states (trellis, t);
    for (guint j = 0; j < dbn->n_cells; j++)
      steps[dbn->cells[j].top] += cells[j];
    for (guint s = 0; s < dbn->shape.n_states; s++)
      if (states[s] > DBL_EPSILON)
        explained += states[s]
                     * act_hierarchy_explains (self, s, act_trellis_emissions (trellis, t)[s],
                                               act_walk_step (&walk, t)->heading);
  }

  guint best = 0;
  for (guint k = 1; k < dbn->shape.n_tops; k++)
    best = steps[k] > steps[best] ? k : best;
  return explained >= walk.sequence.n / 2.0 ? best : ACT_UNOBSERVED;
}
