/* Events of one type as CSV. */
#pragma once
#include "core/io/members.h"
#include "core/track/frame.h"
G_BEGIN_DECLS

typedef struct _ActTable ActTable;

/* Returns: (transfer full) (nullable): %NULL unless all of @types have the same columns */
ActTable *act_table_new (ActEventType types, gboolean snapshots, GError **error);
void act_table_free (ActTable *self);

/* Returns: the types that its columns suit */
ActEventType act_table_get_types (const ActTable *self);

/* The first time, settles the columns by the space of @frame and appends the header. */
void act_table_begin (ActTable *self, const ActFrame *frame, GString *text);

void act_table_add (ActTable *self, const ActEventMember *event, GString *text);

/* Appends one @cell. A spreadsheet reads what begins with an apostrophe as text, and never as a
 * formula. Other locales' separators are quoted too, or a formula could begin after one. */
void act_table_append_cell (GString *text, const char *cell, gboolean is_text);

G_END_DECLS
