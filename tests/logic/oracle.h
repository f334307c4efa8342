/* Random formulas, and an evaluator that follows the definitions of the operators word for word. */
#pragma once
#include "core/track/event.h"

#define MOST_ROWS 600
#define NO_BOUND G_MAXINT

typedef struct {
  int n;
  gint64 times[MOST_ROWS]; /* milliseconds */
  guint8 values[MOST_ROWS][4];
} Trace;

typedef enum {
  ATOM,
  NOT,
  PREV,
  RISE,
  FALL,
  FOR,
  ONCE,
  HISTORICALLY,
  EVENTUALLY,
  ALWAYS,
  SINCE,
  UNTIL,
  AND,
  OR,
  IMPLIES,
  N_KINDS
} Kind;

typedef struct Tree Tree;
struct Tree {
  Kind kind;
  int atom, from, to;
  Tree *f, *g;
  guint8 values[MOST_ROWS];
};

static inline Tree *
tree_new (GRand *random, int depth, int widest)
{
  Tree *tree = g_new0 (Tree, 1);

  tree->kind = depth > 0 ? g_rand_int_range (random, 0, N_KINDS) : ATOM;
  tree->atom = g_rand_int_range (random, 0, 3);
  tree->from = g_rand_boolean (random) ? 0 : g_rand_int_range (random, 0, widest);
  tree->to = tree->from + g_rand_int_range (random, 0, widest);
  if ((tree->kind == ONCE || tree->kind == HISTORICALLY || tree->kind == SINCE)
      && g_rand_int_range (random, 0, 3) == 0)
    tree->to = NO_BOUND;
  tree->f = tree->kind > ATOM ? tree_new (random, depth - 1, widest) : NULL;
  tree->g = tree->kind >= SINCE ? tree_new (random, depth - 1, widest) : NULL;
  return tree;
}

static inline void
tree_free (Tree *tree)
{
  g_clear_pointer (&tree->f, tree_free);
  g_clear_pointer (&tree->g, tree_free);
  g_free (tree);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Tree, tree_free)

/* Returns: (transfer full): @tree in the language of rules, with the three @atoms */
static inline char *
tree_print (const Tree *tree, const char *const *atoms)
{
  static const char *const words[] = { "",      "not",   "prev",         "rise",       "fall",
                                       "for",   "once",  "historically", "eventually", "always",
                                       "since", "until", "and",          "or",         "implies" };

  if (tree->kind == ATOM)
    return g_strdup (atoms[tree->atom]);
  g_autofree char *f = tree_print (tree->f, atoms);
  g_autofree char *g = tree->g ? tree_print (tree->g, atoms) : NULL;
  g_autofree char *bounds =
      g_strdup_printf (tree->to == NO_BOUND ? "[%dms,inf]" : "[%dms,%dms]", tree->from, tree->to);
  const char *interval = tree->kind >= ONCE && tree->kind <= UNTIL ? bounds : "";

  if (tree->kind == FOR)
    return g_strdup_printf ("(%s) for %dms", f, tree->from);
  return g ? g_strdup_printf ("(%s) %s%s (%s)", f, words[tree->kind], interval, g)
           : g_strdup_printf ("%s%s (%s)", words[tree->kind], interval, f);
}

/* `f since g` at @i if @way is -1, and `f until g` if it is 1. @f is %NULL for true. */
static inline ActTruth
search (const Trace *trace, int n, int i, int way, int from, int to, const guint8 *f,
        const guint8 *g, gboolean not_g)
{
  ActTruth best = ACT_FALSE, so_far = ACT_TRUE;

  for (int j = i; j >= 0 && j < n && ABS (trace->times[j] - trace->times[i]) <= to; j += way) {
    if (ABS (trace->times[j] - trace->times[i]) >= from)
      best = MAX (best, MIN (so_far, (ActTruth) (not_g ? ACT_TRUE - g[j] : g[j])));
    so_far = MIN (so_far, f ? f[j] : ACT_TRUE);
  }
  if (way > 0 && trace->times[n - 1] < trace->times[i] + to)
    best = MAX (best, MIN (so_far, ACT_UNKNOWN));
  return best;
}

static inline int
value_of (const Tree *tree, const Trace *trace, int n, int i)
{
  const guint8 *f = tree->f->values, *g = tree->g ? tree->g->values : f;
  int before = i > 0 ? f[i - 1] : ACT_FALSE;
  int way = tree->kind == EVENTUALLY || tree->kind == ALWAYS || tree->kind == UNTIL ? 1 : -1;

  switch (tree->kind) {
  case NOT:
    return ACT_TRUE - f[i];
  case PREV:
    return before;
  case RISE:
    return MIN (f[i], ACT_TRUE - before);
  case FALL:
    return MIN (before, ACT_TRUE - f[i]);
  case AND:
    return MIN (f[i], g[i]);
  case OR:
    return MAX (f[i], g[i]);
  case IMPLIES:
    return MAX (ACT_TRUE - f[i], g[i]);
  case FOR:
    return search (trace, n, i, way, tree->from, NO_BOUND, f, f, FALSE);
  case ONCE:
  case EVENTUALLY:
    return search (trace, n, i, way, tree->from, tree->to, NULL, f, FALSE);
  case HISTORICALLY:
  case ALWAYS:
    return ACT_TRUE - search (trace, n, i, way, tree->from, tree->to, NULL, f, TRUE);
  default:
    return search (trace, n, i, way, tree->from, tree->to, f, g, FALSE);
  }
}

/* Fills in `values` from the first @n rows of @trace. */
static inline void
tree_evaluate (Tree *tree, const Trace *trace, int n)
{
  if (tree->f)
    tree_evaluate (tree->f, trace, n);
  if (tree->g)
    tree_evaluate (tree->g, trace, n);
  for (int i = 0; i < n; i++)
    tree->values[i] = tree->f ? value_of (tree, trace, n, i) : trace->values[i][tree->atom];
}
