#include "tests/gp/rig.h"
#include "core/math/random.h"
#include <math.h>

#define NOISE 0.05

void
rig_restart (Rig *self, guint32 seed)
{
  g_autoptr (ActSpace) space = act_space_new (
      &(ActSpace){ .axes = 2, .n_fields = 1, .fields = { g_intern_string ("load") } });
  g_clear_pointer (&self->tracker, act_tracker_free);
  self->tracker = act_tracker_new (space, FALSE, 0);
  self->time = 0;
  g_rand_set_seed (self->random, seed);
}

Rig *
rig_new (const char *path, const char *options, guint32 seed)
{
  g_autoptr (GError) error = NULL;
  Rig *self = g_new0 (Rig, 1);
  self->random = g_rand_new_with_seed (seed);
  rig_restart (self, seed);
  self->learner = act_learner_open (path, NULL, options, &error);
  g_assert_no_error (error);
  self->classifier = act_classifier_new ();
  self->settings = (ActClassifierSettings){ .top_k = 4, .false_alarm_rate = 0.01 };
  self->predictor = act_predictor_new ("2", NULL);
  self->said = g_array_new (FALSE, FALSE, sizeof (Said));
  self->lagged = g_array_new (FALSE, FALSE, sizeof (ActRecognition));
  self->chain = g_array_new (FALSE, FALSE, sizeof (guint));
  return self;
}

void
rig_free (Rig *self)
{
  g_rand_free (self->random);
  act_tracker_free (self->tracker);
  g_object_unref (self->learner);
  act_classifier_free (self->classifier);
  act_predictor_free (self->predictor);
  g_clear_object (&self->model);
  g_array_unref (self->said);
  g_array_unref (self->lagged);
  g_array_unref (self->chain);
  g_free (self);
}

static void
note_event (Rig *self, const ActEvent *event)
{
  if (event->type == ACT_EVENT_TRACK_START) {
    g_array_set_size (self->said, 0);
    g_array_set_size (self->lagged, 0);
    self->starts = self->alarms = self->learned_in_view = 0;
  } else if (event->type == ACT_EVENT_MODEL && event->model.of == ACT_PART_ACTIVITY) {
    self->changes[event->model.change]++;
  } else if (event->type == ACT_EVENT_RECOGNITION) {
    g_array_append_vals (self->lagged, event->recognition, 1);
  } else if (event->type == ACT_EVENT_ABNORMAL_START) {
    self->alarms++;
    self->reason = event->abnormal.reason;
    self->alarm_t = (double) (event->time - event->track->start) / ACT_SECOND;
  } else if (event->type == ACT_EVENT_TRACK_END) {
    g_array_set_size (self->chain, 0);
    g_array_append_vals (self->chain, event->chain->data, event->chain->len);
    self->journey = event->end.journey;
    self->abnormal = event->end.abnormal;
  }
  self->starts += event->type == ACT_EVENT_ACTIVITY_START;
  self->all_alarms += event->type == ACT_EVENT_ABNORMAL_START;
  self->knocks += event->type == ACT_EVENT_SOURCE && event->source.change == ACT_SOURCE_MOVED;
  self->ended += event->type == ACT_EVENT_TRACK_END;
  self->learned_in_view += event->type == ACT_EVENT_PIECE;
}

/* Whatever models a track has outlived, it is told of in the ids of the present one. */
static void
check_chain (const ActEvent *event, ActModel *model)
{
  for (guint i = 0; event->chain && i < event->chain->len; i++)
    g_assert_cmpint (
        act_map_find_activity (act_model_get_map (model), g_array_index (event->chain, guint, i)),
        >=, 0);
}

void
rig_process (Rig *self, ActFrame *frame, gboolean frozen)
{
  g_autoptr (GError) error = NULL;
  act_learner_process (self->learner, frame, frozen, &error);
  g_assert_no_error (error);
  act_classifier_process (self->classifier, &self->settings, frame, &error);
  g_assert_no_error (error);
  act_predictor_process (self->predictor, frame);

  for (guint i = 0; frame->events && i < frame->events->len; i++) {
    check_chain (&g_array_index (frame->events, ActEvent, i), ACT_MODEL (frame->model));
    note_event (self, &g_array_index (frame->events, ActEvent, i));
  }
  for (guint i = 0; i < frame->n_states; i++) {
    const ActSample *sample = &frame->states[i].observed;
    Said said = { sample->t,
                  { sample->position[0], sample->position[1] },
                  frame->recognitions[i],
                  frame->predictions[i] };
    g_array_append_val (self->said, said);
  }
  act_frame_unref (frame);
}

