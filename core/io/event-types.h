/* The names by which users know the types of event. */
#pragma once
#include "core/track/event.h"
#include <glib-object.h>
G_BEGIN_DECLS

/* Flags of #ActEventType, whose nicks are the events' `type`. */
#define ACT_TYPE_EVENT_TYPES (act_event_types_get_type ())
GType act_event_types_get_type (void);

/* Every type that users see, but the states. */
#define ACT_EVENTS_DEFAULT ((2 * ACT_EVENT_REPAIR - 1) & ~ACT_EVENT_STATE)

/* Returns: (nullable): %NULL for a type that users never see */
const char *act_event_type_get_name (ActEventType type);

/* Returns: the type, or 0 */
ActEventType act_event_type_from_name (const char *name);

G_END_DECLS
