/* An exchange leaves a kink or a step in two paths at one instant, and both are straight again once
 * it is undone. A step shows at once; a shallow crossing only after the paths have parted by more
 * than the noise. So several spans are tried, each once for every instant. */
#include "core/repair/swaps.h"
#include "core/repair/sweep.h"
#include "core/track/vector.h"

typedef struct {
  guint before, after; /* samples on either side of the exchange */
} Span;

static const Span SPANS[] = { { 4, 1 }, { 4, 3 }, { 8, 6 }, { 16, 12 }, { 24, 24 } };
#define LONGEST_SPAN 48

/* A longer span is not tried once a shorter one is this many deviations of the noise long. */
#define LONG_ENOUGH 100

/* A kink misses by this many deviations, and by this share of the way gone since. */
#define KINK 5
#define KINK_SHARE 0.2

/* Positions are never surer than this share of a step, as paths bend. */
#define BEND 0.05

/* Undoing it must leave at most this share of each path's squared error, and gain this many
 * variances in all. */
#define LEFT 0.3
#define GAIN 40

typedef struct {
  ActObject *object;
  const Span *span;
  const ActSample *split; /* the first sample after the exchange */
  gint64 time;            /* of that sample */
  double stride;
} Kink;

/* Returns: whether a longer span is worth trying */
static gboolean
find_kink (ActObject *object, const ActSample *end, const Span *span, GArray *kinks)
{
  const ActSample *split = end - span->after, *first = split - span->before, *last = end - 1;
  double noise = object->history.noise * object->history.noise, expected[ACT_MAX_AXES];
  double length = act_squared_distance (first->position, split[-1].position);

  act_sample_interpolate (first, split - 1, last->t, expected);
  double miss = act_squared_distance (expected, last->position);
  if (miss > KINK * KINK * noise
      && miss > KINK_SHARE * KINK_SHARE * act_squared_distance (expected, split[-1].position)) {
    Kink kink = { object, span, split, act_time_of (object->track, split),
                  sqrt (length) / (span->before - 1) };
    g_array_append_val (kinks, kink);
  }
  return span->after == 1 || length < LONG_ENOUGH * LONG_ENOUGH * noise;
}

static void
find_kinks (ActObject *object, GArray *kinks)
{
  const ActSample *end = act_history_get_samples (&object->history) + object->history.n;

  for (const Span *span = SPANS; span < SPANS + G_N_ELEMENTS (SPANS); span++)
    if (span->before + span->after > object->history.n || !find_kink (object, end, span, kinks))
      return;
}

/* The squared error of one line through the samples of @head before, and of @tail after. */
static double
measure_error (const Kink *head, const Kink *tail)
{
  const Span *span = head->span;
  ActSample samples[LONGEST_SPAN];

  memcpy (samples, head->split - span->before, span->before * sizeof *samples);
  for (guint i = 0; i < span->after; i++) {
    samples[span->before + i] = tail->split[i];
    samples[span->before + i].t += head->split->t - tail->split->t;
  }
  return act_trend_fit (samples, span->before + span->after).residual;
}

/* The squared distance from where @head was going to the first sample of @tail. */
static double
measure_step (const Kink *head, const Kink *tail)
{
  double expected[ACT_MAX_AXES];

  act_sample_interpolate (head->split - SPANS[0].before, head->split - 1, head->split->t, expected);
  return act_squared_distance (expected, tail->split->position);
}

/* Returns: the variances that @a gains by taking the tail of @b, or -infinity if that is no cure */
static double
measure_gain (const Kink *a, const Kink *b)
{
  guint freedom = 2 * (a->span->before + a->span->after - 2);
  double own = measure_error (a, a), crossed = measure_error (a, b);
  double noise = pow (a->object->history.noise, 2);

  /* Two that turn side by side would be straighter too, but only by a leap. */
  if (measure_step (a, b) > measure_step (a, a) + KINK * KINK * noise)
    return -INFINITY;
  if (crossed - freedom * noise > LEFT * (own - freedom * noise))
    return -INFINITY;
  return (own - crossed) / (MAX (noise, crossed / freedom) + pow (BEND * a->stride, 2));
}

static gboolean
were_exchanged (const Kink *a, const Kink *b)
{
  return a->object != b->object && a->span == b->span && a->time == b->time
         && a->object->source == b->object->source
         && measure_gain (a, b) + measure_gain (b, a) > GAIN;
}

/* A swap moves the histories that other kinks of its objects point into, so all are found first. */
static GArray *
pair_up (const Kink *kinks, guint n)
{
  g_autoptr (GArray) pins = g_array_sized_new (FALSE, FALSE, sizeof (ActPin), n);
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (Kink));

  for (guint i = 0; i < n; i++) {
    g_array_append_val (pins, ((ActPin){ kinks[i].split->position, i }));
    kinks[i].object->column = FALSE;
  }
  act_sweep_sort (pins);
  for (const Kink *a = kinks; a < kinks + n; a++) {
    double steps = (a->split->t - a->split[-1].t) / a->object->history.period;
    ActSweep sweep = act_sweep_around (pins, a->split[-1].position,
                                       2 * steps * a->stride + KINK * a->object->history.noise);
    for (guint i; !a->object->column && act_sweep_next (&sweep, &i);)
      if (!kinks[i].object->column && were_exchanged (a, &kinks[i])) {
        a->object->column = kinks[i].object->column = TRUE;
        g_array_append_vals (g_array_append_vals (pairs, a, 1), &kinks[i], 1);
      }
  }
  return pairs;
}

void
act_swaps_undo (ActStage *stage, ActObject *const *seen, guint n)
{
  if (n < 2)
    return;

  g_autoptr (GArray) kinks = g_array_new (FALSE, FALSE, sizeof (Kink));
  for (guint i = 0; i < n; i++)
    find_kinks (seen[i], kinks);
  if (kinks->len < 2)
    return;

  g_autoptr (GArray) pairs = pair_up ((const Kink *) kinks->data, kinks->len);
  for (guint i = 0; i < pairs->len; i += 2) {
    const Kink *pair = &g_array_index (pairs, Kink, i);
    act_objects_swap (pair[0].object, pair[1].object, stage, pair->span->after);
  }
}
