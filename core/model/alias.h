/* The ids and names that users see, where those differ from a method's own.
 *
 * Every method numbers its activities, routes and zones from 1 and knows of no predecessor. After
 * a swap its ids are shifted past all that were ever shown, and it is lent the names it lacks. What
 * users have said of its map is laid over that. */
#pragma once
#include "core/model/kinship.h"
#include "core/model/notes.h"
G_BEGIN_DECLS

/* Start it zeroed. Arrays are by #ActPart. */
typedef struct {
  guint offset[ACT_N_PARTS];      /* added to the method's ids */
  guint highest[ACT_N_PARTS];     /* of those shown so far */
  GHashTable *names[ACT_N_PARTS]; /* interned, by shown id; or %NULL */
  ActNotes notes;
  guint last_activity; /* the highest that the notes have been shown */
} ActAliases;

void act_aliases_clear (ActAliases *self);

/* Makes every id of @self higher than any that @earlier has shown. */
void act_aliases_succeed (ActAliases *self, const ActAliases *earlier);

/* Lends the interned @name to the shown @id, unless it has been lent one. */
void act_aliases_name (ActAliases *self, ActPart part, guint id, const char *name);

/* Returns: (nullable): the name that @id has been lent */
const char *act_aliases_get_name (const ActAliases *self, ActPart part, guint id);

/* Turns the ids of a method's model @event into those shown, and passes names to descendants. */
void act_aliases_translate (ActAliases *self, ActEvent *event);

/* Returns: (transfer full): a method's @model as users see it, which may be @model itself */
ActModel *act_aliases_show (ActAliases *self, ActModel *model);

void act_aliases_write (const ActAliases *self, ActJsonWriter *json);
void act_aliases_read (ActAliases *self, ActJsonReader *json, JsonObject *file);

G_END_DECLS
