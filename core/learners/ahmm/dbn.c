#include "core/learners/ahmm/dbn.h"
#include "core/base/vectorised.h"
#include <math.h>

/* glibc has a vector form of exp, but declares it only under -ffast-math. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
double exp (double) __attribute__ ((simd ("notinbranch")));
#endif

/* Each of a distribution's n outcomes keeps a probability of this over n, as a few tracks never
 * show all that can happen. */
#define RESERVE 0.01

/* Past this squared distance a Gaussian is lost in the rounding of the background, so it is held
 * there: exp is slow far below. */
#define FAR 100.0

#define N_TERMS 9

static guint
list_members (const guint8 *flags, guint n, guint *members)
{
  guint count = 0;
  for (guint i = 0; i < n; i++)
    if (flags[i])
      members[count++] = i;
  return count;
}

static void
add_block (ActDbn *self, guint index, const guint8 *calls, const guint8 *applies)
{
  g_autofree guint *callers = g_new (guint, self->shape.n_tops);
  g_autofree guint *states = g_new (guint, self->shape.n_states);
  guint rows = list_members (calls, self->shape.n_tops, callers);
  guint n = list_members (applies, self->shape.n_states, states);

  self->blocks[index] = (ActBlock){ rows, n, self->n_cells, self->n_slots, self->n_moves };
  self->cells = g_renew (ActCell, self->cells, self->n_cells + rows * n);
  self->state_of = g_renew (guint, self->state_of, self->n_cells + rows * n);
  for (guint r = 0; r < rows; r++)
    for (guint i = 0; i < n; i++) {
      self->cells[self->n_cells] = (ActCell){ callers[r], index, self->n_slots + i };
      self->state_of[self->n_cells++] = states[i];
    }
  self->n_slots += n;
  self->n_moves += n * n;
}

static void
number_pairs (ActDbn *self)
{
  gsize n_states = self->shape.n_states;
  g_autofree guint *numbers = g_new0 (guint, self->shape.n_tops * n_states);

  self->pair_of = g_new0 (guint, self->n_cells);
  self->pair_state = g_new0 (guint, self->n_cells);
  for (guint j = 0; j < self->n_cells; j++) {
    guint *number = &numbers[self->cells[j].top * n_states + self->state_of[j]];
    if (*number == 0) {
      self->pair_state[self->n_pairs] = self->state_of[j];
      *number = ++self->n_pairs;
    }
    self->pair_of[j] = *number - 1;
  }
}

static void
find_runs (ActDbn *self)
{
  self->runs = g_array_new (FALSE, FALSE, sizeof (ActRun));
  for (guint first = 0, j = 1; j <= self->n_cells; j++) {
    if (j < self->n_cells && self->cells[j].top == self->cells[first].top
        && self->state_of[j] == self->state_of[j - 1] + 1
        && self->pair_of[j] == self->pair_of[j - 1] + 1)
      continue;
    g_array_append_vals (self->runs,
                         &(ActRun){ first, j, self->state_of[first], self->pair_of[first] }, 1);
    first = j;
  }
}

ActTables
act_dbn_new_tables (const ActDbn *self)
{
  ActTables t = { g_new0 (double, self->n_entries) };
  t.prior = t.all;
  t.start = t.prior + self->shape.n_tops;
  t.move = t.start + self->n_cells;
  t.end = t.move + self->n_moves;
  t.call = t.end + 2 * (gsize) self->n_slots;
  t.finish = t.call + self->n_cells;
  t.resume = t.finish + 2 * (gsize) self->n_pairs;
  t.stop = t.resume + self->n_pairs;
  t.mix = t.stop + 2 * (gsize) self->n_pairs;
  return t;
}

/* Puts @entry in the distribution @which of the table being numbered. */
static void
assign (ActDbn *self, const double *entry, guint which)
{
  self->distribution_of[entry - self->p.all] = self->n_distributions + which;
}

static void
number_flags (ActDbn *self, const double *table, guint n)
{
  for (guint i = 0; i < 2 * n; i++)
    assign (self, table + i, i % n);
  self->n_distributions += n;
}

static void
number_distributions (ActDbn *self)
{
  const ActTables *p = &self->p;
  self->distribution_of = g_new0 (guint, self->n_entries);
  self->n_distributions = 1; /* the prior */

  for (guint j = 0; j < self->n_cells; j++) {
    assign (self, p->start + j, self->cells[j].top);
    assign (self, p->call + j, self->shape.n_tops + self->pair_of[j]);
  }
  self->n_distributions += self->shape.n_tops + self->n_pairs;
  for (const ActBlock *b = self->blocks; b < self->blocks + self->shape.n_blocks; b++)
    for (guint i = 0; i < b->n_states * b->n_states; i++)
      assign (self, p->move + b->move + i, b->slot + i / b->n_states);
  self->n_distributions += self->n_slots;
  for (guint i = 0; i < self->n_pairs; i++)
    assign (self, p->resume + i, self->pair_state[i]);
  for (guint c = 0; c < self->n_components; c++)
    assign (self, p->mix + c, self->shape.n_states + c / self->shape.n_mixtures);
  self->n_distributions += 2 * self->shape.n_states;
  number_flags (self, p->end, self->n_slots);
  number_flags (self, p->finish, self->n_pairs);
  number_flags (self, p->stop, self->n_pairs);
}

