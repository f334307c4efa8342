#include "core/learners/gp/schedule.h"

/* The graph is revised after every track until there have been this many. After that it waits for
 * this share more, or for enough observations to pay for the work, whichever comes first. */
#define FIRST_TRACKS 50
#define REVISION_SHARE 0.125
#define OBSERVATIONS_PER_STATION 12
#define OBSERVATIONS_PER_COMPARISON 6

/* A track counts as at least this many observations, so that sparse ones are not kept waiting. */
#define LEAST_OBSERVATIONS 100

/* Every other revision may come early, for a new way. But while more is owed than a junction costs,
 * none does, and it takes this share more tracks. */
#define AFFORDABLE 40000
#define DEAR_SHARE 0.4

gboolean
act_schedule_add (ActSchedule *self, const ActPath *path, gboolean urgent)
{
  self->tracks++;
  self->waiting++;
  self->debt -= MAX (path->n, LEAST_OBSERVATIONS);
  gboolean affordable = self->debt < AFFORDABLE;
  double share = affordable ? REVISION_SHARE : DEAR_SHARE;
  gboolean due =
      self->debt <= 0 || (double) self->waiting >= share * ((double) self->tracks - FIRST_TRACKS);
  gboolean may_hurry = !self->hurried && affordable;
  self->hurried = due ? FALSE : self->hurried || (urgent && may_hurry);
  return due || (urgent && may_hurry);
}

void
act_schedule_charge (ActSchedule *self, guint64 stations, guint64 comparisons)
{
  self->waiting = 0;
  self->debt =
      (double) (OBSERVATIONS_PER_STATION * stations + OBSERVATIONS_PER_COMPARISON * comparisons);
}

void
act_schedule_write (const ActSchedule *self, ActJsonWriter *json)
{
  act_json_put_integer (json, "tracks", (gint64) self->tracks);
  act_json_begin_object (json, "revision", ACT_JSON_INLINE);
  act_json_put_integer (json, "waiting", (gint64) self->waiting);
  act_json_put_number (json, "debt", self->debt);
  act_json_put_boolean (json, "hurried", self->hurried);
  act_json_end_object (json);
}

void
act_schedule_read (ActSchedule *self, ActJsonReader *json, JsonObject *file)
{
  JsonObject *revision = act_json_get_object (json, file, "revision");
  self->tracks = act_json_get_integer (json, file, "tracks", 0, G_MAXINT64);
  self->waiting = act_json_get_integer (json, revision, "waiting", 0, G_MAXINT64);
  self->debt = act_json_get_number (json, revision, "debt", 0, G_MAXDOUBLE);
  self->hurried = act_json_get_boolean (json, revision, "hurried");
}
