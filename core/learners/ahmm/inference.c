/* A step is taken one factor at a time: lower behaviours end, top ones finish and are chosen, lower
 * ones are called, and each moves by one matrix product. The way back is its adjoint. */
#include "core/learners/ahmm/inference.h"
#include "core/base/vectorised.h"
#include "core/math/linear.h"
#include <math.h>

/* Beliefs below this become zero, before they can become denormal and slow. */
#define NEGLIGIBLE 1e-140

/* The cells of one block that the top behaviour allows. */
typedef struct {
  guint first, end, rows, n;
  guint move;
} Span;

/* What is kept of each step. */
typedef struct {
  double *belief;   /* filtered on the way forward, smoothed on the way back */
  double *leaving;  /* the belief before, just ahead of its move to this step */
  double *arriving; /* the likelihood of this step and all later, over their scales */
  double *emissions, *states, *densities, *scale;
} Slice;

struct _ActTrellis {
  const ActDbn *dbn;
  Span *spans;
  ActRun *runs; /* of the same cells */
  guint n_spans, n_runs;
  gsize width, capacity; /* doubles in a slice, and slices */
  double *slices;
  double *later;                    /* by cell: the scaled likelihood of the later steps */
  double *ended, *ready, *wanted;   /* by pair: before and after the top's turn, and the adjoint */
  double *finished, *wanted_by_any; /* by state: the same for finished top behaviours */
};

#define FOR_EACH_SPAN()                                                                            \
  for (const Span *span = self->spans; span < self->spans + self->n_spans; span++)

/* Loops over the cells `j`, with their `state` and `pair`. No two turns of the inner loop touch the
 * same element, so it can be vectorised. */
#define FOR_EACH_CELL()                                                                            \
  for (const ActRun *run = self->runs; run < self->runs + self->n_runs; run++)                     \
  _Pragma ("GCC ivdep") for (gsize j = run->first, end = run->end, state = run->state,             \
                             pair = run->pair;                                                     \
                             j < end; j++, state++, pair++)

static Slice
slice_at (const ActTrellis *self, guint t)
{
  const ActDbn *dbn = self->dbn;
  Slice slice = { self->slices + t * self->width };
  slice.leaving = slice.belief + dbn->n_cells;
  slice.arriving = slice.leaving + dbn->n_cells;
  slice.emissions = slice.arriving + dbn->n_cells;
  slice.states = slice.emissions + dbn->shape.n_states;
  slice.densities = slice.states + dbn->shape.n_states;
  slice.scale = slice.densities + dbn->n_components;
  return slice;
}

static void
set_up (ActTrellis *self, guint steps, guint top)
{
  const ActDbn *dbn = self->dbn;
  if (steps > self->capacity) {
    g_free (self->slices);
    self->slices = g_new (double, steps * self->width);
    self->capacity = steps;
  }
  self->n_spans = self->n_runs = 0;
  for (guint i = 0; i < dbn->runs->len; i++) {
    const ActRun *run = &g_array_index (dbn->runs, ActRun, i);
    if (top == ACT_UNOBSERVED || top == dbn->cells[run->first].top)
      self->runs[self->n_runs++] = *run;
  }
  for (const ActBlock *b = dbn->blocks; b < dbn->blocks + dbn->shape.n_blocks; b++) {
    guint n = b->n_states, end = b->cell + b->n_callers * n;
    if (top == ACT_UNOBSERVED)
      self->spans[self->n_spans++] = (Span){ b->cell, end, b->n_callers, n, b->move };
    for (guint j = b->cell; top != ACT_UNOBSERVED && j < end; j += n)
      if (dbn->cells[j].top == top)
        self->spans[self->n_spans++] = (Span){ j, j + n, 1, n, b->move };
  }
}

ActTrellis *
act_trellis_new (const ActDbn *dbn)
{
  gsize cells = dbn->n_cells, pairs = dbn->n_pairs, states = dbn->shape.n_states;
  ActTrellis *self = g_new0 (ActTrellis, 1);
  self->dbn = dbn;
  self->spans = g_new (Span, dbn->shape.n_blocks);
  self->runs = g_new (ActRun, dbn->runs->len);
  self->width = 3 * cells + 2 * states + dbn->n_components + 1;
  self->later = g_new (double, cells + 3 * pairs + 2 * states);
  self->ended = self->later + cells;
  self->ready = self->ended + pairs;
  self->wanted = self->ready + pairs;
  self->finished = self->wanted + pairs;
  self->wanted_by_any = self->finished + states;
  return self;
}

void
act_trellis_free (ActTrellis *self)
{
  g_free (self->spans);
  g_free (self->runs);
  g_free (self->slices);
  g_free (self->later);
  g_free (self);
}

/* Forward */

