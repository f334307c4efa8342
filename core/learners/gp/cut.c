#include "core/learners/gp/cut.h"
#include "core/base/compare.h"

#define NONE G_MAXUINT
#define MANY (G_MAXUINT - 1)

/* A place where a way leaves or joins a thread. */
typedef struct {
  guint thread;
  double at, evidence;
  gboolean of_route;
  guint end; /* 2 s for the start of span s, and 2 s + 1 for its end */
} Mark;

/* A stretch of thread between neighbouring cuts. */
typedef struct {
  guint thread;
  double from, to;
  guint before, after; /* the piece that ways come from and go to: one, NONE or MANY */
  guint activity;
} Piece;

typedef struct {
  const ActWeave *weave;
  const GArray *ways;
  double least;       /* evidence */
  gboolean *kept;     /* for each thread */
  double *cuts;       /* for each end of a span: the cut it was moved to, or NaN */
  GArray *pieces;     /* thread by thread, and in order along each */
  guint *first_piece; /* for each thread, and one more */
} Plan;

static double
sum_weights (const ActLine *line)
{
  double sum = 0;
  for (guint i = 0; i < line->n; i++)
    sum += act_line_row (line, i)[ACT_WEIGHT];
  return sum;
}

static void
choose_threads (Plan *plan)
{
  const ActIndex *threads = plan->weave->threads;
  guint n = act_index_get_size (threads);

  /* The average is over what tracks drove, so a mass of strays does not lower it. */
  double driven = 0, weighted = 0;
  for (guint t = 0; t < n; t++) {
    double sum = sum_weights (act_index_get_line (threads, t));
    driven += sum;
    weighted += sum * sum / act_index_get_line (threads, t)->n;
  }
  plan->least = driven > 0 ? ACT_STRAY_SHARE * weighted / driven : 0;
  for (guint t = 0; t < n; t++) {
    const ActLine *thread = act_index_get_line (threads, t);
    plan->kept[t] = t < plan->weave->n_of_routes || sum_weights (thread) >= plan->least * thread->n;
  }
}

static int
compare_marks (const void *a, const void *b)
{
  const Mark *x = a, *y = b;
  if (x->thread != y->thread)
    return x->thread < y->thread ? -1 : 1;
  return ACT_COMPARE (x->at, y->at);
}

static GArray *
list_marks (const Plan *plan)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (Mark));
  const ActSpan *spans = (const ActSpan *) plan->weave->spans->data;
  for (guint s = 1; s < plan->weave->spans->len; s++) {
    const ActSpan *left = &spans[s - 1], *joined = &spans[s];
    if (left->way != joined->way || !plan->kept[left->thread] || !plan->kept[joined->thread])
      continue;

    const ActWay *way = &g_array_index (plan->ways, ActWay, left->way);
    gboolean of_route = act_way_recurs (way);
    Mark pair[] = { { left->thread, left->to, way->evidence, of_route, 2 * s - 1 },
                    { joined->thread, joined->from, way->evidence, of_route, 2 * s } };
    g_array_append_vals (marks, pair, 2);
  }
  g_array_sort (marks, compare_marks);
  return marks;
}

static void
add_piece (Plan *plan, guint thread, double to)
{
  guint n = plan->pieces->len;
  double from = n > plan->first_piece[thread] ? g_array_index (plan->pieces, Piece, n - 1).to : 0;
  Piece piece = { thread, from, to, NONE, NONE, NONE };
  g_array_append_val (plan->pieces, piece);
}

/* Makes one cut, at their mean, of the first of @n @marks and those too close to it to leave an
 * activity between. Marks near an end of the thread move to that end.
 *
 * Returns: how many marks it took */
static guint
cut_once (Plan *plan, const Mark *marks, guint n)
{
  double end = act_line_end (act_index_get_line (plan->weave->threads, marks->thread));
  if (marks->at < ACT_SHORTEST || marks->at > end - ACT_SHORTEST) {
    plan->cuts[marks->end] = marks->at < end / 2 ? 0 : end;
    return 1;
  }

  Mark cut = *marks;
  guint taken = 1;
  for (const Mark *mark = marks + 1;
       taken < n && mark->thread == cut.thread && mark->at < cut.at + ACT_SHORTEST
       && mark->at <= end - ACT_SHORTEST;
       mark++, taken++) {
    cut.evidence += mark->evidence;
    cut.at += (mark->at - cut.at) * mark->evidence / MAX (cut.evidence, G_MINDOUBLE);
    cut.of_route |= mark->of_route;
  }
  if (cut.of_route || cut.evidence >= plan->least) {
    add_piece (plan, cut.thread, cut.at);
    for (guint i = 0; i < taken; i++)
      plan->cuts[marks[i].end] = cut.at;
  }
  return taken;
}

static void
plan_pieces (Plan *plan)
{
  g_autoptr (GArray) marks = list_marks (plan);
  guint n_threads = act_index_get_size (plan->weave->threads);
  for (guint t = 0, m = 0; t < n_threads; t++) {
    while (m < marks->len && g_array_index (marks, Mark, m).thread == t)
      m += cut_once (plan, &g_array_index (marks, Mark, m), marks->len - m);
    if (plan->kept[t])
      add_piece (plan, t, act_line_end (act_index_get_line (plan->weave->threads, t)));
    plan->first_piece[t + 1] = plan->pieces->len;
  }
}

static void
note_neighbour (guint *known, guint piece)
{
  *known = *known == NONE || *known == piece ? piece : MANY;
}

/* Whether @span, with its ends moved to @cuts, passes along @piece. Moving an end must not give it
 * a piece that it mostly missed. */
