/* What users have said of a map: names, and that several routes or zones are one.
 *
 * No method sees them, so they never change what is learned. A note follows the ids that it is
 * about through splits, and keeps their place. If they all go, it waits for something to come to
 * that place. Its ids are the method's, shifted but not merged. */
#pragma once
#include "core/model/landmark.h"
G_BEGIN_DECLS

typedef struct {
  ActLandmark landmark;
  GArray *ids;      /* guint; empty while it waits */
  const char *name; /* interned; %NULL to leave the method's, and "" to hide that */
  guint into;       /* the id under which it is shown as one with others, or %ACT_NO_ID */
} ActNote;

/* A name for whatever goes from one zone to another. */
typedef struct {
  ActLandmark ends[2];
  const char *name; /* interned */
} ActMovementNote;

/* Start it zeroed. */
typedef struct {
  GPtrArray *notes;  /* ActNote, oldest first; or %NULL */
  GArray *movements; /* ActMovementNote, likewise */
} ActNotes;

void act_notes_clear (ActNotes *self);

/* Returns: (nullable): the note about @id */
ActNote *act_notes_find (const ActNotes *self, ActPart part, guint id);

/* Returns: a note about @id alone, which says all that was said of it before */
ActNote *act_notes_take (ActNotes *self, ActPart part, guint id);

/* Deletes what was said of @id. */
void act_notes_drop (ActNotes *self, ActPart part, guint id);

/* Returns: (transfer full) (element-type guint): the ids that are shown as @shown */
GArray *act_notes_list_members (const ActNotes *self, ActPart part, guint shown);

/* Names the movement between the zones at indices @ends of the shown @map; with %NULL, none. */
void act_notes_name_movement (ActNotes *self, const ActMap *map, const guint ends[2],
                              const char *name);

/* Returns: the id of the zone of the shown @map at which @movement has @end, or %ACT_NO_ID */
guint act_movement_find_zone (const ActMovementNote *movement, guint end, const ActMap *map);

/* Adds all the notes of @earlier, as waiting. */
void act_notes_succeed (ActNotes *self, const ActNotes *earlier);

/* Passes notes to the descendants in a model @event, and turns its ids into those shown. */
void act_notes_translate (ActNotes *self, ActEvent *event);

/* Brings the notes up to date with a new @map, in which activities above @last_activity are new. */
void act_notes_review (ActNotes *self, const ActMap *map, guint last_activity);

/* Members of the model file's `ids`. */
void act_notes_write (const ActNotes *self, ActJsonWriter *json);
void act_notes_read (ActNotes *self, ActJsonReader *json, JsonObject *object);

static inline guint
act_notes_count (const ActNotes *self)
{
  return self->notes ? self->notes->len : 0;
}

static inline guint
act_notes_count_movements (const ActNotes *self)
{
  return self->movements ? self->movements->len : 0;
}

G_END_DECLS
