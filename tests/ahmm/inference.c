/* The factored inference and EM, against enumeration of every assignment of the hidden nodes. */
#include "core/learners/ahmm/em.h"
#include "core/math/linear.h"
#include "tests/ahmm/networks.h"
#include <math.h>

#define STEPS 4
#define MAX_CELLS 18
#define ROUNDING 1e-11

static const ActDbnShape shapes[] = {
  { 2, 2, 3, 1, 2, FALSE, TRUE },
  { 3, 2, 3, 2, 2, FALSE, FALSE },
  { 2, 2, 3, 2, 3, TRUE, TRUE },
  { 3, 2, 3, 1, 3, TRUE, FALSE },
};

static const gint never;

typedef struct {
  const ActDbn *dbn;
  const ActSequence *sequence;
  guint cells[STEPS];
  const double *used[8 * STEPS]; /* the probabilities that the assignment has multiplied */
  guint n_used;
  double total, marginals[STEPS][MAX_CELLS];
  double *counts; /* by entry of the tables */
} Enumeration;

/* The sum over the mixture node, with the density written out in full. */
static double
plain_emission (const ActDbn *dbn, guint state, const ActPoint point)
{
  double sum = ACT_BACKGROUND;
  for (guint c = state * dbn->shape.n_mixtures; c < (state + 1) * dbn->shape.n_mixtures; c++) {
    double density = dbn->p.mix[c];
    for (guint i = 0; i < dbn->shape.axes; i++) {
      const double *row = dbn->components[c].whitener[i];
      double white =
          act_inner (i + 1, row, point) - act_inner (i + 1, row, dbn->components[c].mean);
      density *= row[i] * exp (-white * white / 2) / sqrt (2 * G_PI);
    }
    sum += density;
  }
  return sum;
}

static void
use (Enumeration *self, const double *entry)
{
  self->used[self->n_used++] = entry;
}

static void
weigh_assignment (Enumeration *self)
{
  const ActDbn *dbn = self->dbn;
  guint n = self->sequence->n;
  double p = 1;
  if (self->sequence->ends)
    use (self, &dbn->p.stop[dbn->n_pairs + dbn->pair_of[self->cells[n - 1]]]);
  for (guint i = 0; i < self->n_used; i++)
    p *= *self->used[i];
  for (guint t = 0; t < n; t++)
    p *= plain_emission (dbn, dbn->state_of[self->cells[t]], self->sequence->points[t]);

  self->total += p;
  for (guint t = 0; t < n; t++)
    self->marginals[t][self->cells[t]] += p;
  for (guint i = 0; i < self->n_used; i++)
    self->counts[self->used[i] - dbn->p.all] += p;
}

/* Uses the probabilities of going from the cell @from, through the flags and @via, to @to.
 *
 * Returns: whether section II-B allows that */
static gboolean
use_transition (Enumeration *self, guint from, guint ends, guint finishes, guint via, guint to)
{
  const ActDbn *dbn = self->dbn;
  const ActCell *cells = dbn->cells;
  const ActBlock *block = &dbn->blocks[cells[via].block];
  if (dbn->state_of[via] != dbn->state_of[from] || cells[to].block != cells[via].block
      || cells[to].top != cells[via].top || (!ends && (via != from || finishes))
      || (!finishes && cells[via].top != cells[from].top) || (finishes && dbn->shape.fixed)
      || (!dbn->shape.two_levels && ends == (guint) dbn->shape.fixed))
    return FALSE;

  use (self, &dbn->p.stop[dbn->pair_of[from]]);
  if (dbn->shape.two_levels)
    use (self, &dbn->p.end[ends * dbn->n_slots + cells[from].slot]);
  if (ends && !dbn->shape.fixed)
    use (self, &dbn->p.finish[finishes * dbn->n_pairs + dbn->pair_of[from]]);
  if (finishes)
    use (self, &dbn->p.resume[dbn->pair_of[via]]);
  if (ends)
    use (self, &dbn->p.call[via]);
  use (self, &dbn->p.move[block->move + (cells[via].slot - block->slot) * block->n_states
                          + cells[to].slot - block->slot]);
  return TRUE;
}

