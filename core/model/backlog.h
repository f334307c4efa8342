/* Work that one thread does in order, behind the thread that hands it in. Any thread may call. */
#pragma once
#include <glib.h>
G_BEGIN_DECLS

typedef struct _ActBacklog ActBacklog;

/* @work takes each item, with @data. Its thread starts with the first item. */
ActBacklog *act_backlog_new (GFunc work, gpointer data, guint max_items);

/* Does what is left first. */
void act_backlog_free (ActBacklog *self);

/* Waits only if the backlog is full. */
void act_backlog_push (ActBacklog *self, gpointer item);

/* Waits until all that has been handed in so far is done. */
void act_backlog_drain (ActBacklog *self);

G_END_DECLS