/* Returns: by pair, the belief that is to call a new lower behaviour */
static const double *
terminate (ActTrellis *self, const double *belief)
{
  const ActDbn *dbn = self->dbn;
  memset (self->ended, 0, dbn->n_pairs * sizeof (double));
  FOR_EACH_CELL ()
    self->ended[pair] += belief[j] * dbn->give[j];
  if (dbn->shape.fixed)
    return self->ended;

  const double *no = dbn->p.finish, *yes = no + dbn->n_pairs;
  memset (self->finished, 0, dbn->shape.n_states * sizeof (double));
  for (guint i = 0; i < dbn->n_pairs; i++)
    self->finished[dbn->pair_state[i]] += self->ended[i] * yes[i];
  for (guint i = 0; i < dbn->n_pairs; i++)
    self->ready[i] = self->ended[i] * no[i] + self->finished[dbn->pair_state[i]] * dbn->p.resume[i];
  return self->ready;
}

static void
advance (ActTrellis *self, const double *before, double *restrict leaving, double *after)
{
  const ActDbn *dbn = self->dbn;
  if (act_dbn_terminates (dbn)) {
    const double *ready = terminate (self, before);
    FOR_EACH_CELL ()
      leaving[j] = before[j] * dbn->keep[j] + ready[pair] * dbn->p.call[j];
  } else {
    FOR_EACH_CELL ()
      leaving[j] = before[j] * dbn->keep[j];
  }
  /* after (top, s') = sum over s of leaving (top, s) B (s, s') */
  FOR_EACH_SPAN ()
    act_square_multiply (span->n, dbn->p.move + span->move, FALSE, span->rows,
                         leaving + span->first, after + span->first);
}

static void
begin (const ActTrellis *self, double *belief)
{
  const ActDbn *dbn = self->dbn;
  FOR_EACH_CELL ()
    belief[j] = dbn->p.prior[dbn->cells[j].top] * dbn->p.start[j];
}

static double
total_of (const ActTrellis *self, const double *belief)
{
  double total = 0;
  FOR_EACH_SPAN () {
#pragma omp simd reduction(+ : total)
    for (gsize j = span->first; j < span->end; j++)
      total += belief[j];
  }
  return total;
}

static void
normalise (const ActTrellis *self, double *belief, double total)
{
  double factor = 1 / total, least = NEGLIGIBLE * total;
  FOR_EACH_CELL ()
    belief[j] = belief[j] > least ? belief[j] * factor : 0;
}

/* Returns: the likelihood of @point */
static double
observe (const ActTrellis *self, const Slice *slice, double *restrict belief, const ActPoint point)
{
  act_dbn_emit (self->dbn, point, slice->densities, slice->emissions);
  FOR_EACH_CELL ()
    belief[j] *= slice->emissions[state];
  return total_of (self, belief);
}

ACT_VECTORISED double
act_trellis_filter (ActTrellis *self, double *belief, gboolean first, const ActPoint point)
{
  set_up (self, 1, ACT_UNOBSERVED);
  Slice slice = slice_at (self, 0);
  if (first)
    begin (self, belief);
  else
    advance (self, belief, slice.leaving, belief);

  double total = observe (self, &slice, belief, point);
  normalise (self, belief, total);
  return total;
}

static double
pass_forward (ActTrellis *self, const ActSequence *sequence, const double *belief)
{
  double log_likelihood = 0;
  for (guint t = 0; t < sequence->n; t++) {
    Slice now = slice_at (self, t);
    if (t > 0)
      advance (self, now.belief - self->width, now.leaving, now.belief);
    else
      begin (self, now.belief);
    *now.scale = observe (self, &now, now.belief, sequence->points[t]);
    if (t == 0 && belief) {
      memcpy (now.belief, belief, self->dbn->n_cells * sizeof *belief);
      *now.scale = 1;
    }
    normalise (self, now.belief, *now.scale);
    log_likelihood += log (*now.scale);
  }
  return log_likelihood;
}

/* Backward */

/* Starts `later` at the last step. Returns: the likelihood of what was seen of the end */
static double
conclude (ActTrellis *self, const double *belief, gboolean ends)
{
  const ActDbn *dbn = self->dbn;
  double total = 0;
  FOR_EACH_CELL () {
    self->later[j] = ends ? dbn->p.stop[dbn->n_pairs + pair] : 1;
    total += belief[j] * self->later[j];
  }
  FOR_EACH_CELL ()
    self->later[j] /= total;
  return total;
}

/* Turns the filtered belief of @now into the smoothed one. */
static void
combine (const ActTrellis *self, const Slice *now)
{
  double factor = 1 / *now->scale;
  memset (now->states, 0, self->dbn->shape.n_states * sizeof (double));
  FOR_EACH_CELL () {
    double later = self->later[j] * (now->belief[j] * self->later[j] > NEGLIGIBLE);
    now->belief[j] *= later;
    now->states[state] += now->belief[j];
    now->arriving[j] = later * now->emissions[state] * factor;
  }
}

