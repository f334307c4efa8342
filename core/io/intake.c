#include "core/io/intake.h"
#include "core/track/clock.h"
#include "core/vision/associator.h"

/* So many rows in order on an earlier clock confirm that it was reset. */
#define CONFIRMING_ROWS 8

/* Trackers write boxes without an id until they are sure of them. It is a detector's file if none
 * has an id in this many instants, or in %ACT_MAX_DETECTIONS rows. */
#define DECIDING_INSTANTS 16

/* A live row may be this much more delayed than the row before it. */
#define GRACE (2 * ACT_SECOND)

typedef struct {
  ActObservation observation; /* it owns its id */
  guint64 line;
} Held;

struct _ActIntake {
  ActTracker *tracker;
  ActRefuseFunc refuse;
  gpointer data;
  gboolean stopped;
  ActIntakeStats stats;

  ActClock clock;
  GArray *late; /* Held: those that may be on a new clock */

  gint64 silence;   /* nanoseconds waited since the last observation */
  gboolean guessed; /* whether the tracker has since been advanced, to `guess` */
  gint64 guess;

  gboolean has_ids, detecting;
  guint instants;          /* of boxes without ids, until `detecting` */
  GArray *boxes;           /* Held: those without ids, of the newest instant once `detecting` */
  GHashTable *associators; /* by source */
};

static void
held_clear (gpointer data)
{
  g_free ((char *) ((Held *) data)->observation.id);
}

static GArray *
held_array_new (void)
{
  GArray *array = g_array_new (FALSE, FALSE, sizeof (Held));
  g_array_set_clear_func (array, held_clear);
  return array;
}

static void
hold (GArray *array, const ActObservation *observation, guint64 line)
{
  Held held = { *observation, line };
  held.observation.id = g_strdup (observation->id);
  g_array_append_val (array, held);
}

static const ActObservation *
get_newest (const GArray *array)
{
  return array->len > 0 ? &g_array_index (array, Held, array->len - 1).observation : NULL;
}

ActIntake *
act_intake_new (ActTracker *tracker, ActRefuseFunc refuse, gpointer data)
{
  ActIntake *self = g_new0 (ActIntake, 1);
  self->tracker = tracker;
  self->refuse = refuse;
  self->data = data;
  self->late = held_array_new ();
  self->boxes = held_array_new ();
  self->associators =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) act_associator_free);
  return self;
}

void
act_intake_free (ActIntake *self)
{
  g_array_unref (self->late);
  g_array_unref (self->boxes);
  g_hash_table_unref (self->associators);
  g_free (self);
}

ActIntakeStats
act_intake_get_stats (const ActIntake *self)
{
  return self->stats;
}

/* Takes @error. */
static void
refuse (ActIntake *self, guint64 line, GError *error)
{
  self->stopped = self->stopped || !self->refuse (self->data, line, error);
  g_error_free (error);
}

static gboolean
observe (ActIntake *self, const ActObservation *observation, guint64 line)
{
  GError *error = NULL;
  gboolean taken = !self->stopped && act_tracker_observe (self->tracker, observation, &error);

  self->stats.observations += taken;
  if (error)
    refuse (self, line, error);
  return taken;
}

/* The @n @rows are of one time and source. */
static void
associate (ActIntake *self, Held *rows, guint n)
{
  gpointer source = (gpointer) rows->observation.source;
  g_autofree ActDetection *detections = g_new (ActDetection, n);

  if (!g_hash_table_contains (self->associators, source))
    g_hash_table_insert (self->associators, source, act_associator_new ());
  for (guint i = 0; i < n; i++)
    detections[i] = (ActDetection){ rows[i].observation.box, rows[i].observation.class_name };
  act_associator_step (g_hash_table_lookup (self->associators, source), rows->observation.time,
                       detections, n);
  for (guint i = 0; i < n; i++)
    if (detections[i].has_id) {
      rows[i].observation.id = g_strdup_printf ("%" G_GUINT64_FORMAT, detections[i].id);
      observe (self, &rows[i].observation, rows[i].line);
    } else {
      self->stats.untracked++;
    }
}

