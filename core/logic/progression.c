/* Every node's value at every recent position starts unknown and is decided at most once. A
 * decision is passed to the node's parents, each of which works out the exact range of its own
 * positions that this decides. Nothing that stays undecided is visited, so the work for a position
 * does not depend on how many are waiting. */
#include "core/logic/progression.h"
#include "core/logic/marks.h"

/* The sets of positions that are kept for each node. Negation swaps neighbours. */
typedef enum {
  IS_TRUE,
  IS_FALSE,
  NOT_TRUE,
  NOT_FALSE,
  UNDECIDED,
  N_SETS,
} Set;

struct _ActProgression {
  const ActFormulaNode *nodes;
  guint n_nodes;
  ActOperand root;
  ActListener listener;
  gint64 origin;
  gint64 hindsight; /* how far before a position its value may be read from */

  int n, n_words; /* positions kept, and room for them */
  int settled;    /* those before this can no longer change */
  int told;       /* those before this have had their verdict */
  gint64 *times;
  guint64 *words;
  guint8 forgotten[]; /* for each `since` without a bound: its value from the dropped positions */
};

static inline ActMarks
marks (const ActProgression *self, ActOperand f, Set set)
{
  gsize index = f / 2 * N_SETS + (set == UNDECIDED ? set : set ^ (f & 1));

  return (ActMarks){ self->words + index * act_marks_size (self->n_words), self->n_words };
}

static inline int
next (const ActProgression *self, ActOperand f, Set set, int i)
{
  return act_marks_next (marks (self, f, set), i, self->n);
}

static inline int
previous (const ActProgression *self, ActOperand f, Set set, int i)
{
  return act_marks_previous (marks (self, f, set), i);
}

static inline ActTruth
value_at (const ActProgression *self, ActOperand f, int i)
{
  return act_marks_has (marks (self, f, IS_TRUE), i)
         + act_marks_has (marks (self, f, NOT_FALSE), i);
}

/* Returns: the first position from @i on whose time is at least @time, or else their number */
static inline int
first_at (const ActProgression *self, int i, gint64 time)
{
  if (i >= self->n || self->times[i] >= time)
    return i;
  for (int end = self->n; i < end;) {
    int middle = (i + end) / 2;
    if (self->times[middle] < time)
      i = middle + 1;
    else
      end = middle;
  }
  return i;
}

static void
tell (const ActProgression *self, int i, ActVerdict verdict)
{
  self->listener.receive (self->listener.data, self->origin + self->times[i], verdict);
}

static void react (ActProgression *self, guint index, guint child, int k);

static void
decide (ActProgression *self, guint index, int i, ActTruth value)
{
  const ActFormulaNode *node = &self->nodes[index];
  ActOperand own = 2 * index, holds = own + (value == ACT_FALSE);

  if (value == ACT_UNKNOWN || i < self->settled || !act_marks_has (marks (self, own, UNDECIDED), i))
    return;
  act_marks_flip (marks (self, own, UNDECIDED), i);
  act_marks_flip (marks (self, holds, IS_TRUE), i);
  act_marks_flip (marks (self, holds, NOT_TRUE), i);
  if (index == self->root / 2 && !self->listener.ordered)
    tell (self, i, (ActVerdict) act_operand_value (self->root, value));
  for (guint p = 0; p < node->n_parents; p++)
    if (self->nodes[node->parents[p]].ahead)
      react (self, node->parents[p], index, i);
}

/* Decides the positions from @i up to but without @end whose times are @during. */
static void
decide_range (ActProgression *self, guint index, int i, int end, ActInterval during, ActTruth value)
{
  ActMarks undecided = marks (self, 2 * index, UNDECIDED);

  i = act_marks_next (undecided, MAX (i, self->settled), end);
  if (i == end || self->times[i] > during.to)
    return;
  i = first_at (self, i, during.from);
  while ((i = act_marks_next (undecided, i, end)) < end && self->times[i] <= during.to)
    decide (self, index, i, value);
}

/* Until */

/* g is true at @j. That proves the positions which see it, and from which f is true up to it. */
static void
prove_until (ActProgression *self, guint index, int j)
{
  const ActFormulaNode *node = &self->nodes[index];
  gint64 t = self->times[j];

  decide_range (self, index, previous (self, node->f, NOT_TRUE, j - 1) + 1, j + 1,
                (ActInterval){ t - node->interval.to, t - node->interval.from }, ACT_TRUE);
}

/* g is false between the candidates on either side of the gap before @k. That refutes the positions
 * whose windows open after the first, if they close or f fails before the second. Positions that
 * are yet to come are candidates. */
