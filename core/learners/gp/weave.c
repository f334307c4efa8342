#include "core/learners/gp/weave.h"
#include <string.h>

#define MAX_OPTIONS 8
#define NOVEL G_MAXUINT

/* What it costs a way to change threads, so that it takes several stations to justify a change. */
#define SWITCH_COST (1.5 * ACT_SAME_ACTIVITY)

/* One thing that a station of a way may be doing: a state of the Viterbi alignment. */
typedef struct {
  guint thread; /* or NOVEL */
  double at;
  double cost;        /* of the best alignment that ends here */
  guint before;       /* that alignment's option at the previous station */
  gboolean continues; /* whether it stays on its thread from there */
} Option;

typedef struct {
  guint n;
  Option options[MAX_OPTIONS];
} Choice;

typedef struct {
  ActWeave *weave;
  const ActDimensions *dimensions;
  guint way;
  ActLine *line; /* of the way, weighted by its evidence */
} Shuttle;

/* A variance that allows for the error in a mean of few tracks. */
static double
blur (const ActLine *line, const double *row, guint quantity)
{
  return act_line_expected_variance (line, row, quantity) * (1 + 1 / MAX (row[ACT_COUNT], 1));
}

double
act_weave_difference (const ActLine *a, const double *row, const ActLine *b, ActProjection place,
                      const ActDimensions *dimensions)
{
  double other[ACT_MAX_COLUMNS];
  act_line_read (b, place.at, 0, ACT_FIELDS, other);
  act_line_read (b, place.at, ACT_FIELDS, b->n_columns - ACT_FIELDS, other + ACT_FIELDS);
  if (act_dot (row + ACT_HEADING, other + ACT_HEADING) < 0)
    return INFINITY;

  double sum = 0;
  for (guint q = 0; q < a->n_quantities; q++) {
    if ((q == ACT_QUANTITY_HEADING && !dimensions->heading)
        || (q == ACT_QUANTITY_SPEED && !dimensions->speed))
      continue;
    sum += act_line_gap2 (row, other, q, place) / (blur (a, row, q) + blur (b, other, q));
  }
  return sum;
}

/* The threads that might explain @station, each with its own cost. Being novel is always open. */
static void
find_options (const Shuttle *shuttle, guint station, Choice *choice)
{
  const double *row = act_line_row (shuttle->line, station);
  ActHit hits[ACT_MAX_HITS];
  guint n_hits =
      act_index_find (shuttle->weave->threads, row + ACT_POSITION, row + ACT_HEADING, hits);

  shuttle->weave->comparisons += n_hits;
  choice->n = 1;
  choice->options[0] = (Option){ .thread = NOVEL, .cost = ACT_SAME_ACTIVITY };
  for (guint h = 0; h < n_hits; h++) {
    const ActLine *thread = act_index_get_line (shuttle->weave->threads, hits[h].line);
    ActProjection place = hits[h].projection;
    if (place.at < -1 || place.at > act_line_end (thread) + 1)
      continue;
    double cost = act_weave_difference (shuttle->line, row, thread, place, shuttle->dimensions);
    if (cost > ACT_SAME_ACTIVITY + 2 * SWITCH_COST)
      continue;

    guint slot = choice->n;
    if (slot < MAX_OPTIONS) {
      choice->n++;
    } else {
      slot = 1;
      for (guint o = 2; o < MAX_OPTIONS; o++)
        slot = choice->options[o].cost > choice->options[slot].cost ? o : slot;
      if (choice->options[slot].cost <= cost)
        continue;
    }
    choice->options[slot] = (Option){ .thread = hits[h].line, .at = place.at, .cost = cost };
  }
}

/* Whether going from @before to @option keeps pace with a thread. Crossing one does not. */
static gboolean
keeps_to_thread (const Shuttle *shuttle, const Option *before, const Option *option)
{
  if (before->thread != option->thread || option->thread == NOVEL)
    return before->thread == option->thread;
  const ActLine *thread = act_index_get_line (shuttle->weave->threads, option->thread);
  double progress = (option->at - before->at) * thread->spacing;
  return progress >= 0 && progress < 3 * shuttle->line->spacing + 2 * thread->spacing;
}

