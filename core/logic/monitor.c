/* What depends only on the past is evaluated here, at once. The rest is left to progression.c. */
#include "core/logic/monitor.h"
#include "core/logic/progression.h"
#include <string.h>

/* The times from `first` to `last` at which g held. They are so close that the windows which they
 * open leave no gap, so the two ends say it all. */
typedef struct {
  gint64 first, last;
} Run;

/* A two-valued `f since g`: a queue of the runs that f has held ever since. */
typedef struct {
  Run *runs;
  guint head, end, capacity;
} Witnesses;

typedef struct {
  Witnesses sure, possible; /* taking unknown for false, and for true */
  ActTruth before;          /* of the operand of `prev` */
} Memory;

struct _ActMonitor {
  const ActFormula *formula;
  ActListener listener;
  ActProgression *progress; /* %NULL unless the formula looks ahead */
  gboolean started;
  gint64 origin;
  guint8 *values; /* of each node at the newest position */
  Memory memories[];
};

ActMonitor *
act_monitor_new (const ActFormula *formula, ActListener listener)
{
  guint n = formula->nodes->len;
  ActMonitor *self = g_malloc0 (sizeof *self + n * (sizeof (Memory) + 1));

  self->formula = formula;
  self->listener = listener;
  self->values = (guint8 *) &self->memories[n];
  return self;
}

void
act_monitor_free (ActMonitor *self)
{
  for (guint i = 0; i < self->formula->nodes->len; i++) {
    g_free (self->memories[i].sure.runs);
    g_free (self->memories[i].possible.runs);
  }
  g_clear_pointer (&self->progress, act_progression_free);
  g_free (self);
}

static void
make_room (Witnesses *self)
{
  self->end -= self->head;
  if (self->head > 0)
    memmove (self->runs, self->runs + self->head, self->end * sizeof (Run));
  self->head = 0;
  if (2 * self->end >= self->capacity) {
    self->capacity = 2 * self->end + 1;
    self->runs = g_renew (Run, self->runs, self->capacity);
  }
}

static inline gboolean
since (Witnesses *self, ActInterval interval, gint64 now, gboolean f, gboolean g)
{
  if (!f)
    self->head = self->end;
  while (self->head < self->end && now - self->runs[self->head].last > interval.to)
    self->head++;
  if (g && self->head < self->end
      && now - self->runs[self->end - 1].last <= interval.to - interval.from) {
    self->runs[self->end - 1].last = now;
  } else if (g) {
    if (self->end == self->capacity)
      make_room (self);
    self->runs[self->end++] = (Run){ now, now };
  }
  return self->head < self->end && now - self->runs[self->head].first >= interval.from;
}

static inline ActTruth
evaluate (const ActFormulaNode *node, Memory *memory, const guint8 *values, gint64 now)
{
  ActTruth f = act_operand_value (node->f, values[node->f / 2]);
  ActTruth g = act_operand_value (node->g, values[node->g / 2]);

  if (node->op == ACT_OP_AND)
    return MIN (f, g);
  if (node->op == ACT_OP_SINCE)
    return since (&memory->sure, node->interval, now, f == ACT_TRUE, g == ACT_TRUE)
           + since (&memory->possible, node->interval, now, f != ACT_FALSE, g != ACT_FALSE);
  ActTruth before = memory->before;
  memory->before = f;
  return before;
}

static void
start (ActMonitor *self, gint64 time)
{
  self->started = TRUE;
  self->origin = time;
  if (act_formula_node (self->formula, self->formula->root)->ahead)
    self->progress = act_progression_new (self->formula, self->listener, time);
}

void
act_monitor_step (ActMonitor *self, gint64 time, const guint8 *atoms)
{
  const ActFormulaNode *nodes = act_formula_node (self->formula, 0);
  guint n = self->formula->nodes->len;
  ActOperand root = self->formula->root;
  guint8 *values = self->values;

  if (G_UNLIKELY (!self->started))
    start (self, time);
  gint64 now = (gint64) MIN ((guint64) time - (guint64) self->origin, ACT_FOREVER);

  for (guint i = 0; i < n; i++)
    if (nodes[i].op == ACT_OP_TRUE)
      values[i] = ACT_TRUE;
    else if (nodes[i].op == ACT_OP_ATOM)
      values[i] = atoms[nodes[i].atom];
    else if (!nodes[i].ahead)
      values[i] = evaluate (&nodes[i], &self->memories[i], values, now);

  if (self->progress)
    act_progression_step (self->progress, now, values);
  else
    self->listener.receive (self->listener.data, time,
                            (ActVerdict) act_operand_value (root, values[root / 2]));
}

void
act_monitor_finish (ActMonitor *self)
{
  if (self->progress)
    act_progression_finish (self->progress);
}