static gboolean
passes (const ActSpan *span, const double *cuts, const Piece *piece)
{
  double from = isnan (cuts[0]) ? span->from : cuts[0], to = isnan (cuts[1]) ? span->to : cuts[1];
  double moved = MIN (to, piece->to) - MAX (from, piece->from);
  return moved >= 1 && MIN (span->to, piece->to) - MAX (span->from, piece->from) >= 0.6 * moved;
}

/* Returns: (transfer full): the passages of every way, along pieces rather than activities */
static GArray *
walk_pieces (Plan *plan)
{
  GArray *passages = g_array_new (FALSE, FALSE, sizeof (ActPassage));
  Piece *pieces = (Piece *) plan->pieces->data;
  guint last = NONE;
  for (gsize s = 0; s < plan->weave->spans->len; s++) {
    const ActSpan *span = &g_array_index (plan->weave->spans, ActSpan, s);
    const double *cuts = plan->cuts + 2 * s;

    if (isnan (cuts[0]) || isnan (cuts[-1]))
      last = NONE;

    for (guint p = plan->first_piece[span->thread]; p < plan->first_piece[span->thread + 1]; p++) {
      if (!passes (span, cuts, &pieces[p]))
        continue;
      ActPassage passage = { span->way, p, last != NONE };
      g_array_append_val (passages, passage);
      if (passage.follows) {
        note_neighbour (&pieces[last].after, p);
        note_neighbour (&pieces[p].before, last);
      }
      last = p;
    }
  }
  return passages;
}

/* Whether piece @p leads only to a piece that nothing else leads to: there is no branch between. */
static gboolean
runs_on (const Piece *pieces, guint p)
{
  return p < MANY && pieces[p].after < MANY && pieces[pieces[p].after].before == p;
}

static void
append_rows (GArray *rows, const ActLine *thread, const Piece *piece, double spacing)
{
  guint n = (guint) ceil (piece->to - piece->from);
  gboolean overlaps = rows->len > 0;
  for (guint i = 0; i <= n; i++) {
    double row[ACT_MAX_COLUMNS] = { 0 };
    act_line_read (thread, piece->from + (piece->to - piece->from) * i / n, 0, thread->n_columns,
                   row);
    row[ACT_DWELL] *= spacing / thread->spacing;

    /* Pieces of different threads overlap a little where they meet. */
    double step[ACT_MAX_AXES];
    if (overlaps) {
      act_subtract (row + ACT_POSITION,
                    &g_array_index (rows, double, rows->len - thread->n_columns + ACT_POSITION),
                    step);
      overlaps = i < n && act_dot (step, row + ACT_HEADING) < spacing;
    }
    if (!overlaps)
      g_array_append_vals (rows, row, thread->n_columns);
  }
}

/* Makes one activity of piece @head and those that it runs on into. */
static void
join (Plan *plan, guint head, GPtrArray *lines)
{
  Piece *pieces = (Piece *) plan->pieces->data;
  const ActLine *first = act_index_get_line (plan->weave->threads, pieces[head].thread);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (double));
  for (guint p = head; p != NONE && pieces[p].activity == NONE;) {
    append_rows (rows, act_index_get_line (plan->weave->threads, pieces[p].thread), &pieces[p],
                 first->spacing);
    pieces[p].activity = lines->len;
    p = runs_on (pieces, p) ? pieces[p].after : NONE;
  }
  pieces[head].before = MANY;
  g_ptr_array_add (lines, act_line_resample (first, (const double *) rows->data,
                                             rows->len / first->n_columns, first->spacing));
}

static GPtrArray *
join_pieces (Plan *plan, const GArray *passages)
{
  GPtrArray *lines = g_ptr_array_new_with_free_func ((GDestroyNotify) act_line_unref);
  const Piece *pieces = (const Piece *) plan->pieces->data;

  /* A closed ring has no first piece, so the second round starts it wherever a way first does. */
  for (guint round = 0; round < 2; round++) {
    for (guint i = 0; i < passages->len; i++) {
      guint p = g_array_index (passages, ActPassage, i).activity;
      if (pieces[p].activity == NONE && (round > 0 || !runs_on (pieces, pieces[p].before)))
        join (plan, p, lines);
    }
  }
  return lines;
}

ActCutting
act_cut (const ActWeave *weave, const GArray *ways)
{
  guint n_threads = act_index_get_size (weave->threads);
  g_autofree gboolean *kept = g_new0 (gboolean, n_threads);
  g_autofree double *cuts = g_new0 (double, 2 * (gsize) weave->spans->len);
  g_autofree guint *first_piece = g_new0 (guint, n_threads + 1);
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  for (guint i = 0; i < 2 * weave->spans->len; i++)
    cuts[i] = NAN;

  Plan plan = { weave, ways, 0, kept, cuts, pieces, first_piece };
  choose_threads (&plan);
  plan_pieces (&plan);
  GArray *passages = walk_pieces (&plan);
  GPtrArray *lines = join_pieces (&plan, passages);

  guint n = 0;
  for (guint i = 0; i < passages->len; i++) {
    ActPassage passage = g_array_index (passages, ActPassage, i);
    const Piece *piece = &g_array_index (pieces, Piece, passage.activity);
    passage.activity = piece->activity;
    if (!passage.follows || piece->before == MANY)
      g_array_index (passages, ActPassage, n++) = passage;
  }
  return (ActCutting){ lines, g_array_set_size (passages, n) };
}

void
act_cutting_clear (ActCutting *self)
{
  g_clear_pointer (&self->lines, g_ptr_array_unref);
  g_clear_pointer (&self->passages, g_array_unref);
}