static void
link_options (const Shuttle *shuttle, const Choice *previous, Choice *choice)
{
  for (Option *option = choice->options; option < choice->options + choice->n; option++) {
    double best = INFINITY;
    for (guint o = 0; o < previous->n; o++) {
      gboolean continues = keeps_to_thread (shuttle, &previous->options[o], option);
      double cost = previous->options[o].cost + (continues ? 0 : SWITCH_COST);
      if (cost < best) {
        best = cost;
        option->before = o;
        option->continues = continues;
      }
    }
    option->cost += best;
  }
}

/* Returns: (transfer full): the best option for each of @n stations from @first */
static Option *
align (const Shuttle *shuttle, guint first, guint n)
{
  g_autofree Choice *choices = g_new (Choice, n);
  for (guint i = 0; i < n; i++) {
    find_options (shuttle, first + i, &choices[i]);
    if (i > 0)
      link_options (shuttle, &choices[i - 1], &choices[i]);
  }

  guint best = 0;
  for (guint o = 1; o < choices[n - 1].n; o++)
    best = choices[n - 1].options[o].cost < choices[n - 1].options[best].cost ? o : best;
  Option *path = g_new (Option, n);
  for (guint i = n; i-- > 0; best = path[i].before)
    path[i] = choices[i].options[best];
  return path;
}

static guint
run_length (const Option *path, guint n)
{
  guint length = 1;
  while (length < n && path[length].continues)
    length++;
  return length;
}

/* Brushing a thread in passing is not following it. */
static void
ignore_brushes (Option *path, guint n)
{
  for (guint i = 0, length; i < n; i += length) {
    length = run_length (path + i, n - i);
    for (guint k = 0; k < length && length < ACT_SHORTEST && length < n; k++)
      path[i + k].thread = NOVEL;
  }
  for (guint i = 1; i < n; i++)
    if (path[i].thread == NOVEL)
      path[i].continues = path[i - 1].thread == NOVEL;
}

static void
add_span (const Shuttle *shuttle, guint thread, double from, double to)
{
  ActSpan span = { shuttle->way, thread, from, to };
  g_array_append_val (shuttle->weave->spans, span);
}

/* Makes a thread of @n stations from @first, with one more at each end to meet its neighbours. */
static void
create (const Shuttle *shuttle, guint first, guint n)
{
  guint from = first - (first > 0), end = MIN (first + n + 1, shuttle->line->n);
  gboolean overhangs = first == 0 || first + n == shuttle->line->n;
  if ((overhangs ? n : end - from) <= ACT_SHORTEST && n < shuttle->line->n)
    return;
  g_autoptr (ActLine) thread = act_line_slice (shuttle->line, from, end - from);
  add_span (shuttle, act_index_add (shuttle->weave->threads, thread), 0, act_line_end (thread));
}

/* A vague way fits many a thread, but if it is a small part of the traffic and lies far outside the
 * thread's width, it should not set that width. */
static gboolean
would_blur (const ActLine *thread, guint station, const double *row)
{
  const double *into = act_line_row (thread, station);
  double spread =
      row[ACT_POSITION_VARIANCE] + act_line_project (thread, row + ACT_POSITION, station).distance2;
  return row[ACT_WEIGHT] < into[ACT_WEIGHT] / 4
         && spread > 16 * act_line_expected_variance (thread, into, ACT_QUANTITY_POSITION);
}