static void
refute_until (ActProgression *self, guint index, int k)
{
  const ActFormulaNode *node = &self->nodes[index];
  int before = previous (self, node->g, NOT_FALSE, k - 1);
  int after = next (self, node->g, NOT_FALSE, k);
  gint64 from = before < 0 ? 0 : self->times[before] - node->interval.from + 1;
  gint64 reached = after < self->n ? self->times[after] - 1 : self->times[self->n - 1];

  decide_range (self, index, 0, after, (ActInterval){ from, reached - node->interval.to },
                ACT_FALSE);
  decide_range (self, index, 0, previous (self, node->f, IS_FALSE, after - 1) + 1,
                (ActInterval){ from, ACT_FOREVER }, ACT_FALSE);
}

static void
react_until (ActProgression *self, guint index, ActTruth f, ActTruth g, int k)
{
  const ActFormulaNode *node = &self->nodes[index];

  if (g == ACT_TRUE)
    prove_until (self, index, k);
  if (f == ACT_TRUE && k + 1 < self->n) {
    int end = next (self, node->f, NOT_TRUE, k), j = k;
    while ((j = next (self, node->g, IS_TRUE, j + 1)) < self->n && j <= end)
      prove_until (self, index, j);
  }
  if (f == ACT_FALSE || g == ACT_FALSE)
    refute_until (self, index, k + 1);
}

/* Since */

/* The value of a `since` at @i, from the candidates up to @last. */
static ActTruth
weigh_since (const ActProgression *self, guint index, int i, int last)
{
  const ActFormulaNode *node = &self->nodes[index];

  for (ActTruth value = ACT_TRUE; value > ACT_FALSE; value--) {
    int j = previous (self, node->g, value == ACT_TRUE ? IS_TRUE : NOT_FALSE, last);
    if (j >= previous (self, node->f, value == ACT_TRUE ? NOT_TRUE : IS_FALSE, i)
        && (j < 0 ? self->forgotten[index] >= value
                  : self->times[i] - self->times[j] <= node->interval.to))
      return value;
  }
  return ACT_FALSE;
}

static void
evaluate_since (ActProgression *self, guint index, int i)
{
  gint64 wait = self->nodes[index].interval.from;
  int last = wait == 0 ? i : first_at (self, 0, self->times[i] - wait + 1) - 1;

  decide (self, index, i, weigh_since (self, index, i, last));
}

/* The mirror image of refute_until(). */
static void
refute_since (ActProgression *self, guint index, int k)
{
  const ActFormulaNode *node = &self->nodes[index];
  int before = previous (self, node->g, NOT_FALSE, k - 1);
  int after = next (self, node->g, NOT_FALSE, k);
  gint64 to = after < self->n ? self->times[after] + node->interval.from - 1 : ACT_FOREVER;

  if (before >= 0 || self->forgotten[index] == ACT_FALSE) {
    gint64 from = before < 0 ? 0 : self->times[before] + node->interval.to + 1;
    decide_range (self, index, k, self->n, (ActInterval){ from, to }, ACT_FALSE);
  }
  decide_range (self, index, next (self, node->f, IS_FALSE, before + 1), self->n,
                (ActInterval){ 0, to }, ACT_FALSE);
}

static void
react_since (ActProgression *self, guint index, ActTruth f, ActTruth g, int k)
{
  const ActFormulaNode *node = &self->nodes[index];
  int end = next (self, node->f, NOT_TRUE, k + 1);
  gint64 t = self->times[k];

  if (g == ACT_TRUE)
    decide_range (self, index, k, end,
                  (ActInterval){ t + node->interval.from, t + node->interval.to }, ACT_TRUE);
  if (f == ACT_TRUE)
    for (int i = k; (i = next (self, 2 * index, UNDECIDED, i)) < end; i++)
      evaluate_since (self, index, i);
  if (f == ACT_FALSE || g == ACT_FALSE)
    refute_since (self, index, k);
}

/* Draws the consequences for a node of its @child having been decided at @k. */
static void
react (ActProgression *self, guint index, guint child, int k)
{
  const ActFormulaNode *node = &self->nodes[index];
  ActTruth f = value_at (self, node->f, k), g = value_at (self, node->g, k);
  ActTruth new_f = node->f / 2 == child ? f : ACT_UNKNOWN;
  ActTruth new_g = node->g / 2 == child ? g : ACT_UNKNOWN;

  if (node->op == ACT_OP_AND)
    decide (self, index, k, MIN (f, g));
  else if (node->op == ACT_OP_UNTIL)
    react_until (self, index, new_f, new_g, k);
  else if (node->op == ACT_OP_SINCE)
    react_since (self, index, new_f, new_g, k);
  else if (k + 1 < self->n)
    decide (self, index, k + 1, f);
}