static void
extend (Enumeration *self, guint t) /* NOLINT(misc-no-recursion): as deep as there are steps */
{
  const ActDbn *dbn = self->dbn;
  guint mark = self->n_used, top = self->sequence->top;
  if (t >= MIN (self->sequence->n, STEPS)) {
    weigh_assignment (self);
    return;
  }
  for (guint to = 0; to < dbn->n_cells; to++)
    for (guint i = 0; i < (t ? 4 * dbn->n_cells : 1); i++) {
      self->n_used = mark;
      self->cells[t] = to;
      if (t == 0) {
        use (self, &dbn->p.prior[dbn->cells[to].top]);
        use (self, &dbn->p.start[to]);
      }
      if ((top == ACT_UNOBSERVED || top == dbn->cells[to].top)
          && (t == 0 || use_transition (self, self->cells[t - 1], i & 1, i >> 1 & 1, i >> 2, to)))
        extend (self, t + 1);
    }
}

static Enumeration
enumerate (const ActDbn *dbn, const ActSequence *sequence, ActTables *counts)
{
  ActTables tables = act_dbn_new_tables (dbn);
  Enumeration self = { dbn, sequence, .counts = tables.all };
  extend (&self, 0);
  if (counts)
    *counts = tables;
  else
    g_free (tables.all);
  return self;
}

static void
assert_marginal (const Enumeration *truth, guint t, const double *belief)
{
  for (guint j = 0; j < truth->dbn->n_cells; j++)
    g_assert_cmpfloat_with_epsilon (belief[j], truth->marginals[t][j] / truth->total, ROUNDING);
}

static void
test_filtering (gconstpointer shape)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (ActDbn) dbn = network_new_random (shape, 0.7, 3, random);
  g_autoptr (ActTrellis) trellis = act_trellis_new (dbn);
  g_autofree ActPoint *points = network_draw_points (dbn, STEPS, random);
  double belief[MAX_CELLS], likelihood = 1;

  for (guint t = 0; t < STEPS; t++) {
    ActSequence sequence = { t + 1, points, ACT_UNOBSERVED };
    Enumeration truth = enumerate (dbn, &sequence, NULL);
    likelihood *= act_trellis_filter (trellis, belief, t == 0, points[t]);
    assert_marginal (&truth, t, belief);
    g_assert_cmpfloat_with_epsilon (log (likelihood), log (truth.total), ROUNDING);
  }
}

static void
test_smoothing (gconstpointer shape)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (ActDbn) dbn = network_new_random (shape, 0.7, 3, random);
  g_autoptr (ActTrellis) trellis = act_trellis_new (dbn);
  g_autofree ActPoint *points = network_draw_points (dbn, STEPS, random);
  ActSequence whole = { STEPS, points, ACT_UNOBSERVED, TRUE };
  Enumeration truth = enumerate (dbn, &whole, NULL);

  double log_likelihood = act_trellis_smooth (trellis, &whole, NULL, NULL), belief[MAX_CELLS];
  g_assert_cmpfloat_with_epsilon (log_likelihood, log (truth.total), ROUNDING);
  for (guint t = 0; t < STEPS; t++)
    assert_marginal (&truth, t, act_trellis_cells (trellis, t));

  /* With a lag: the filtered belief at each step, and the steps after it. */
  for (guint t = 0; t < STEPS; t++) {
    act_trellis_filter (trellis, belief, t == 0, points[t]);
    act_trellis_smooth (trellis, &(ActSequence){ STEPS - t, points + t, ACT_UNOBSERVED, TRUE },
                        belief, NULL);
    assert_marginal (&truth, t, act_trellis_cells (trellis, 0));
  }
}