/* Combines @n stations from @first into the thread that @run follows. */
static void
merge (const Shuttle *shuttle, guint first, const Option *run, guint n)
{
  ActLine *thread = act_index_get_line (shuttle->weave->threads, run->thread);
  double from = CLAMP (run[0].at, 0, act_line_end (thread));
  double to = CLAMP (run[n - 1].at, 0, act_line_end (thread));
  double scale = thread->spacing / shuttle->line->spacing;

  /* A way that starts or ends just short of its thread is taken to go on, or it would leave a kink.
   */
  double start = first == 0 && from < 2 * ACT_SHORTEST ? 0 : ceil (from);
  double end = first + n == shuttle->line->n && to > act_line_end (thread) - 2 * ACT_SHORTEST
                   ? act_line_end (thread)
                   : to;
  for (guint station = (guint) start, i = 0; n > 1 && station <= end; station++) {
    while (i + 2 < n && run[i + 1].at < station)
      i++;
    double gap = run[i + 1].at - run[i].at, row[ACT_MAX_COLUMNS];
    act_line_read (shuttle->line, first + i + (gap > 0 ? (station - run[i].at) / gap : 0), 0,
                   thread->n_columns, row);
    row[ACT_DWELL] *= scale;
    row[ACT_STOPS] = MIN (row[ACT_STOPS] * scale, 1);
    if (would_blur (thread, station, row))
      act_line_row (thread, station)[ACT_WEIGHT] += row[ACT_WEIGHT];
    else
      act_line_combine (thread, station, row, shuttle->dimensions->axes);
  }
  add_span (shuttle, run->thread, from, to);
}

static void
lay (const Shuttle *shuttle, guint first, guint n)
{
  g_autofree Option *path = align (shuttle, first, n);
  ignore_brushes (path, n);
  for (guint i = 0, length; i < n; i += length) {
    length = run_length (path + i, n - i);
    if (path[i].thread == NOVEL)
      create (shuttle, first + i, length);
    else
      merge (shuttle, first + i, path + i, length);
  }
}

/* Returns: how many stations from @first there are before the way runs over itself */
static guint
count_until_overlap (const ActLine *line, guint first)
{
  const guint shortest_loop = 4 * ACT_SHORTEST;
  double near = 1.5 * line->spacing;
  for (guint i = first + shortest_loop; i < line->n; i++) {
    const double *row = act_line_row (line, i);
    for (guint j = first; j + shortest_loop <= i;) {
      const double *earlier = act_line_row (line, j);
      double gap = act_distance (row + ACT_POSITION, earlier + ACT_POSITION);
      if (gap < near && act_dot (row + ACT_HEADING, earlier + ACT_HEADING) > 0.7)
        return i - first;
      j += (guint) CLAMP ((gap - near) / line->spacing, 1, line->n);
    }
  }
  return line->n - first;
}

static void
lay_way (Shuttle *shuttle, ActWay *way)
{
  g_autoptr (ActLine) line = act_line_slice (way->line, 0, way->line->n);
  for (guint i = 0; i < line->n; i++)
    act_line_row (line, i)[ACT_WEIGHT] *= way->evidence;
  shuttle->line = line;

  /* Each lap is laid before the next is aligned, so that a way can merge with itself. */
  for (guint first = 0, n; first < line->n; first += n) {
    n = count_until_overlap (line, first);
    lay (shuttle, first, n);
    way->loops = first > 0;
  }
}

ActWeave
act_weave (GArray *ways, const ActDimensions *dimensions)
{
  ActWeave weave = { act_index_new (), 0, g_array_new (FALSE, FALSE, sizeof (ActSpan)) };
  Shuttle shuttle = { &weave, dimensions };
  for (shuttle.way = 0; shuttle.way < ways->len; shuttle.way++) {
    ActWay *way = &g_array_index (ways, ActWay, shuttle.way);
    lay_way (&shuttle, way);
    if (act_way_recurs (way))
      weave.n_of_routes = act_index_get_size (weave.threads);
  }
  return weave;
}

void
act_weave_clear (ActWeave *self)
{
  g_clear_pointer (&self->threads, act_index_free);
  g_clear_pointer (&self->spans, g_array_unref);
}
