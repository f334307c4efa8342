/* Runs a simulation to its end. */
#pragma once
#include "core/sim/simulator.h"
#include <math.h>

/* Returns: (transfer full) (element-type ActPath): its tracks, each of which must end as lost and
 * in one piece
 * @crowd: (out) (optional): the most objects seen at once */
static inline GPtrArray *
simulate (const ActSimulatorSettings *settings, guint *crowd)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ActSimulator) simulator = act_simulator_new (settings, &error);
  GPtrArray *paths = g_ptr_array_new_with_free_func ((GDestroyNotify) act_path_unref);
  guint most = 0;

  g_assert_no_error (error);
  for (ActFrame *frame; (frame = act_simulator_next (simulator)); act_frame_unref (frame)) {
    most = MAX (most, frame->n_states);
    for (guint i = 0; frame->events && i < frame->events->len; i++) {
      const ActEvent *event = &g_array_index (frame->events, ActEvent, i);
      if (event->type == ACT_EVENT_TRACK_START)
        continue;
      g_assert_true (event->type == ACT_EVENT_TRACK_END && event->end.reason == ACT_END_LOST);
      g_ptr_array_add (paths, act_event_to_path (event, frame->space));
    }
  }
  if (crowd)
    *crowd = most;
  return paths;
}

/* When @path first reaches @value on @axis. */
static inline double
time_of_reaching (const ActPath *path, guint axis, double value)
{
  guint i = 0;

  while (i + 1 < path->n && path->samples[i].position[axis] < value)
    i++;
  return path->samples[i].t;
}
