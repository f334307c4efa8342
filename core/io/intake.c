#include "core/io/intake.h"
#include "core/vision/associator.h"

/* Trackers write boxes without an id until they are sure of them. It is a detector's file if none
 * has an id in this many instants, or in %ACT_MAX_DETECTIONS rows. */
#define DECIDING_INSTANTS 16

typedef struct {
  ActObservation observation;
  guint64 line;
} Held;

struct _ActIntake {
  const ActBasis *basis;
  double timeout;
  ActRefuseFunc refuse;
  gpointer data;
  ActSpace *space; /* both are made at the first object */
  ActTracker *tracker;
  gboolean closed;
  ActIntakeStats stats;

  gboolean open; /* more may come at `time` */
  gint64 time;
  gboolean observed; /* the tracker has had something at `time` */
  gboolean guessed;  /* it has since been advanced, to `guess` */
  gint64 guess;

  gboolean has_ids, detecting;
  guint instants;          /* of boxes without ids, until `detecting` */
  GArray *boxes;           /* Held: those without ids, of the newest instant once `detecting` */
  GHashTable *associators; /* by source */
};

ActIntake *
act_intake_new (const ActBasis *basis, double timeout, ActRefuseFunc refuse, gpointer data)
{
  ActIntake *self = g_new0 (ActIntake, 1);
  self->basis = basis;
  self->timeout = timeout;
  self->refuse = refuse;
  self->data = data;
  self->boxes = g_array_new (FALSE, FALSE, sizeof (Held));
  self->associators =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) act_associator_free);
  return self;
}

void
act_intake_free (ActIntake *self)
{
  g_clear_pointer (&self->tracker, act_tracker_free);
  g_clear_pointer (&self->space, act_space_unref);
  g_array_unref (self->boxes);
  g_hash_table_unref (self->associators);
  g_free (self);
}

ActIntakeStats
act_intake_get_stats (const ActIntake *self)
{
  ActIntakeStats stats = self->stats;
  if (self->tracker)
    stats.tracker = act_tracker_get_stats (self->tracker);
  return stats;
}

ActFrame *
act_intake_pop (ActIntake *self)
{
  return self->tracker ? act_tracker_pop (self->tracker) : NULL;
}

static void
observe (ActIntake *self, const ActObservation *observation, guint64 line)
{
  g_autoptr (GError) error = NULL;

  if (self->closed)
    return;
  if (!act_tracker_observe (self->tracker, observation, &error)) {
    self->refuse (self->data, line, error);
    return;
  }
  self->stats.observations++;
  self->observed |= observation->time == self->time;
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
      g_autofree char *id = g_strdup_printf ("%" G_GUINT64_FORMAT, detections[i].id);
      rows[i].observation.id = id;
      observe (self, &rows[i].observation, rows[i].line);
    } else {
      self->stats.untracked++;
    }
}

static gboolean
share_view (const GArray *boxes, guint i, guint j)
{
  const ActObservation *a = &g_array_index (boxes, Held, i).observation;
  const ActObservation *b = &g_array_index (boxes, Held, j).observation;
  return a->time == b->time && a->source == b->source;
}

void
act_intake_drain (ActIntake *self)
{
  GArray *boxes = self->boxes;

  for (guint first = 0, end = 1; first < boxes->len; end++)
    if (end == boxes->len || !share_view (boxes, first, end)) {
      associate (self, &g_array_index (boxes, Held, first), end - first);
      first = end;
    }
  g_array_set_size (boxes, 0);
}

static void
take_box (ActIntake *self, const ActObservation *observation, guint64 line)
{
  Held held = { *observation, line };

  if (self->has_ids || self->boxes->len >= ACT_MAX_OPEN_TRACKS)
    self->stats.untracked++;
  else
    g_array_append_val (self->boxes, held);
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
begin_tracking (ActIntake *self, const ActObservation *first)
{
  ActSpace space = self->basis->space;

  if (space.kind == ACT_SPACE_GEOGRAPHIC) {
    space.lat = first->position[0];
    space.lon = first->position[1];
  }
  self->space = act_space_new (&space);
  self->tracker = act_tracker_new (self->space, self->basis->utc, self->timeout);
  if (self->basis->utc)
    act_tracker_set_utc (self->tracker, self->basis->utc_offset);
}

static void
take_object (ActIntake *self, ActObservation *observation, guint64 line)
{
  if (!self->tracker)
    begin_tracking (self, observation);
  if (self->space->kind == ACT_SPACE_GEOGRAPHIC)
    act_space_project (self->space, observation->position[0], observation->position[1],
                       observation->position);
  if (observation->id && !self->has_ids)
    begin_ids (self);
  if (self->guessed && observation->time <= self->guess)
    act_tracker_reset_clock (self->tracker, observation->source);
  self->guessed = FALSE;
  if (observation->id)
    observe (self, observation, line);
  else
    take_box (self, observation, line);
}

void
act_intake_complete_before (ActIntake *self, gint64 time)
{
  if (!self->open || self->time >= time)
    return;
  if (self->boxes->len > 0) {
    self->detecting = self->detecting || ++self->instants == DECIDING_INSTANTS
                      || self->boxes->len >= ACT_MAX_DETECTIONS;
    if (self->detecting)
      act_intake_drain (self);
  }
  if (self->observed && self->boxes->len == 0 && !self->closed)
    act_tracker_advance (self->tracker, self->time);
  self->open = self->observed = FALSE;
}

void
act_intake_add (ActIntake *self, ActRawSighting *sighting)
{
  act_intake_complete_before (self, sighting->observation.time);
  if (self->closed || (!self->tracker && sighting->kind != ACT_ROW_OBJECT))
    return;
  self->open = TRUE;
  self->time = sighting->observation.time;
  if (sighting->kind == ACT_ROW_OBJECT) {
    take_object (self, &sighting->observation, sighting->line);
  } else if (sighting->kind == ACT_ROW_TICK) {
    self->observed = TRUE;
  } else {
    act_intake_drain (self);
    act_tracker_set_source (self->tracker, sighting->observation.source);
    act_tracker_lose_source (self->tracker);
    self->open = self->observed = FALSE;
  }
}

/* Time is guessed only once that can cut no track in two, since rows may just be held up. */
void
act_intake_guess (ActIntake *self, gint64 time)
{
  if (self->detecting)
    act_intake_drain (self);
  if (!self->tracker || self->closed || self->boxes->len > 0
      || !act_tracker_is_empty_at (self->tracker, time))
    return;
  act_tracker_advance (self->tracker, time);
  self->guessed = TRUE;
  self->guess = time;
}

void
act_intake_reset (ActIntake *self, const char *source)
{
  act_intake_drain (self);
  if (self->tracker && !self->closed)
    act_tracker_reset_clock (self->tracker, source);
  self->open = self->observed = self->guessed = FALSE;
}

void
act_intake_close (ActIntake *self, ActEndReason reason)
{
  if (self->tracker && !self->closed)
    act_tracker_finish (self->tracker, reason);
  self->closed = TRUE;
}
