#include "core/model/branches.h"

struct _ActBranches {
  GPtrArray *lists; /* for each activity, a GArray of ActBranch */
};

static void
add_evidence (GArray *list, guint to, double evidence)
{
  if (evidence > 0.0)
    g_array_append_vals (list, &(ActBranch){ to, evidence }, 1);
}

/* Adds the branch that ends the track, and turns evidence into odds. */
static void
complete (GArray *list, double ends)
{
  double total = 0.0;

  add_evidence (list, ACT_BRANCH_END, list->len > 0 ? ends : 1.0);
  for (guint i = 0; i < list->len; i++)
    total += g_array_index (list, ActBranch, i).p;
  for (guint i = 0; i < list->len; i++)
    g_array_index (list, ActBranch, i).p /= total;
}

ActBranches *
act_branches_new (const ActMap *map, ActDirection direction)
{
  gboolean forwards = direction == ACT_FORWARDS;
  ActBranches *self = g_new (ActBranches, 1);

  self->lists = g_ptr_array_new_full (map->n_activities, (GDestroyNotify) g_array_unref);
  for (guint i = 0; i < map->n_activities; i++)
    g_ptr_array_add (self->lists, g_array_new (FALSE, FALSE, sizeof (ActBranch)));
  for (guint i = 0; i < map->n_transitions; i++) {
    const ActMapTransition *t = &map->transitions[i];
    add_evidence (self->lists->pdata[forwards ? t->from : t->to], forwards ? t->to : t->from,
                  t->evidence);
  }
  for (guint i = 0; i < map->n_activities; i++)
    complete (self->lists->pdata[i],
              forwards ? map->activities[i].ends : map->activities[i].starts);
  return self;
}

void
act_branches_free (ActBranches *self)
{
  g_ptr_array_unref (self->lists);
  g_free (self);
}

const ActBranch *
act_branches_at (const ActBranches *self, guint index, guint *n)
{
  const GArray *list = self->lists->pdata[index];
  *n = list->len;
  return &g_array_index (list, ActBranch, 0);
}