ActDbn *
act_dbn_new (const ActDbnShape *shape, const guint8 *calls, const guint8 *applies)
{
  ActDbn *self = g_new0 (ActDbn, 1);
  self->shape = *shape;
  self->blocks = g_new0 (ActBlock, shape->n_blocks);
  for (gsize b = 0; b < shape->n_blocks; b++)
    add_block (self, b, calls + b * shape->n_tops, applies + b * shape->n_states);
  number_pairs (self);
  find_runs (self);

  self->n_components = shape->n_states * shape->n_mixtures;
  self->n_entries = shape->n_tops + 2 * self->n_cells + self->n_moves + 2 * self->n_slots
                    + 5 * self->n_pairs + self->n_components;
  self->p = act_dbn_new_tables (self);
  self->components = g_new0 (ActComponent, self->n_components);
  self->keep = g_new (double, self->n_cells);
  self->give = g_new (double, self->n_cells);
  self->peaks = g_new (double, self->n_components);
  self->terms = g_new (double, (gsize) N_TERMS * self->n_components);
  number_distributions (self);

  ActTables even = act_dbn_new_tables (self);
  for (guint i = 0; i < self->n_entries; i++)
    even.all[i] = 1;
  act_dbn_estimate (self, &even);
  g_free (even.all);
  return self;
}

void
act_dbn_free (ActDbn *self)
{
  g_free (self->blocks);
  g_free (self->cells);
  g_free (self->state_of);
  g_free (self->pair_of);
  g_free (self->pair_state);
  g_array_unref (self->runs);
  g_free (self->distribution_of);
  g_free (self->p.all);
  g_free (self->components);
  g_free (self->keep);
  g_free (self->give);
  g_free (self->peaks);
  g_free (self->terms);
  g_free (self);
}

/* One distribution, while it is estimated. */
typedef struct {
  guint size, n_low; /* outcomes, and those that are held up at the least probability */
  double count;      /* of the others */
} Share;

static double
probability (const Share *share, double count)
{
  return count / share->count * (1 - RESERVE * share->n_low / share->size);
}

/* Maximises sum c log p subject to p >= least, by water-filling: p = max (least, c / lambda). */
void
act_dbn_estimate (ActDbn *self, const ActTables *counts)
{
  g_autofree Share *shares = g_new0 (Share, self->n_distributions);
  g_autofree guint8 *low = g_new0 (guint8, self->n_entries);
  for (guint i = 0; i < self->n_entries; i++) {
    shares[self->distribution_of[i]].size++;
    shares[self->distribution_of[i]].count += counts->all[i];
  }

  for (gboolean settled = FALSE; !settled;) {
    settled = TRUE;
    for (guint i = 0; i < self->n_entries; i++) {
      Share *share = &shares[self->distribution_of[i]];
      if (low[i] || !(share->count > G_MINFLOAT))
        continue;
      self->p.all[i] = probability (share, counts->all[i]);
      if (self->p.all[i] < RESERVE / share->size) {
        self->p.all[i] = RESERVE / share->size;
        share->count -= counts->all[i];
        share->n_low++;
        low[i] = TRUE;
        settled = FALSE;
      }
    }
  }
}

void
act_dbn_prepare (ActDbn *self)
{
  for (guint j = 0; j < self->n_cells; j++) {
    double goes_on = self->p.stop[self->pair_of[j]];
    double lasts = self->shape.two_levels ? self->p.end[self->cells[j].slot] : self->shape.fixed;
    self->keep[j] = goes_on * lasts;
    self->give[j] = goes_on * (1 - lasts);
  }
  for (gsize c = 0, n = self->n_components; c < n; c++) {
    const ActComponent *component = &self->components[c];
    self->peaks[c] = self->p.mix[c] * act_component_peak (component, self->shape.axes);
    for (gsize i = 0, row = ACT_MAX_AXES; i < ACT_MAX_AXES; i++) {
      self->terms[i * n + c] = component->mean[i];
      for (gsize j = 0; j <= i; j++)
        self->terms[row++ * n + c] = component->whitener[i][j];
    }
  }
}

ACT_VECTORISED void
act_dbn_emit (const ActDbn *self, const ActPoint point, double *restrict densities,
              double *restrict emissions)
{
  gsize n = self->n_components, n_mixtures = self->shape.n_mixtures;
  const double *t = self->terms;
  for (gsize c = 0; c < n; c++) {
    double x = point[0] - t[c], y = point[1] - t[n + c], z = point[2] - t[2 * n + c];
    double u = t[3 * n + c] * x, v = t[4 * n + c] * x + t[5 * n + c] * y;
    double w = t[6 * n + c] * x + t[7 * n + c] * y + t[8 * n + c] * z;
    densities[c] = -0.5 * MIN (u * u + v * v + w * w, FAR);
  }
  for (gsize c = 0; c < n; c++)
    densities[c] = self->peaks[c] * exp (densities[c]);

  for (gsize s = 0; s < self->shape.n_states; s++)
    emissions[s] = ACT_BACKGROUND + densities[s * n_mixtures];
  for (gsize m = 1; m < n_mixtures; m++)
    for (gsize s = 0; s < self->shape.n_states; s++)
      emissions[s] += densities[s * n_mixtures + m];
}
