#include "core/io/event-types.h"
#include <string.h>

static const GFlagsValue TYPES[] = {
  { ACT_EVENT_STATE, "Each observation, filtered", "state" },
  { ACT_EVENT_TRACK_START, "A track begins", "track-start" },
  { ACT_EVENT_RECOGNITION, "What an object is doing, at each observation", "recognition" },
  { ACT_EVENT_ACTIVITY_START, "An object takes up an activity", "activity-start" },
  { ACT_EVENT_ACTIVITY_END, "An object leaves an activity", "activity-end" },
  { ACT_EVENT_ABNORMAL_START, "An object becomes abnormal", "abnormal-start" },
  { ACT_EVENT_ABNORMAL_END, "An object is no longer abnormal", "abnormal-end" },
  { ACT_EVENT_PREDICTION, "Where an object will be, at each observation", "prediction" },
  { ACT_EVENT_TRACK_END, "A track is over", "track-end" },
  { ACT_EVENT_MODEL, "The learner changes the model", "model" },
  { ACT_EVENT_CONSTRAINT, "How certain a constraint is, at each instant", "constraint" },
  { ACT_EVENT_ALERT, "An alert starts or ends", "alert" },
  { ACT_EVENT_VIOLATION, "A requirement is not met", "violation" },
  { ACT_EVENT_SOURCE, "A source is lost, is restored, is moved or resets its clock", "source" },
  { ACT_EVENT_TICK, "Time passes", "tick" },
  { ACT_EVENT_COUNT, "How many tracks went one way in a bin of time", "count" },
  { ACT_EVENT_REPAIR, "actrepair gives an input id to a track", "repair" },
  { 0 },
};

GType
act_event_types_get_type (void)
{
  static gsize type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_flags_register_static ("ActEventTypes", TYPES));
  return type;
}

const char *
act_event_type_get_name (ActEventType type)
{
  const GFlagsValue *entry = TYPES;
  while (entry->value && entry->value != type)
    entry++;
  return entry->value_nick;
}

ActEventType
act_event_type_from_name (const char *name)
{
  const GFlagsValue *entry = TYPES;
  while (entry->value && strcmp (entry->value_nick, name) != 0)
    entry++;
  return entry->value;
}