static int
compare_views (gconstpointer a, gconstpointer b)
{
  const ActObservation *x = a, *y = b;
  return x->time != y->time ? (x->time > y->time) - (x->time < y->time)
                            : g_strcmp0 (x->source, y->source);
}

static void
release_boxes (ActIntake *self)
{
  GArray *boxes = self->boxes;

  g_array_sort (boxes, compare_views);
  for (guint first = 0, end = 1; first < boxes->len; end++)
    if (end == boxes->len
        || compare_views (&g_array_index (boxes, Held, first), &g_array_index (boxes, Held, end))) {
      associate (self, &g_array_index (boxes, Held, first), end - first);
      first = end;
    }
  g_array_set_size (boxes, 0);
}

static void
take_box (ActIntake *self, const ActObservation *observation, guint64 line)
{
  const ActObservation *newest = get_newest (self->boxes);

  if (newest && newest->time < observation->time) {
    self->detecting = self->detecting || ++self->instants == DECIDING_INSTANTS
                      || self->boxes->len >= ACT_MAX_DETECTIONS;
    if (self->detecting)
      release_boxes (self);
  }
  if (self->has_ids || self->boxes->len >= ACT_MAX_OPEN_TRACKS)
    self->stats.untracked++;
  else
    hold (self->boxes, observation, line);
}

/* The input's own ids take over from any that were made up. */
static void
begin_ids (ActIntake *self)
{
  self->has_ids = TRUE;
  self->stats.untracked += self->boxes->len;
  g_array_set_size (self->boxes, 0);
  if (self->detecting)
    act_tracker_finish (self->tracker, ACT_END_INTERRUPTED);
}

static void
take (ActIntake *self, const ActObservation *observation, guint64 line)
{
  GError *error = NULL;

  if (observation->id && !self->has_ids)
    begin_ids (self);
  if (self->clock.instants > 0
      && !act_check_time_order (self->clock.newest, observation->time, &error)) {
    refuse (self, line, error);
    return;
  }
  if (self->guessed && observation->time <= self->guess)
    act_tracker_reset_clock (self->tracker, observation->source);
  self->guessed = FALSE;
  self->silence = 0;
  if (!observation->id)
    take_box (self, observation, line);
  else if (!observe (self, observation, line))
    return;
  act_clock_add (&self->clock, observation);
}

/* Unless the clock has just been reset, they are refused. */
static void
release_late (ActIntake *self)
{
  for (guint i = 0; i < self->late->len; i++) {
    const Held *held = &g_array_index (self->late, Held, i);
    take (self, &held->observation, held->line);
  }
  g_array_set_size (self->late, 0);
}

void
act_intake_add (ActIntake *self, const ActObservation *observation, guint64 line, gboolean lenient)
{
  const ActObservation *late = get_newest (self->late);

  if (late
      && (observation->time < late->time
          || !act_clock_is_far_back (&self->clock, observation->time)))
    release_late (self);
  if (self->late->len == 0 && !act_clock_may_be_reset (&self->clock, observation, lenient)) {
    take (self, observation, line);
    return;
  }
  hold (self->late, observation, line);
  if (self->late->len < CONFIRMING_ROWS)
    return;
  release_boxes (self);
  act_tracker_reset_clock (self->tracker, self->clock.source);
  self->clock = (ActClock){ 0 };
  release_late (self);
}

/* Time is guessed only once that can cut no track in two, since rows may just be held up. */
void
act_intake_wait (ActIntake *self, gint64 nanoseconds)
{
  gint64 time;

  self->silence += nanoseconds;
  if (self->silence <= GRACE || self->clock.instants == 0
      || __builtin_add_overflow (self->clock.newest, self->silence - GRACE, &time))
    return;
  if (self->detecting)
    release_boxes (self);
  if (self->boxes->len > 0 || !act_tracker_is_empty_at (self->tracker, time))
    return;
  act_tracker_advance (self->tracker, time);
  self->guessed = TRUE;
  self->guess = time;
}

void
act_intake_drain (ActIntake *self)
{
  release_boxes (self);
  release_late (self);
}