/* Draws the consequences for a node of there being a new position, at @i. */
static void
extend (ActProgression *self, guint index, int i)
{
  const ActFormulaNode *node = &self->nodes[index];

  if (node->op == ACT_OP_UNTIL)
    refute_until (self, index, i);
  else if (node->op == ACT_OP_SINCE)
    evaluate_since (self, index, i);
  else if (node->op == ACT_OP_PREV)
    decide (self, index, i, i > 0 ? value_at (self, node->f, i - 1) : ACT_FALSE);
}

/* Storage */

/* Drops the first @dropped words of positions, and makes room for @n_words. */
static void
rearrange (ActProgression *self, int dropped, int n_words)
{
  g_autofree guint64 *old = self->words;
  gsize n_sets = (gsize) self->n_nodes * N_SETS;
  int n_old = self->n_words, gone = dropped * ACT_WORD_BITS;

  self->words = g_new0 (guint64, n_sets * act_marks_size (n_words));
  self->n_words = n_words;
  for (gsize s = 0; s < n_sets; s++) {
    guint64 unseen = s % N_SETS >= NOT_TRUE ? G_MAXUINT64 : 0;
    for (int w = 0; w < n_words; w++)
      act_marks_set_word (marks (self, s / N_SETS * 2, s % N_SETS), w,
                          w + dropped < n_old ? old[s * act_marks_size (n_old) + w + dropped]
                                              : unseen);
  }
  self->n -= gone;
  self->settled -= gone;
  self->told -= gone;
  if (gone > 0)
    memmove (self->times, self->times + gone, self->n * sizeof (gint64));
  self->times = g_renew (gint64, self->times, (gsize) n_words * ACT_WORD_BITS);
}

static void
make_room (ActProgression *self)
{
  gint64 needed = self->times[MIN (self->settled, self->n - 1)] - self->hindsight;
  int dropped = MAX (first_at (self, 0, needed) - 1, 0) / ACT_WORD_BITS;
  int last = dropped * ACT_WORD_BITS - 1;

  for (guint i = 0; i < self->n_nodes && dropped > 0; i++)
    if (self->nodes[i].op == ACT_OP_SINCE && self->nodes[i].interval.to == ACT_FOREVER)
      self->forgotten[i] = weigh_since (self, i, last, last);
  rearrange (self, dropped, 2 * (self->n_words - dropped));
}

ActProgression *
act_progression_new (const ActFormula *formula, ActListener listener, gint64 origin)
{
  ActProgression *self = g_malloc0 (sizeof *self + formula->nodes->len);

  self->nodes = act_formula_node (formula, 0);
  self->n_nodes = formula->nodes->len;
  self->root = formula->root;
  self->listener = listener;
  self->origin = origin;
  for (guint i = 0; i < self->n_nodes; i++)
    if (self->nodes[i].op == ACT_OP_SINCE && self->nodes[i].ahead)
      self->hindsight = MAX (self->hindsight, act_node_reach (&self->nodes[i]));
  rearrange (self, 0, 1);
  return self;
}

void
act_progression_free (ActProgression *self)
{
  g_free (self->times);
  g_free (self->words);
  g_free (self);
}

/* Gives the verdicts that waited for their turn, up to the first pending one unless @all. */
static void
tell_in_turn (ActProgression *self, gboolean all)
{
  for (; self->told < self->n; self->told++) {
    ActTruth value = value_at (self, self->root, self->told);
    gboolean pending = value == ACT_UNKNOWN && self->told >= self->settled;
    if (pending && !all)
      return;
    if (value == ACT_UNKNOWN || self->listener.ordered)
      tell (self, self->told, pending ? ACT_VERDICT_PENDING : (ActVerdict) value);
  }
}

void
act_progression_step (ActProgression *self, gint64 now, const guint8 *values)
{
  if (self->n == self->n_words * ACT_WORD_BITS)
    make_room (self);
  int newest = self->n++;

  self->times[newest] = now;
  for (guint i = 0; i < self->n_nodes; i++)
    if (self->nodes[i].ahead)
      extend (self, i, newest);
  for (guint i = 0; i < self->n_nodes; i++)
    if (!self->nodes[i].ahead)
      decide (self, i, newest, values[i]);

  gint64 final = now - self->nodes[self->root / 2].delay;
  while (self->settled < self->n && self->times[self->settled] <= final)
    self->settled++;
  tell_in_turn (self, FALSE);
}

void
act_progression_finish (ActProgression *self)
{
  tell_in_turn (self, TRUE);
}
