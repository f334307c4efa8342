/* Time goes back both where a clock was reset and wherever a file is sorted by something else. What
 * tells them apart is that after a reset, ids that were already seen live their times again. */
#include "core/io/scout.h"
#include "core/track/course.h"

/* A leap is longer than this many mean steps between instants, or than half the time so far. */
#define LEAP_STEPS 32
#define CONFIRMING_ROWS 8

/* The start of a clock is this share of the time that it has run. */
#define START 0.1

/* A clock runs one way if its objects take this many steps that way for each one back. */
#define ORDERLINESS 4
#define HOPELESS_STEPS 1024

#define SLOT_BITS 12

typedef struct {
  guint hash;
  guint64 born; /* the row where it was first seen; 0 if the slot is free */
  gint64 newest;
} Object;

/* One source's. */
typedef struct {
  GArray *resets; /* guint64: the rows that begin a new epoch */
  guint passed;   /* of those, in the second reading */
  guint64 start;  /* the row that began this epoch */
  guint64 instants;
  gint64 first, newest, previous;
  struct {
    guint64 row; /* 0 if there is none */
    gint64 from, to;
    double step;
    gboolean to_start;
    guint evidence;
  } leap; /* the last one back */
} Clock;

/* The file as it looks if its time runs one way. */
typedef struct {
  int sign;
  guint64 forward, backward; /* steps of single objects */
  GHashTable *clocks;        /* by source */
  const char *source;
  Clock *clock; /* of `source` */
  /* Ids restart from the first ones or go on from the last, so both are remembered. */
  Object first[1 << SLOT_BITS], last[1 << SLOT_BITS];
} View;

struct _ActScout {
  View views[2]; /* forward and backward */
  View *chosen;  /* or %NULL if neither fits */
  gint64 previous;
  guint64 steps_back;
};

static void
clock_free (gpointer data)
{
  g_array_unref (((Clock *) data)->resets);
  g_free (data);
}

ActScout *
act_scout_new (void)
{
  ActScout *self = g_new0 (ActScout, 1);

  self->previous = G_MININT64;
  for (guint i = 0; i < G_N_ELEMENTS (self->views); i++) {
    self->views[i].sign = i == 0 ? 1 : -1;
    self->views[i].clocks = g_hash_table_new_full (NULL, NULL, NULL, clock_free);
  }
  return self;
}

void
act_scout_free (ActScout *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->views); i++)
    g_hash_table_unref (self->views[i].clocks);
  g_free (self);
}

static Clock *
find_clock (View *view, const char *source)
{
  if (view->clock && view->source == source)
    return view->clock;
  view->source = source;
  view->clock = g_hash_table_lookup (view->clocks, source);
  if (!view->clock) {
    view->clock = g_new0 (Clock, 1);
    view->clock->resets = g_array_new (FALSE, FALSE, sizeof (guint64));
    g_hash_table_insert (view->clocks, (gpointer) source, view->clock);
  }
  return view->clock;
}

/* A file that is sorted by class holds an object whose class flickers twice, and so does one with
 * several sources that share ids. */
static guint
hash_object (const ActObservation *observation)
{
  const guint spread = 2654435769U;
  guint hash = observation->id ? g_str_hash (observation->id) : 0;

  if (observation->class_name)
    hash = hash * spread + g_str_hash (observation->class_name);
  return hash * spread + (observation->source ? g_str_hash (observation->source) * spread : 0);
}

static Object *
find_object (View *view, guint hash, guint64 start)
{
  guint slot = hash >> (32 - SLOT_BITS);
  Object *first = &view->first[slot];

  return first->hash == hash || first->born <= start ? first : &view->last[slot];
}

static void
note_leap (Clock *clock, gint64 time, guint64 row)
{
  double span = act_seconds_between (clock->first, clock->newest);
  double step = span / (double) MAX (clock->instants - 1, 1);

  if (act_seconds_between (time, clock->previous) > MIN (LEAP_STEPS * step, span / 2))
    clock->leap =
        (typeof (clock->leap)){ row, clock->newest, time, step,
                                act_seconds_between (clock->first, MAX (time, clock->first))
                                    <= START * span };
}

