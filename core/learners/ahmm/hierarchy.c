#include "core/learners/ahmm/hierarchy.h"
#include "core/math/linear.h"
#include "core/track/vector.h"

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

double
act_hierarchy_misfit (const ActHierarchy *self, guint state, double emission)
{
  gsize n = self->sizes.mixtures;
  return MAX (2 * log (act_sum (n, self->dbn->peaks + state * n) / emission), 0);
}
