#include "core/learners/routes/bundle.h"
#include "core/base/compare.h"
#include <math.h>

/* Lanes that nearly touch take hundreds of traces to tell apart, but can hide only in a wide
 * corridor. So a bundle keeps all it may only from this width, as a share of the extent. */
#define WIDE 0.025
#define MIN_TRACES 48

/* The corridor is refitted once one in this many traces is new. */
#define REFIT_SHARE 6

/* Samples of a member, for each two extents of its length. */
#define MEMBER_SAMPLES 64
#define MAX_MEMBER_SAMPLES 256

ActBundle *
act_bundle_new (guint key)
{
  ActBundle *self = g_new0 (ActBundle, 1);

  self->key = key;
  self->traces = g_array_new (FALSE, FALSE, sizeof (ActTrace));
  return self;
}

void
act_bundle_free (ActBundle *self)
{
  for (guint i = 0; i < self->traces->len; i++)
    act_trace_drop_path (act_bundle_trace (self, i));
  g_array_unref (self->traces);
  g_clear_pointer (&self->corridor, act_corridor_unref);
  g_free (self);
}

/* A number below @n that looks random, but needs no state: Fibonacci hashing of @serial. */
static guint
draw (guint64 serial, guint n)
{
  guint64 mixed = (serial + 1) * 0x9e3779b97f4a7c15;

  return (guint) (((mixed ^ (mixed >> 29)) * 0x9e3779b97f4a7c15 >> 32) % n);
}

static guint
count_samples (const ActShape *shape)
{
  double winding = ACT_SHAPE_LAST * shape->step / (2 * shape->extent);

  return (guint) fmin (MEMBER_SAMPLES * fmax (winding, 1), MAX_MEMBER_SAMPLES);
}

void
act_bundle_take (ActBundle *self, const ActPath *path, const ActShape *shape, guint64 serial,
                 guint quota, const ActScale *scale)
{
  ActTrace trace = act_trace_make (serial, shape, scale);

  /* Reservoir sampling keeps the members a fair sample of the traces. */
  if (self->n_members < quota || draw (serial, self->traces->len + 1) < quota) {
    act_trace_keep_path (&trace, act_path_compact (path, count_samples (shape)));
    self->n_members++;
  }
  g_array_append_val (self->traces, trace);
  self->count++;
  self->weight++;

  guint fitted = self->corridor ? self->corridor->n : 0;
  if ((self->traces->len - fitted) * REFIT_SHARE >= fitted)
    act_bundle_refit (self, quota, scale);
}

static void
drop_member (ActBundle *self, ActTrace *trace)
{
  self->n_members -= trace->path != NULL;
  act_trace_drop_path (trace);
}

static void
drop_old_traces (ActBundle *self, guint quota)
{
  double width = self->corridor ? self->corridor->width / self->corridor->line.extent : WIDE;
  double wanted = fmax (ACT_MAX_TRACES * width / WIDE, MIN_TRACES);
  guint kept = (guint) fmin (wanted, (double) ACT_MAX_TRACES * quota / ACT_MAX_MEMBERS),
        dropped = 0;

  for (; self->traces->len - dropped > kept; dropped++) {
    ActTrace *trace = act_bundle_trace (self, dropped);
    if (trace->path && self->n_members == 1)
      break;
    drop_member (self, trace);
  }
  g_array_remove_range (self->traces, 0, dropped);
}

void
act_bundle_refit (ActBundle *self, guint quota, const ActScale *scale)
{
  drop_old_traces (self, quota);
  for (guint64 seed = act_bundle_latest (self) << 16; self->n_members > quota; seed++)
    drop_member (self, act_bundle_trace (self, draw (seed, self->traces->len)));
  g_clear_pointer (&self->corridor, act_corridor_unref);
  self->corridor = act_corridor_new (act_bundle_trace (self, 0), self->traces->len, scale);
  self->changed = TRUE;
}

static int
compare_serials (gconstpointer a, gconstpointer b)
{
  const ActTrace *first = a, *second = b;

  return ACT_COMPARE (first->serial, second->serial);
}

/* @from hands over a @share of its tracks. */
static void
inherit (ActBundle *self, const ActBundle *from, double share)
{
  self->weight += share * from->weight;
  self->count += (guint64) rint (share * (double) from->count);
}

void
act_bundle_deal (ActBundle *a, ActBundle *b, const gboolean *sides)
{
  ActBundle *pair[2] = { a, b }, before[2] = { *a, *b };

  for (guint s = 0; s < 2; s++) {
    pair[s]->traces = g_array_new (FALSE, FALSE, sizeof (ActTrace));
    pair[s]->weight = 0;
    pair[s]->count = pair[s]->n_members = 0;
  }
  for (guint s = 0; s < 2 && before[s].traces->len > 0; s++) {
    double dealt[2] = { 0 };
    for (guint i = 0; i < before[s].traces->len; i++, sides++) {
      const ActTrace *trace = act_bundle_trace (&before[s], i);
      g_array_append_vals (pair[*sides]->traces, trace, 1);
      pair[*sides]->n_members += trace->path != NULL;
      dealt[*sides]++;
    }
    for (guint to = 0; to < 2; to++)
      inherit (pair[to], &before[s], dealt[to] / before[s].traces->len);
  }
  for (guint s = 0; s < 2; s++) {
    g_array_sort (pair[s]->traces, compare_serials);
    g_array_unref (before[s].traces);
  }
}

double
act_bundle_uncut (const ActBundle *self, guint end)
{
  guint uncut = 0;

  for (guint i = 0; i < self->traces->len; i++) {
    const ActPath *path = act_bundle_trace (self, i)->path;
    uncut += path && !(end == ACT_ENTRY ? path->cut_start : path->cut_end);
  }
  return (double) uncut / self->n_members;
}
