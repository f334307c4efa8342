/* Cuts chunks of text into messages, one for each line that is not empty. */
#pragma once
#include "core/outbox/message.h"
G_BEGIN_DECLS

typedef enum {
  ACT_TEXT_JSON,
  ACT_TEXT_CSV, /* a quoted cell may hold line ends */
  ACT_TEXT_PLAIN,
} ActTextKind;

/* Start it with an empty `rest`, which the owner frees. */
typedef struct {
  GString *rest; /* of a line whose end has not come */
  gboolean quoted;
} ActCutter;

/* Of a line past %ACT_MAX_MESSAGE only the start is kept, which is then still too long.
 *
 * Returns: (transfer full) (nullable): the first message of a list */
ActMessage *act_cutter_cut (ActCutter *self, ActTextKind kind, const char *text, gsize length);

/* Returns: (transfer full) (nullable): the last line, if it had no end */
ActMessage *act_cutter_finish (ActCutter *self);

G_END_DECLS