/* Sets @position to @offset left of the point @along the road. Returns: FALSE past its end */
static gboolean
locate (const Drive *drive, double along, double offset, double *position)
{
  guint n = drive->road->n - 1;
  for (guint i = 0; i < n * MAX (drive->laps, 1); i++) {
    const double *from = drive->road->corners[i % n], *to = drive->road->corners[i % n + 1];
    double dx = to[0] - from[0], dy = to[1] - from[1], length = hypot (dx, dy);
    if (along <= length) {
      position[0] = from[0] + (along * dx - offset * dy) / length;
      position[1] = from[1] + (along * dy + offset * dx) / length;
      return TRUE;
    }
    along -= length;
  }
  return FALSE;
}

static void
drain (Rig *self, gboolean frozen)
{
  for (ActFrame *frame; (frame = act_tracker_pop (self->tracker));)
    rig_process (self, frame, frozen);
}

typedef struct {
  Drive drive;
  double speed, offset, along;
  char id[12];
} Driver;

static Driver
set_out (Rig *self, Drive drive, guint number)
{
  Driver driver = { drive };
  driver.speed = (drive.speed ? drive.speed : 10) * exp (0.08 * act_random_normal (self->random));
  driver.offset = (drive.spread ? drive.spread : 0.3) * act_random_normal (self->random);
  g_snprintf (driver.id, sizeof driver.id, "%u", number);
  return driver;
}

/* Shows @driver at the rig's time, and moves it on. Returns: FALSE if it has arrived */
static gboolean
show (Rig *self, Driver *driver)
{
  Drive *drive = &driver->drive;
  ActObservation seen = { self->time, driver->id, .class_name = g_intern_string (drive->class_name),
                          .fields = { drive->load } };
  if (!locate (drive, driver->along, driver->offset, seen.position))
    return FALSE;
  for (guint k = 0; k < 2; k++)
    seen.position[k] += self->shift[k] + NOISE * act_random_normal (self->random);
  g_assert_true (act_tracker_observe (self->tracker, &seen, NULL));

  if (driver->along >= drive->stop_at && drive->dwell > 0)
    drive->dwell -= RIG_PERIOD;
  else
    driver->along += driver->speed * RIG_PERIOD;
  return TRUE;
}

void
rig_flow (Rig *self, Flow flow)
{
  g_autoptr (GArray) drivers = g_array_new (FALSE, FALSE, sizeof (Driver));
  for (guint step = 0, started = 0; started < flow.count || drivers->len > 0; step++) {
    self->time += (gint64) (RIG_PERIOD * ACT_SECOND);
    while (started < flow.count && step == started * flow.headway) {
      Driver driver = set_out (self, flow.drives[started % flow.n_drives], started);
      g_array_append_val (drivers, driver);
      started++;
    }
    for (guint k = 0; k < 2 && step == flow.knock_at; k++)
      self->shift[k] += flow.knock[k];
    for (guint i = drivers->len; i-- > 0;)
      if (!show (self, &g_array_index (drivers, Driver, i)))
        g_array_remove_index (drivers, i);
    drain (self, flow.drives->frozen);
  }
  act_tracker_advance (self->tracker, self->time += 1000 * ACT_SECOND);
  drain (self, flow.drives->frozen);
}

void
rig_drive (Rig *self, Drive drive)
{
  rig_flow (self, (Flow){ &drive, 1, 1 });
}

void
rig_repeat (Rig *self, Drive drive, guint times)
{
  while (times-- > 0)
    rig_drive (self, drive);
}

const ActMap *
rig_map (Rig *self)
{
  g_clear_object (&self->model);
  self->model = act_learner_get_model (self->learner);
  return act_model_get_map (self->model);
}

guint
rig_count_routes (Rig *self)
{
  return act_learner_get_stats (self->learner).routes;
}

const Said *
rig_said_near (const Rig *self, double x, double y)
{
  const Said *all = (const Said *) self->said->data, *best = all;
  for (const Said *said = all; said < all + self->said->len; said++)
    if (hypot (said->position[0] - x, said->position[1] - y)
        < hypot (best->position[0] - x, best->position[1] - y))
      best = said;
  return best;
}

const ActMapPoint *
rig_point_near (Rig *self, double x, double y, guint *activity)
{
  const ActMap *map = rig_map (self);
  const ActMapPoint *best = NULL;
  double least = INFINITY;
  for (guint a = 0; a < map->n_activities; a++) {
    for (guint i = 0; i < map->activities[a].line.n; i++) {
      const ActMapPoint *point = &map->activities[a].line.points[i];
      if (hypot (point->position[0] - x, point->position[1] - y) < least) {
        least = hypot (point->position[0] - x, point->position[1] - y);
        best = point;
        *activity = a;
      }
    }
  }
  g_assert_nonnull (best);
  return best;
}

guint
rig_id_near (Rig *self, double x, double y)
{
  guint index;
  rig_point_near (self, x, y, &index);
  return rig_map (self)->activities[index].id;
}

double
rig_odds (const ActRanking *ranking, guint id)
{
  for (guint i = 0; i < ranking->n; i++)
    if (ranking->items[i].id == id)
      return ranking->items[i].p;
  return 0;
}