/* Takes `wanted` back through the top behaviour's turn. */
static void
retreat_top (ActTrellis *self, ActCounts *counts, double weight)
{
  const ActDbn *dbn = self->dbn;
  guint n = dbn->n_pairs;
  memset (self->wanted_by_any, 0, dbn->shape.n_states * sizeof (double));
  for (guint i = 0; i < n; i++)
    self->wanted_by_any[dbn->pair_state[i]] += self->wanted[i] * dbn->p.resume[i];

  for (guint i = 0; i < n; i++) {
    guint s = dbn->pair_state[i];
    double no = dbn->p.finish[i] * self->wanted[i];
    double yes = dbn->p.finish[n + i] * self->wanted_by_any[s];
    if (counts) {
      counts->tables.resume[i] += weight * self->finished[s] * dbn->p.resume[i] * self->wanted[i];
      counts->tables.finish[i] += weight * self->ended[i] * no;
      counts->tables.finish[n + i] += weight * self->ended[i] * yes;
    }
    self->wanted[i] = no + yes;
  }
}

/* Takes `later` from just ahead of a move back to the filtered belief @before. */
static void
retreat_calls (ActTrellis *self, const double *before, ActCounts *counts, double weight)
{
  const ActDbn *dbn = self->dbn;
  const double *ready = counts ? terminate (self, before) : NULL;
  memset (self->wanted, 0, dbn->n_pairs * sizeof (double));
  FOR_EACH_CELL () {
    double called = self->later[j] * dbn->p.call[j];
    self->wanted[pair] += called;
    if (counts)
      counts->tables.call[j] += weight * ready[pair] * called;
  }
  if (!dbn->shape.fixed)
    retreat_top (self, counts, weight);

  FOR_EACH_CELL () {
    double kept = self->later[j] * dbn->keep[j];
    double given = self->wanted[pair] * dbn->give[j];
    self->later[j] = kept + given;
    if (counts) {
      counts->kept[j] += weight * before[j] * kept;
      counts->given[j] += weight * before[j] * given;
    }
  }
}

static void
retreat (ActTrellis *self, const Slice *now, ActCounts *counts, double weight)
{
  const ActDbn *dbn = self->dbn;
  const double *before = now->belief - self->width;
  /* later (top, s) = sum over s' of B (s, s') arriving (top, s') */
  FOR_EACH_SPAN ()
    act_square_multiply (span->n, dbn->p.move + span->move, TRUE, span->rows,
                         now->arriving + span->first, self->later + span->first);
  if (act_dbn_terminates (dbn)) {
    retreat_calls (self, before, counts, weight);
    return;
  }
  FOR_EACH_CELL () {
    self->later[j] *= dbn->keep[j];
    if (counts)
      counts->kept[j] += weight * before[j] * self->later[j];
  }
}

/* Counting */

static void
count_emissions (const ActTrellis *self, const Slice *now, const ActPoint point, double weight,
                 ActCounts *counts)
{
  guint n_mixtures = self->dbn->shape.n_mixtures;
  ActScatter one = { 0 };
  act_scatter_add (&one, point, weight);
  for (guint s = 0; s < self->dbn->shape.n_states; s++)
    for (guint c = s * n_mixtures; now->states[s] > DBL_EPSILON && c < (s + 1) * n_mixtures; c++)
      act_scatter_merge (&counts->scatters[c], &one,
                         now->states[s] * now->densities[c] / now->emissions[s]);
}

static void
count_sequence (const ActTrellis *self, const ActSequence *sequence, ActCounts *counts)
{
  const ActDbn *dbn = self->dbn;
  const double *first = slice_at (self, 0).belief, *last = slice_at (self, sequence->n - 1).belief;
  double weight = sequence->weight;
  FOR_EACH_CELL () {
    counts->tables.prior[dbn->cells[j].top] += weight * first[j];
    counts->tables.start[j] += weight * first[j];
    counts->tables.stop[dbn->n_pairs + pair] += sequence->ends ? weight * last[j] : 0;
  }
  if (sequence->n == 1)
    return;

  /* moves (s, s') += sum over t of leaving (t, s) arriving (t, s') */
  Slice second = slice_at (self, 1);
  FOR_EACH_SPAN ()
    for (guint j = span->first; j < span->end; j += span->n)
      act_add_outer_products (span->n, sequence->n - 1, self->width, weight, second.arriving + j,
                              second.leaving + j, counts->tables.move + span->move);
}

ACT_VECTORISED double
act_trellis_smooth (ActTrellis *self, const ActSequence *sequence, const double *belief,
                    ActCounts *counts)
{
  set_up (self, sequence->n, sequence->top);
  double log_likelihood = pass_forward (self, sequence, belief);
  log_likelihood += log (conclude (self, slice_at (self, sequence->n - 1).belief, sequence->ends));

  for (guint t = sequence->n; t-- > 0;) {
    Slice now = slice_at (self, t);
    combine (self, &now);
    if (counts)
      count_emissions (self, &now, sequence->points[t], sequence->weight, counts);
    if (t > 0)
      retreat (self, &now, counts, sequence->weight);
  }
  if (counts)
    count_sequence (self, sequence, counts);
  return log_likelihood;
}

const double *
act_trellis_emissions (const ActTrellis *self, guint t)
{
  return slice_at (self, t).emissions;
}

const double *
act_trellis_states (const ActTrellis *self, guint t)
{
  return slice_at (self, t).states;
}

const double *
act_trellis_cells (const ActTrellis *self, guint t)
{
  return slice_at (self, t).belief;
}