/* One track has its top behaviour observed and one has not. */
static void
test_em_step (gconstpointer shape)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (3);
  g_autoptr (GRand) again = g_rand_copy (random);
  g_autoptr (ActDbn) dbn = network_new_random (shape, 0.7, 3, random);
  g_autoptr (ActDbn) plain = network_new_random (shape, 0.7, 3, again);
  g_autofree ActPoint *points = network_draw_points (dbn, STEPS + 1, random);
  ActSequence sequences[] = { { STEPS, points, 1, TRUE, 2 },
                              { STEPS, points + 1, ACT_UNOBSERVED, FALSE, 0.5 } };

  ActTables sum = act_dbn_new_tables (plain), counts;
  double log_likelihood = 0;
  for (guint i = 0; i < G_N_ELEMENTS (sequences); i++) {
    double total = enumerate (plain, &sequences[i], &counts).total;
    act_add_scaled (plain->n_entries, sequences[i].weight / total, counts.all, sum.all);
    log_likelihood += sequences[i].weight * log (total);
    g_free (counts.all);
  }
  act_dbn_estimate (plain, &sum);
  g_free (sum.all);

  g_assert_cmpfloat_with_epsilon (act_em_iterate (dbn, sequences, 2, &never), log_likelihood,
                                  ROUNDING);
  for (const double *p = dbn->p.all; p < dbn->p.mix; p++)
    if (dbn->shape.two_levels || p < dbn->p.end || p >= dbn->p.call)
      g_assert_cmpfloat_with_epsilon (*p, plain->p.all[p - dbn->p.all], ROUNDING);
}

static void
test_likelihood_never_falls (gconstpointer tiny)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (4);
  ActDbnShape shape = *(const ActDbnShape *) tiny;
  shape.n_states = 7;
  g_autoptr (ActDbn) source = network_new_random (&shape, 1, 12, random);
  g_autoptr (ActDbn) dbn = network_new_random (&shape, 0.8, 12, random);
  g_autofree ActPoint *points = network_draw_points (source, 12 * 20, random);
  ActSequence sequences[12];
  for (gsize i = 0; i < 12; i++)
    sequences[i] = (ActSequence){ 20 - i, points + 20 * i, i % 3 == 2 ? ACT_UNOBSERVED : i % 3,
                                  i % 4 > 0, 1 + i % 2 };

  double first = act_em_iterate (dbn, sequences, 12, &never), before = first;
  for (guint i = 0; i < 60; i++) {
    double now = act_em_iterate (dbn, sequences, 12, &never);
    g_assert_cmpfloat (now, >=, before - 1e-8);
    before = now;
  }
  g_assert_cmpfloat (before, >, first + 100);
}

static void
test_any_length_is_safe (gconstpointer shape)
{
  const guint n = 50000;
  g_autoptr (GRand) random = g_rand_new_with_seed (5);
  g_autoptr (ActDbn) dbn = network_new_random (shape, 1, 30, random);
  g_autoptr (ActTrellis) trellis = act_trellis_new (dbn);
  g_autofree ActPoint *points = network_draw_points (dbn, n, random);
  points[n / 2][0] = 1e30;

  g_assert_true (isfinite (
      act_trellis_smooth (trellis, &(ActSequence){ n, points, ACT_UNOBSERVED }, NULL, NULL)));
  for (guint t = 0; t < n; t++)
    g_assert_cmpfloat_with_epsilon (act_sum (dbn->n_cells, act_trellis_cells (trellis, t)), 1,
                                    1e-8);
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *name;
    GTestDataFunc run;
  } tests[] = {
    { "filtering", test_filtering },
    { "smoothing", test_smoothing },
    { "em-step", test_em_step },
    { "likelihood-never-falls", test_likelihood_never_falls },
    { "any-length-is-safe", test_any_length_is_safe },
  };
  g_test_init (&argc, &argv, NULL);
  for (guint t = 0; t < G_N_ELEMENTS (tests); t++)
    for (const ActDbnShape *shape = shapes; shape < shapes + G_N_ELEMENTS (shapes); shape++) {
      g_autofree char *path = g_strdup_printf ("/inference/%s/%s-%s", tests[t].name,
                                               shape->two_levels ? "two-levels" : "one-level",
                                               shape->fixed ? "fixed" : "free");
      g_test_add_data_func (path, shape, tests[t].run);
    }
  return g_test_run ();
}
