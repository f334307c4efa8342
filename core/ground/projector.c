#include "core/ground/projector.h"
#include "core/base/error.h"
#include "core/math/linear.h"
#include "core/track/sources.h"
#include "core/track/watch.h"

#define VELOCITY ACT_MAX_AXES

/* One track of the image, on the ground. */
typedef struct {
  guint64 number; /* in the image */
  ActWatch watch;
} Shadow;

struct _ActProjector {
  ActCalibration calibration;
  ActSpace *image; /* of the first frame */
  ActScenePrior scene;
  ActSources sources;
  GHashTable *shadows; /* by `number` */
  guint64 newest;      /* the highest frame number so far */
  ActProjectorStats stats;
};

static void
shadow_free (gpointer data)
{
  act_watch_clear (&((Shadow *) data)->watch);
  g_free (data);
}

ActProjector *
act_projector_new (const ActCalibration *calibration)
{
  ActProjector *self = g_new0 (ActProjector, 1);

  self->calibration = *calibration;
  self->shadows = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, shadow_free);
  return self;
}

void
act_projector_free (ActProjector *self)
{
  g_hash_table_unref (self->shadows);
  g_clear_pointer (&self->image, act_space_unref);
  g_clear_pointer (&self->scene.space, act_space_unref);
  g_free (self);
}

static gboolean
begin (ActProjector *self, ActSpace *image, GError **error)
{
  ActSpace *ground = &self->calibration.ground;

  if (image->kind == ACT_SPACE_GEOGRAPHIC || image->axes != 2) {
    g_set_error (error, ACT_ERROR, ACT_ERROR_SPACE,
                 "the tracks are %s, not in an image, so they need no actproject",
                 image->axes != 2 ? "3-D" : "in latitude and longitude");
    return FALSE;
  }
  ground->n_fields = image->n_fields;
  memcpy (ground->fields, image->fields, sizeof ground->fields);
  self->calibration.image = *image;
  self->image = act_space_ref (image);
  self->scene.space = act_space_new (ground);
  return TRUE;
}

/* velocity = J velocity and cov = diag (J, J) cov diag (J, J)' */
static void
carry_gaussian (const ActState *state, double jacobian[2][2], ActObservation *observation)
{
  static const guint rows[] = { 0, 1, VELOCITY, VELOCITY + 1 };

  observation->filtered = TRUE;
  for (guint i = 0; i < 4; i++)
    for (guint j = 0; j < 4; j++)
      for (guint k = 0; k < 4; k++)
        observation->cov[rows[i]][rows[j]] +=
            jacobian[i % 2][k / 2] * jacobian[j % 2][k % 2]
            * state->cov[rows[i - i % 2 + k / 2]][rows[j - j % 2 + k % 2]];
  for (guint a = 0; a < 2; a++)
    observation->velocity[a] =
        jacobian[a][0] * state->velocity[0] + jacobian[a][1] * state->velocity[1];
}

/* Describes @state on the ground, where its noise is J J' times that of a pixel. A state that is
 * just what was observed was filtered by its source, and keeps its Gaussian.
 *
 * Returns: whether it is below the horizon */
static gboolean
observe (const ActProjector *self, const ActState *state, ActObservation *observation)
{
  double j[2][2];
  if (!act_homography_apply (&self->calibration.to_ground, state->observed.position,
                             observation->position, j))
    return FALSE;

  if (act_squared_distance (state->position, state->observed.position) == 0)
    carry_gaussian (state, j, observation);
  for (guint a = 0; !observation->filtered && a < 2; a++)
    for (guint b = 0; b < 2; b++)
      observation->cov[a][b] = state->noise * state->noise * act_inner (2, j[a], j[b]);
  memcpy (&observation->box, state->box, sizeof state->box);
  observation->id = state->track->id;
  observation->source = state->track->source;
  observation->class_name = state->class_name;
  observation->route = state->history.route;
  memcpy (observation->fields, state->fields, sizeof observation->fields);
  return TRUE;
}

static void
end_shadow (ActProjector *self, guint64 number, ActEndReason reason, ActFrame *out)
{
  Shadow *shadow = g_hash_table_lookup (self->shadows, &number);

  if (shadow)
    act_watch_end (&shadow->watch, &self->scene, reason, out);
  g_hash_table_remove (self->shadows, &number);
}

/* Fills @state for the track @number. Returns: %FALSE if it may be a wild fix, or the track has
 * already ended, as when a buffer is overtaken by events in an element that holds buffers back */
static gboolean
follow (ActProjector *self, guint64 number, const ActObservation *observation, ActFrame *out,
        ActState *state)
{
  Shadow *shadow = g_hash_table_lookup (self->shadows, &number);

  if (shadow ? !act_watch_is_before (&shadow->watch, observation->time)
             : out->number < self->newest)
    return FALSE;
  if (shadow)
    return act_watch_continue (&shadow->watch, &self->scene, observation, out, state);
  shadow = g_new (Shadow, 1);
  shadow->number = number;
  act_watch_begin (&shadow->watch, &self->scene, observation, out, state);
  g_hash_table_insert (self->shadows, &shadow->number, shadow);
  return TRUE;
}

static void
project_state (ActProjector *self, const ActState *seen, ActFrame *out)
{
  ActObservation observation = { .time = out->time };

  if (!observe (self, seen, &observation)) {
    self->stats.dropped++;
  } else if (follow (self, seen->track->number, &observation, out, &out->states[out->n_states])) {
    out->n_states++;
    self->stats.states++;
  }
}

/* Tracks on the ground make their own starts and pieces. */
static void
project_event (ActProjector *self, const ActEvent *event, ActFrame *out)
{
  if (event->type == ACT_EVENT_TRACK_END)
    end_shadow (self, event->track->number, event->end.reason, out);
  else if (event->type == ACT_EVENT_SOURCE)
    act_frame_insert_event (out, -1, event->type, event->time, NULL, NULL)->source = event->source;
}

static gboolean
check_source (ActProjector *self, const ActFrame *frame, GError **error)
{
  self->sources.pixels = TRUE;
  return act_sources_check (&self->sources, frame, error);
}

gboolean
act_projector_process (ActProjector *self, ActFrame *frame, GError **error)
{
  if (!self->image && !begin (self, frame->space, error))
    return FALSE;
  if (!act_frame_convert (frame, self->image, error) || !check_source (self, frame, error))
    return FALSE;

  g_autoptr (ActFrame) out = act_frame_new (self->scene.space, frame->number, frame->time);
  out->utc = frame->utc;
  out->utc_offset = frame->utc_offset;
  out->states = g_new0 (ActState, frame->n_states);
  self->newest = MAX (self->newest, frame->number);
  for (guint i = 0; frame->events && i < frame->events->len; i++)
    project_event (self, &g_array_index (frame->events, ActEvent, i), out);
  for (guint i = 0; i < frame->n_states; i++)
    project_state (self, &frame->states[i], out);

  ActFrame old = *frame;
  *frame = *out;
  *out = old;
  return TRUE;
}

const ActCalibration *
act_projector_get_calibration (const ActProjector *self)
{
  return &self->calibration;
}

ActProjectorStats
act_projector_get_stats (const ActProjector *self)
{
  return self->stats;
}