/* If time leaps ahead to where it had been, the rows between were only late. */
static void
note_return (Clock *clock, gint64 time)
{
  double ahead = act_seconds_between (clock->previous, time), step = clock->leap.step;
  gboolean returns =
      ahead > act_seconds_between (clock->leap.to, clock->leap.from) / 2
      || (ahead > LEAP_STEPS * step && act_seconds_between (clock->leap.from, time) <= 2 * step);

  if (returns && clock->leap.evidence >= CONFIRMING_ROWS)
    g_array_set_size (clock->resets, clock->resets->len - 1);
  if (returns || clock->leap.evidence >= CONFIRMING_ROWS)
    clock->leap.row = 0;
}

static void
advance (Clock *clock, gint64 time, guint64 row)
{
  if (clock->instants == 0)
    clock->first = clock->newest = clock->previous = time;
  if (time < clock->previous)
    note_leap (clock, time, row);
  else if (clock->leap.row && time >= clock->leap.from)
    note_return (clock, time);
  clock->instants += clock->instants == 0 || time > clock->newest;
  clock->first = MIN (clock->first, time);
  clock->newest = MAX (clock->newest, time);
  clock->previous = time;
}

static void
begin_epoch (Clock *clock, guint64 row)
{
  g_array_append_val (clock->resets, row);
  clock->start = row - 1;
  clock->instants = 0;
}

/* Returns: whether @object, at @time, speaks for a reset at the last leap */
static gboolean
is_evidence (const Clock *clock, const Object *object, gint64 time)
{
  return object->born < clock->leap.row && clock->leap.evidence < CONFIRMING_ROWS
         && (time <= object->newest || clock->leap.to_start);
}

static void
look (View *view, const ActObservation *observation, guint hash, guint64 row)
{
  Clock *clock = find_clock (view, observation->source);
  Object *object = find_object (view, hash, clock->start);
  gint64 time = view->sign * observation->time;

  advance (clock, time, row);
  if (object->hash != hash || object->born <= clock->start) {
    *object = (Object){ hash, row, time };
    return;
  }
  view->backward += time < object->newest;
  if (is_evidence (clock, object, time) && ++clock->leap.evidence == CONFIRMING_ROWS) {
    view->backward -= MIN (view->backward, CONFIRMING_ROWS);
    begin_epoch (clock, clock->leap.row);
  }
  if (time > object->newest) {
    view->forward++;
    object->newest = time;
  }
}

void
act_scout_add (ActScout *self, const ActRawSighting *sighting, guint64 row)
{
  const ActObservation *observation = &sighting->observation;
  guint hash = hash_object (observation);

  self->steps_back += observation->time < self->previous || sighting->kind == ACT_ROW_RESET;
  self->previous = observation->time;
  if (sighting->kind == ACT_ROW_RESET) {
    Clock *clock = find_clock (&self->views[0], observation->source);
    clock->leap.row = 0;
    begin_epoch (clock, row);
    return;
  }
  for (View *view = self->views; view < self->views + G_N_ELEMENTS (self->views); view++)
    if (view->backward < view->forward + HOPELESS_STEPS)
      look (view, observation, hash, row);
}

gboolean
act_scout_has_stepped_back (const ActScout *self)
{
  return self->steps_back > 0;
}

ActFindings
act_scout_conclude (ActScout *self)
{
  for (int i = G_N_ELEMENTS (self->views) - 1; i >= 0; i--)
    if (self->views[i].forward >= ORDERLINESS * self->views[i].backward)
      self->chosen = &self->views[i];
  if (!self->chosen)
    return (ActFindings){ .in_order = self->steps_back == 0 };

  const View *view = self->chosen;
  gboolean one_clock = view->sign > 0 && g_hash_table_size (view->clocks) == 1;
  return (ActFindings){ .in_order = self->steps_back == (one_clock ? view->clock->resets->len : 0),
                        .newest_first = view->sign < 0 };
}

int
act_scout_get_epoch (ActScout *self, const char *source, guint64 row)
{
  if (!self->chosen)
    return 0;

  Clock *clock = find_clock (self->chosen, source);
  while (clock->passed < clock->resets->len
         && g_array_index (clock->resets, guint64, clock->passed) <= row)
    clock->passed++;
  return self->chosen->sign * (int) clock->passed;
}
