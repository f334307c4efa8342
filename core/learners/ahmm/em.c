#include "core/learners/ahmm/em.h"

/* A component with less weight than this has too little to be fitted to, and stays as it is. */
#define LEAST_WEIGHT 1e-9

static void
complete_counts (const ActDbn *dbn, const ActCounts *counts)
{
  const ActTables *tables = &counts->tables;
  for (guint i = 0; i < dbn->n_moves; i++)
    tables->move[i] *= dbn->p.move[i];
  for (guint j = 0; j < dbn->n_cells; j++) {
    tables->end[dbn->cells[j].slot] += counts->kept[j];
    tables->end[dbn->n_slots + dbn->cells[j].slot] += counts->given[j];
    tables->stop[dbn->pair_of[j]] += counts->kept[j] + counts->given[j];
  }
  for (guint c = 0; c < dbn->n_components; c++)
    tables->mix[c] = counts->scatters[c].weight;
}

static void
maximise (ActDbn *dbn, const ActCounts *counts)
{
  complete_counts (dbn, counts);
  act_dbn_estimate (dbn, &counts->tables);
  for (guint c = 0; c < dbn->n_components; c++)
    if (counts->scatters[c].weight > LEAST_WEIGHT)
      act_component_fit (&dbn->components[c], &counts->scatters[c], dbn->shape.axes);
  act_dbn_prepare (dbn);
}

double
act_em_iterate (ActDbn *dbn, const ActSequence *sequences, guint n, const gint *cancelled)
{
  g_autoptr (ActTrellis) trellis = act_trellis_new (dbn);
  g_autofree double *kept = g_new0 (double, dbn->n_cells);
  g_autofree double *given = g_new0 (double, dbn->n_cells);
  g_autofree ActScatter *scatters = g_new0 (ActScatter, dbn->n_components);
  ActCounts counts = { act_dbn_new_tables (dbn), kept, given, scatters };

  double log_likelihood = 0;
  for (guint i = 0; i < n && !g_atomic_int_get (cancelled); i++)
    log_likelihood +=
        sequences[i].weight * act_trellis_smooth (trellis, &sequences[i], NULL, &counts);
  if (!g_atomic_int_get (cancelled))
    maximise (dbn, &counts);
  g_free (counts.tables.all);
  return log_likelihood;
}
